// Writes a POSIX tar archive, compressed with gzip.
#pragma once

#include <zlib.h>

#include <string_view>

#include "common/os/file.h"

namespace om {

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

}  // namespace om
