// Shows the progress of downloads, and deletes them when they are of no more use.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/cli/tool.h"
#include "common/search/embedding/hub.h"

namespace om::init {

// Draws a bar if stderr is a terminal, and otherwise prints a line for each quarter.
class DownloadMeter {
 public:
  explicit DownloadMeter(Diagnostics& diagnostics);
  DownloadMeter(const DownloadMeter&) = delete;
  DownloadMeter& operator=(const DownloadMeter&) = delete;
  ~DownloadMeter();

  // This object must outlive the result.
  embedding::Downloads::Progress progress();

 private:
  void show(std::string_view model, std::uint64_t bytes, std::uint64_t total);
  void end_line();

  Diagnostics& diagnostics_;
  bool draws_;
  std::string model_;
  std::string drawn_;  // The unfinished line on the terminal.
  std::uint64_t quarters_ = 0;
};

// The download of the default model is kept while just one of embeddings and the local judge is made from it.
void delete_spare_downloads(const Store& store);

}  // namespace om::init
