#include "tools/om-parse/archive.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <zip.h>

#include <algorithm>
#include <cstdlib>

#include "tools/om-parse/decode.h"

namespace om::parse {
namespace {

Error zip_failure(const char* reason) {
  return Error(fmt::format("cannot read the zip file ({})", reason),
               "if the download was cut short, fetch it again; if it has a password, unpack it first");
}

}  // namespace

Archive::Archive(const File& file) { open_descriptor(file.descriptor()); }

Archive::Archive(Input& input) {
  std::string name = environment("TMPDIR").value_or("/tmp") + "/om-parse.XXXXXX";
  const int descriptor = ::mkstemp(name.data());
  if (descriptor < 0) throw SystemError(name, "make a temporary file");
  ::unlink(name.c_str());
  File copy = File::adopt(descriptor, name);
  for (; !input.peek(1).empty(); input.skip(input.window().size())) copy.write(input.window());
  open_descriptor(descriptor);
}

void Archive::open_descriptor(int descriptor) {
  const int own = ::fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  ::lseek(own, 0, SEEK_SET);
  int code = 0;
  if (zip_t* opened = zip_fdopen(own, 0, &code)) {
    zip_.reset(opened, zip_discard);
    return;
  }
  ::close(own);
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  const std::unique_ptr<zip_error_t, void (*)(zip_error_t*)> release(&error, zip_error_fini);
  throw zip_failure(zip_error_strerror(&error));
}

std::vector<Archive::Member> Archive::members() const {
  std::vector<Member> members;
  const auto count = static_cast<std::uint64_t>(zip_get_num_entries(zip_.get(), 0));
  for (std::uint64_t index = 0; index < count; ++index) {
    zip_stat_t status;
    if (zip_stat_index(zip_.get(), index, 0, &status) != 0) throw zip_failure(zip_strerror(zip_.get()));
    if (!std::string_view(status.name).ends_with('/')) {
      members.push_back({status.name, index, status.comp_size, status.size});
    }
  }
  std::ranges::sort(members, {}, &Member::name);
  return members;
}

Stream Archive::open(const Member& member) const {
  zip_file_t* opened = zip_fopen_index(zip_.get(), member.index, 0);
  if (opened == nullptr) throw zip_failure(zip_strerror(zip_.get()));
  return [file = std::shared_ptr<zip_file_t>(opened, zip_fclose), packed = member.packed_size,
          produced = std::uint64_t{0}](std::span<char> into) mutable {
    const zip_int64_t count = zip_fread(file.get(), into.data(), into.size());
    if (count < 0) throw zip_failure(zip_file_strerror(file.get()));
    produced += static_cast<std::uint64_t>(count);
    if (expands_too_far(packed, produced)) refuse_expansion();
    return static_cast<std::size_t>(count);
  };
}

}  // namespace om::parse
