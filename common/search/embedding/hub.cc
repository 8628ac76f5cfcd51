#include "common/search/embedding/hub.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/http/download.h"
#include "common/base/os/files.h"
#include "common/base/os/mapping.h"
#include "common/base/util/strings.h"
#include "common/search/embedding/local.h"
#include "common/search/embedding/sha256.h"

namespace om::embedding {
namespace {

struct Pin {
  std::string_view model;
  std::string_view revision;
  std::string_view file;
  std::string_view sha256;
};

// The default models are pinned to known revisions and checksums.
constexpr std::string_view kPotion = "minishlab/potion-retrieval-32M";
constexpr std::string_view kPotionRevision = "6fc8051fab2a1e0ee76689cf08c853792ac285e7";
constexpr std::string_view kMiniLm = "sentence-transformers/all-MiniLM-L6-v2";
constexpr std::string_view kMiniLmRevision = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
constexpr const char* kSettings = "config.json";
constexpr const char* kPooling = "1_Pooling/config.json";
constexpr Pin kPins[] = {
    {kPotion, kPotionRevision, kTokenizer,
     "7d75cbc54318138807c401b0f0c9721117c628b39de8e8e0edb6cb17e0ee7d18"},
    {kPotion, kPotionRevision, kWeights, "07609e5bd33aad37900b3fd62f4ec96f6daec88ca4d46b9d8b928bfababf6ea0"},
    {kMiniLm, kMiniLmRevision, kTokenizer,
     "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"},
    {kMiniLm, kMiniLmRevision, kWeights, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
    {kMiniLm, kMiniLmRevision, kSettings, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
    {kMiniLm, kMiniLmRevision, kPooling, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"},
};

// Returns the header's value without quotes if that is `count` hexadecimal digits, and otherwise "".
std::string digits_in(std::string_view header, std::size_t count) {
  std::string digits(header);
  std::erase(digits, '"');
  return digits.size() == count && digits.find_first_not_of("0123456789abcdef") == std::string::npos ? digits
                                                                                                     : "";
}

// For a model that is not pinned, all files must have the revision of the first, and the checksums that the
// hub reports.
class Fetcher {
 public:
  Fetcher(Path folder, std::string_view model, Diagnostics* progress)
      : folder_(std::move(folder)), model_(model), progress_(progress) {}

  void fetch(const std::string& file) {
    const auto* pin = std::ranges::find_if(kPins, [&](const Pin& each) {
      return to_lower(each.model) == to_lower(model_) && each.file == file;
    });
    const bool is_pinned = pin != std::end(kPins);
    if (is_pinned) revision_ = pin->revision;
    auto head = revision_.empty() ? std::nullopt : fetch_at(revision_, file);
    if (!head) head = fetch_at("main", file);  // Some mirrors serve only "main".
    if (!head) {
      throw EndpointError(Failure::kNotFound,
                          fmt::format("{} does not serve the file {} of {}", hub_url(), file, model_),
                          "check the name; or download the model yourself, and give its folder");
    }

    const std::string revision = digits_in(head->header("x-repo-commit"), 40);
    const std::string wanted =
        is_pinned ? std::string(pin->sha256) : digits_in(head->header("x-linked-etag"), 64);
    if (revision_.empty()) revision_ = revision;
    if (!is_pinned && !revision.empty() && revision != revision_)
      throw EndpointError(Failure::kMalformed, model_ + " changed while it was being fetched", "try again");
    if (!wanted.empty() && sha256(Mapping(File::open_to_read(folder_ / file)).bytes()) != wanted) {
      throw EndpointError(Failure::kMalformed,
                          fmt::format("{} of {} from {} has the wrong checksum", file, model_, hub_url()),
                          "try again, or another mirror in HF_ENDPOINT; or give a folder with the model");
    }
  }

 private:
  // Returns nothing if the file does not exist or access is denied.
  std::optional<HttpHead> fetch_at(std::string_view revision, const std::string& file) const try {
    const std::string url = fmt::format("{}/{}/resolve/{}/{}", hub_url(), model_, revision, file);
    if (progress_ != nullptr) progress_->note("fetching " + url);
    return download(url, folder_ / file, file == kWeights ? kLargestModel : kMaxRecordBytes).head;
  } catch (const EndpointError& error) {
    if (error.failure() != Failure::kNotFound && error.failure() != Failure::kKey) throw;
    return std::nullopt;
  }

  Path folder_;
  std::string model_;
  Diagnostics* progress_;
  std::string revision_;
};

}  // namespace

bool is_hub_name(std::string_view model) {
  const auto is_plain = [](std::string_view part) {
    return !part.empty() && is_alnum(part.front()) && std::ranges::all_of(part, [](char c) {
      return is_alnum(c) || contains("-_.", {&c, 1});
    });
  };
  const std::vector<std::string_view> parts = split(model, '/');
  return parts.size() == 2 && std::ranges::all_of(parts, is_plain);
}

std::string hub_url() {
  std::string url = environment("HF_ENDPOINT").value_or("https://huggingface.co");
  while (url.ends_with('/')) url.pop_back();
  return url;
}

FetchedModel::FetchedModel(Path folder, std::string_view name, Diagnostics* progress)
    : scratch_(std::move(folder)) {
  Fetcher hub(scratch_.path, name, progress);
  hub.fetch(kTokenizer);
  hub.fetch(kWeights);
  if (is_static_model(Safetensors(scratch_.path / kWeights))) return;
  hub.fetch(kSettings);
  hub.fetch(kPooling);
}

FetchedModel::Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

}  // namespace om::embedding
