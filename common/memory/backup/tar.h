// Writes and reads POSIX tar archives that are compressed with gzip.
#pragma once

#include <zlib.h>

#include <memory>
#include <optional>
#include <string_view>

#include "common/base/os/file.h"

namespace om::memory {

struct TarEntry {
  std::string name;           // That of a folder ends in a slash.
  std::int64_t modified = 0;  // As in a Stamp.
  std::string text;
};

// Folders have mode 0700 and files 0600. A failed write throws SystemError.
class TarWriter {
 public:
  // `out` must outlive it.
  explicit TarWriter(File& out);
  TarWriter(const TarWriter&) = delete;
  TarWriter& operator=(const TarWriter&) = delete;
  ~TarWriter();

  void add_folder(const std::string& name, const Stamp& stamp);
  // As long as it is at this call: what is appended meanwhile is left out.
  void add_file(const std::string& name, File& file);
  void add(const TarEntry& entry);
  void finish();

 private:
  void begin_entry(const std::string& name, char type, const Stamp& stamp);
  void write_header(std::string_view name, char type, std::uint64_t size, std::int64_t seconds);
  void pad(std::uint64_t size);
  void write(std::string_view bytes, int flush = Z_NO_FLUSH);

  File& out_;
  z_stream stream_{};
  std::string buffer_;
};

// For what a TarWriter has written. Throws Error, naming the file, if it is damaged or of another make.
class TarReader {
 public:
  explicit TarReader(Path path);

  std::optional<TarEntry> next();

 private:
  std::string read(std::uint64_t size);
  [[noreturn]] void refuse() const;

  Path path_;
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
};

}  // namespace om::memory
