// Writes and reads gzip-compressed tar archives, using libarchive.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/os/file.h"

struct archive;
struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's name.

namespace om::memory {

struct TarEntry {
  std::string name;           // A folder's name ends in a slash.
  std::int64_t modified = 0;  // Nanoseconds since 1970.
  std::string text;
};

// Folders get mode 0700 and files 0600. A failed write throws SystemError.
class TarWriter {
 public:
  // `out` must outlive the writer.
  explicit TarWriter(File& out);

  void add(const TarEntry& entry);
  // Adds as many bytes as the file has now. Lines that are appended during the call are left out.
  void add_file(const std::string& name, File& file);
  void finish();

 private:
  void write_header(const std::string& name, const Stamp& stamp);
  void write_data(std::string_view bytes);
  void check(bool succeeded) const;

  File& out_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

// Throws Error, naming the file, if the archive is damaged or holds anything but files and folders.
class TarReader {
 public:
  explicit TarReader(Path path);
  TarReader(TarReader&&) = delete;

  std::optional<TarEntry> next();

 private:
  void check(bool succeeded) const;

  Path path_;
  std::string buffer_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace om::memory
