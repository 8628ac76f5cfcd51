#include "common/memory/backup/tar.h"

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include <algorithm>
#include <array>

#include "common/base/util/limits.h"

namespace om::memory {
namespace {

constexpr std::size_t kChunk = 64 * kKiB;
constexpr std::int64_t kNanosecondsPerSecond = 1'000'000'000;
constexpr std::int64_t kLatest = 077777777777;  // The latest time, in seconds, that a header can hold.

}  // namespace

TarWriter::TarWriter(File& out) : out_(out), archive_(archive_write_new(), archive_write_free) {
  // GNU's format stores names of any length as plain bytes. The pax format would convert them by the locale.
  archive_write_set_format_gnutar(archive_.get());
  archive_write_add_filter_gzip(archive_.get());
  // Level 3 is several times as fast as the default, and its output is a tenth larger.
  archive_write_set_options(archive_.get(), "gzip:compression-level=3");
  check(archive_write_open_fd(archive_.get(), out.descriptor()) == ARCHIVE_OK);
}

void TarWriter::add(const TarEntry& entry) {
  write_header(entry.name, {entry.text.size(), entry.modified});
  write_data(entry.text);
}

void TarWriter::add_file(const std::string& name, File& file) {
  const Stamp stamp = file.stamp();
  write_header(name, stamp);
  for (std::uint64_t done = 0; done < stamp.size; done += kChunk) {
    const std::size_t wanted = std::min<std::uint64_t>(kChunk, stamp.size - done);
    std::string bytes = file.read_at(done, wanted);
    bytes.resize(wanted, '\n');  // Another process may have removed an incomplete last line.
    write_data(bytes);
  }
}

void TarWriter::finish() { check(archive_write_close(archive_.get()) == ARCHIVE_OK); }

void TarWriter::write_header(const std::string& name, const Stamp& stamp) {
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  archive_entry_set_pathname(entry.get(), name.c_str());
  archive_entry_set_mode(entry.get(), name.ends_with('/') ? AE_IFDIR | 0700 : AE_IFREG | 0600);
  archive_entry_set_size(entry.get(), static_cast<la_int64_t>(stamp.size));
  archive_entry_set_mtime(entry.get(),
                          std::clamp<std::int64_t>(stamp.modified / kNanosecondsPerSecond, 0, kLatest), 0);
  check(archive_write_header(archive_.get(), entry.get()) == ARCHIVE_OK);
}

void TarWriter::write_data(std::string_view bytes) {
  check(archive_write_data(archive_.get(), bytes.data(), bytes.size()) >= 0);
}

void TarWriter::check(bool succeeded) const {
  if (!succeeded) throw SystemError(out_.path(), "write", archive_errno(archive_.get()));
}

TarReader::TarReader(Path path)
    : path_(std::move(path)),
      buffer_(kChunk, '\0'),
      file_(gzopen(path_.c_str(), "rbe"), gzclose),
      archive_(archive_read_new(), archive_read_free) {
  if (!file_) throw SystemError(path_, "open");
  archive_read_support_format_tar(archive_.get());
  // zlib decompresses for libarchive, whose own gzip reader does not verify the checksum.
  const auto read = [](archive* /*reader*/, void* context, const void** bytes) -> la_ssize_t {
    TarReader& self = *static_cast<TarReader*>(context);
    *bytes = self.buffer_.data();
    return gzread(self.file_.get(), self.buffer_.data(), kChunk);
  };
  check(archive_read_open(archive_.get(), this, nullptr, read, nullptr) == ARCHIVE_OK);
}

std::optional<TarEntry> TarReader::next() {
  archive_entry* header = nullptr;
  const int status = archive_read_next_header(archive_.get(), &header);
  if (status == ARCHIVE_EOF) {
    // The checksum follows the padding at the end.
    while (gzread(file_.get(), buffer_.data(), kChunk) > 0) continue;
    int error = Z_OK;
    gzerror(file_.get(), &error);
    check(error == Z_OK);
    return std::nullopt;
  }
  // ARCHIVE_WARN means that a name in a pax header does not fit the locale. Its bytes are returned unchanged.
  check(status == ARCHIVE_OK || status == ARCHIVE_WARN);
  check(archive_entry_filetype(header) == AE_IFREG || archive_entry_filetype(header) == AE_IFDIR);
  TarEntry entry{archive_entry_pathname(header),
                 std::clamp<std::int64_t>(archive_entry_mtime(header), 0, kLatest) * kNanosecondsPerSecond};
  // The size in the header may be damaged, so the text grows only as data arrives.
  std::array<char, kChunk> buffer;
  while (const la_ssize_t count = archive_read_data(archive_.get(), buffer.data(), buffer.size())) {
    check(count > 0);
    entry.text.append(buffer.data(), static_cast<std::size_t>(count));
  }
  return entry;
}

void TarReader::check(bool succeeded) const {
  if (!succeeded)
    throw Error({.file = path_.string(), .cause = "is damaged, or is not a backup made by om-export"});
}

}  // namespace om::memory
