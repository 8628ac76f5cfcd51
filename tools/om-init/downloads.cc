#include "tools/om-init/downloads.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "common/base/os/files.h"
#include "common/memory/judge/install.h"
#include "common/search/embedding/install.h"

namespace om::init {
namespace {

constexpr std::uint64_t kBarColumns = 30;

std::uint64_t megabytes(std::uint64_t bytes) { return (bytes + 500'000) / 1'000'000; }

std::string share_of(std::uint64_t bytes, std::uint64_t total) {
  return fmt::format("{}% of {} MB", 100 * bytes / total, megabytes(total));
}

std::string bar(std::uint64_t bytes, std::uint64_t total) {
  if (total == 0) return fmt::format("  {} MB", megabytes(bytes));
  return fmt::format("  [{:{}}] {}", std::string(kBarColumns * bytes / total, '#'), kBarColumns,
                     share_of(bytes, total));
}

}  // namespace

DownloadMeter::DownloadMeter(Diagnostics& diagnostics)
    : diagnostics_(diagnostics), draws_(::isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb") {}

DownloadMeter::~DownloadMeter() { end_line(); }

embedding::Downloads::Progress DownloadMeter::progress() {
  return [this](std::string_view model, std::uint64_t bytes, std::uint64_t total) {
    show(model, bytes, bytes <= total ? total : 0);  // A compressed body is longer than its header says.
  };
}

void DownloadMeter::show(std::string_view model, std::uint64_t bytes, std::uint64_t total) {
  if (model != model_) {
    end_line();
    model_ = model;
    quarters_ = 0;
    diagnostics_.note(fmt::format("fetching {} from {}", model, embedding::hub_url()));
  }
  if (draws_) {
    if (std::string line = bar(bytes, total); line != drawn_) {
      drawn_ = std::move(line);
      write_all(STDERR_FILENO, "\r" + drawn_ + "\x1b[K");
    }
  } else if (total > 0 && 4 * bytes / total > quarters_) {
    quarters_ = 4 * bytes / total;
    diagnostics_.note(share_of(bytes, total));
  }
}

void DownloadMeter::end_line() {
  if (!drawn_.empty()) std::fputc('\n', stderr);
  drawn_.clear();
}

void delete_spare_downloads(const Store& store) {
  const bool has_embeddings =
      stamp_of(installed_path(store, embedding::Choice{embedding::kDefaultModel})).has_value();
  const bool has_judge = stamp_of(judge::installed_path(store)).has_value();
  if (has_embeddings == has_judge && stamp_of(store.lock_file("downloads")))
    embedding::Downloads(store).keep_nothing();
}

}  // namespace om::init
