#include "common/memory/backup/tar.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "common/base/util/limits.h"
#include "common/base/util/strings.h"

namespace om::memory {
namespace {

constexpr std::size_t kBlock = 512;
constexpr std::size_t kLongestName = 100;
constexpr std::uint64_t kLargestNumber = 077777777777;
constexpr std::size_t kChunk = 256 * kKiB;
constexpr char kFileType = '0';
constexpr char kFolderType = '5';
constexpr char kExtensionType = 'x';

// "<length> <key>=<value>\n", where the length counts its own digits.
std::string extension(std::string_view key, std::string_view value) {
  const std::string rest = fmt::format(" {}={}\n", key, value);
  std::size_t length = rest.size();
  while (length != rest.size() + std::to_string(length).size()) ++length;
  return std::to_string(length) + rest;
}

}  // namespace

TarWriter::TarWriter(File& out) : out_(out), buffer_(kChunk, '\0') {
  constexpr int kGzipWindow = 16 + MAX_WBITS;
  constexpr int kLevel = 3;  // Several times as fast as the default, for a tenth more bytes.
  if (deflateInit2(&stream_, kLevel, Z_DEFLATED, kGzipWindow, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
}

TarWriter::~TarWriter() { deflateEnd(&stream_); }

void TarWriter::add_folder(const std::string& name, const Stamp& stamp) {
  begin_entry(name + '/', kFolderType, {.modified = stamp.modified});
}

void TarWriter::add_file(const std::string& name, File& file) {
  const Stamp stamp = file.stamp();
  begin_entry(name, kFileType, stamp);
  for (std::uint64_t done = 0; done < stamp.size;) {
    const std::size_t wanted = std::min<std::uint64_t>(kChunk, stamp.size - done);
    std::string bytes = file.read_at(done, wanted);
    bytes.resize(wanted, '\n');  // A writer may have cut a torn last line off.
    write(bytes);
    done += wanted;
  }
  pad(stamp.size);
}

void TarWriter::add(const TarEntry& entry) {
  begin_entry(entry.name, entry.name.ends_with('/') ? kFolderType : kFileType,
              {entry.text.size(), entry.modified});
  for (std::size_t done = 0; done < entry.text.size(); done += kChunk)
    write(std::string_view(entry.text).substr(done, kChunk));
  pad(entry.text.size());
}

void TarWriter::finish() { write(std::string(2 * kBlock, '\0'), Z_FINISH); }

void TarWriter::begin_entry(const std::string& name, char type, const Stamp& stamp) {
  const std::int64_t seconds = std::clamp<std::int64_t>(stamp.modified / 1'000'000'000, 0, kLargestNumber);
  std::string extensions;
  if (name.size() > kLongestName) extensions += extension("path", name);
  if (stamp.size > kLargestNumber) extensions += extension("size", std::to_string(stamp.size));
  if (!extensions.empty()) {
    write_header("PaxHeader", kExtensionType, extensions.size(), seconds);
    write(extensions);
    pad(extensions.size());
  }
  write_header(name, type, std::min(stamp.size, kLargestNumber), seconds);
}

void TarWriter::write_header(std::string_view name, char type, std::uint64_t size, std::int64_t seconds) {
  std::string header(kBlock, '\0');
  const auto put = [&](std::size_t offset, std::string_view text) {
    header.replace(offset, text.size(), text);
  };
  put(0, name.substr(0, kLongestName));
  put(100, type == kFolderType ? "0000700" : "0000600");
  put(108, "0000000");  // Owner and group: whoever unpacks it.
  put(116, "0000000");
  put(124, fmt::format("{:011o}", size));
  put(136, fmt::format("{:011o}", seconds));
  put(148, "        ");  // The checksum counts itself as blanks.
  put(156, {&type, 1});
  put(257, "ustar");
  put(263, "00");
  const unsigned sum = std::accumulate(header.begin(), header.end(), 0U, [](unsigned so_far, char c) {
    return so_far + static_cast<unsigned char>(c);
  });
  put(148, fmt::format("{:06o}", sum) + '\0');
  write(header);
}

void TarWriter::pad(std::uint64_t size) { write(std::string((kBlock - size % kBlock) % kBlock, '\0')); }

void TarWriter::write(std::string_view bytes, int flush) {
  stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream_.avail_in = static_cast<uInt>(bytes.size());
  do {
    stream_.next_out = reinterpret_cast<Bytef*>(buffer_.data());
    stream_.avail_out = static_cast<uInt>(buffer_.size());
    deflate(&stream_, flush);
    out_.write(std::string_view(buffer_).substr(0, buffer_.size() - stream_.avail_out));
  } while (stream_.avail_out == 0);
}

TarReader::TarReader(Path path) : path_(std::move(path)), file_(gzopen(path_.c_str(), "rbe"), gzclose) {
  if (!file_) throw SystemError(path_, "open");
  gzbuffer(file_.get(), kChunk);
}

std::optional<TarEntry> TarReader::next() {
  std::map<std::string, std::string> extensions;
  for (;;) {
    const std::string header = read(kBlock);
    if (header.front() == '\0') return std::nullopt;
    const auto text_at = [&](std::size_t offset, std::size_t size) {
      const std::string field = header.substr(offset, size);
      return field.substr(0, field.find('\0'));
    };
    const auto size = extensions.contains("size") ? parse_integer<std::uint64_t>(extensions["size"])
                                                  : parse_integer<std::uint64_t>(text_at(124, 12), 8);
    const auto seconds = parse_integer<std::int64_t>(text_at(136, 11), 8);
    const char type = header[156];
    if (!size || !seconds || (type != kFileType && type != kFolderType && type != kExtensionType)) refuse();
    std::string text = read(*size);
    read((kBlock - *size % kBlock) % kBlock);
    if (type != kExtensionType) {
      extensions.try_emplace("path", text_at(0, kLongestName));
      return TarEntry{std::move(extensions["path"]), *seconds * 1'000'000'000, std::move(text)};
    }
    for (std::string_view line : split(text, '\n')) {
      line.remove_prefix(line.find(' ') + 1);
      extensions.emplace(line.substr(0, line.find('=')), line.substr(line.find('=') + 1));
    }
  }
}

// A piece at a time, so that a damaged size takes no more memory than the file has text.
std::string TarReader::read(std::uint64_t size) {
  std::string bytes;
  while (bytes.size() < size) {
    const std::size_t done = bytes.size();
    const auto wanted = static_cast<unsigned>(std::min<std::uint64_t>(kChunk, size - done));
    bytes.resize(done + wanted);
    if (gzread(file_.get(), &bytes[done], wanted) != static_cast<int>(wanted)) refuse();
  }
  return bytes;
}

void TarReader::refuse() const {
  throw Error({.file = path_.string(), .cause = "is damaged, or no backup of om-export's"});
}

}  // namespace om::memory
