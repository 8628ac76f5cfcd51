# `make package` writes this to build/packages/ with the address and checksum of the source archive beside it.
# onememory-install(7) says how to put that copy in a tap of your own.
class Onememory < Formula
  desc "One memory for all your AIs, in plain files"
  url "@URL@"
  sha256 "@SHA256@"

  depends_on "boost" => :build
  depends_on "cmake" => :build
  depends_on "cxxopts" => :build
  depends_on "pkgconf" => :build
  depends_on "protozero" => :build
  depends_on "rapidjson" => :build
  depends_on "xxhash" => :build
  depends_on "abseil"
  depends_on "brotli"
  depends_on "fmt"
  depends_on "gumbo-parser"
  depends_on "libarchive"
  depends_on "libmd"
  depends_on "libnghttp2"
  depends_on "libzip"
  depends_on "openssl@3"
  depends_on "re2"
  depends_on "snowball"
  depends_on "tomlplusplus"
  depends_on "utf8proc"
  depends_on "yaml-cpp"
  depends_on "zstd"

  uses_from_macos "curl"
  uses_from_macos "sqlite"
  uses_from_macos "zlib"

  on_intel do
    depends_on "onednn"
  end

  def install
    system "cmake", "-S", ".", "-B", "build", "-DCMAKE_UNITY_BUILD=ON", *std_cmake_args
    system "cmake", "--build", "build"
    system "cmake", "--install", "build"
  end

  def caveats
    "Run om-init to give your assistants the memory, and om-init --undo before you uninstall."
  end

  test do
    ENV["ONEMEMORY_HOME"] = (testpath/"store").to_s
    pipe_output("#{bin}/om-score --quiet", "{\"user\":\"I always use pnpm, never npm.\"}\n", 0)
    system bin/"om-dream"
    assert_match "pnpm", shell_output("#{bin}/om-grep --memories pnpm")
  end
end
