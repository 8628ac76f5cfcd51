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

constexpr std::string_view kModelRevision = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
constexpr std::string_view kRerankerRevision = "233902d25c440f23af6f7d6e94d2946bac0bee0a";
constexpr const char* kSettings = "config.json";
constexpr const char* kPooling = "1_Pooling/config.json";
constexpr Pin kPins[] = {
    {kDefaultModel, kModelRevision, kTokenizer,
     "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"},
    {kDefaultModel, kModelRevision, kWeights,
     "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
    {kDefaultModel, kModelRevision, kSettings,
     "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
    {kDefaultModel, kModelRevision, kPooling,
     "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"},
    {kDefaultReranker, kRerankerRevision, kTokenizer,
     "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"},
    {kDefaultReranker, kRerankerRevision, kWeights,
     "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"},
    {kDefaultReranker, kRerankerRevision, kSettings,
     "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc"},
};

// Returns the header's value without quotes if that is `count` hexadecimal digits, and otherwise "".
std::string digits_in(std::string_view header, std::size_t count) {
  std::string digits(header);
  std::erase(digits, '"');
  return digits.size() == count && digits.find_first_not_of("0123456789abcdef") == std::string::npos ? digits
                                                                                                     : "";
}

Path downloads_folder(const Store& store) { return store.local() / "downloads"; }

std::string download_folder_name(std::string_view model) {
  std::string name = to_lower(model);
  std::ranges::replace(name, '/', '+');
  return name;
}

// Fetches the files of one model. For a model that is not pinned, all must have the revision of the first,
// and the checksums that the hub reports.
class Fetcher {
 public:
  Fetcher(const Path& downloads, const std::string& model, const Downloads::Progress& progress)
      : folder_(downloads / download_folder_name(model)), model_(model), progress_(progress) {
    if (!is_hub_name(model)) {
      throw Error(fmt::format("\"{}\" is neither a folder nor the name of a model on the hub", model),
                  fmt::format("give a folder's absolute path, or a name such as {}", kDefaultModel));
    }
  }

  const Path& folder() const { return folder_; }

  // On failure it deletes all files of the model.
  void fetch(const std::string& file) try {
    const auto* pin = std::ranges::find_if(kPins, [&](const Pin& each) {
      return to_lower(each.model) == to_lower(model_) && each.file == file;
    });
    pin != std::end(kPins) ? fetch_pinned(file, *pin) : fetch_latest(file);
  } catch (const Error&) {
    std::filesystem::remove_all(folder_);
    throw;
  }

 private:
  void fetch_pinned(const std::string& file, const Pin& pin) {
    if (stamp_of(folder_ / file) && checksum_of(file) == pin.sha256) return;
    revision_ = pin.revision;
    fetch_from_hub(file);
    verify(file, pin.sha256);
  }

  void fetch_latest(const std::string& file) {
    const HttpHead head = fetch_from_hub(file);
    const std::string revision = digits_in(head.header("x-repo-commit"), 40);
    if (revision_.empty()) revision_ = revision;
    if (!revision.empty() && revision != revision_)
      throw EndpointError(Failure::kMalformed, model_ + " changed while it was being fetched", "try again");
    if (const std::string wanted = digits_in(head.header("x-linked-etag"), 64); !wanted.empty())
      verify(file, wanted);
  }

  HttpHead fetch_from_hub(const std::string& file) const {
    auto head = revision_.empty() ? std::nullopt : fetch_at(revision_, file);
    if (!head) head = fetch_at("main", file);  // Some mirrors serve only "main".
    if (head) return *head;
    throw EndpointError(Failure::kNotFound,
                        fmt::format("{} does not serve the file {} of {}", hub_url(), file, model_),
                        "check the name; or download the model yourself, and give its folder");
  }

  // Returns nothing if the file does not exist or access is denied.
  std::optional<HttpHead> fetch_at(std::string_view revision, const std::string& file) const try {
    const std::string url = fmt::format("{}/{}/resolve/{}/{}", hub_url(), model_, revision, file);
    if (file != kWeights) return download(url, folder_ / file, kMaxRecordBytes).head;
    const auto report = [this](std::uint64_t bytes, std::uint64_t total) {
      if (progress_) progress_(model_, bytes, total);
    };
    return download(url, folder_ / file, kLargestModel, {}, report).head;
  } catch (const EndpointError& error) {
    if (error.failure() == Failure::kNotFound || error.failure() == Failure::kKey) return std::nullopt;
    throw EndpointError(error.failure(), fmt::format("cannot fetch {}: {}", model_, error.what()),
                        "check the network and try again, or name a mirror in HF_ENDPOINT; "
                        "or download the model yourself, and give its folder");
  }

  std::string checksum_of(const std::string& file) const {
    return sha256(Mapping(File::open_to_read(folder_ / file)).bytes());
  }

  void verify(const std::string& file, std::string_view checksum) const {
    if (checksum_of(file) == checksum) return;
    throw EndpointError(Failure::kMalformed,
                        fmt::format("{} of {} from {} has the wrong checksum", file, model_, hub_url()),
                        "try again, or another mirror in HF_ENDPOINT; or give a folder with the model");
  }

  Path folder_;
  std::string model_;
  const Downloads::Progress& progress_;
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

bool has_default_download(const Store& store) {
  return stamp_of(downloads_folder(store) / download_folder_name(kDefaultModel) / kWeights).has_value();
}

Downloads::Downloads(const Store& store, Progress progress)
    : folder_(downloads_folder(store)),
      progress_(std::move(progress)),
      lock_(Lock::acquire(store.lock_file("downloads"))) {}

Downloads::~Downloads() {
  const Path kept = keeps_default_ ? folder_ / download_folder_name(kDefaultModel) : Path();
  std::error_code ignored;
  for (std::filesystem::directory_iterator each(folder_, ignored), end; each != end;
       each.increment(ignored)) {
    if (each->path() != kept) std::filesystem::remove_all(each->path(), ignored);
  }
  std::filesystem::remove(folder_, ignored);  // Only if it is empty.
}

Path Downloads::embedder(const std::string& name) {
  Fetcher hub(folder_, name, progress_);
  hub.fetch(kTokenizer);
  hub.fetch(kWeights);
  if (is_static_model(Safetensors(hub.folder() / kWeights))) return hub.folder();
  hub.fetch(kSettings);
  hub.fetch(kPooling);
  return hub.folder();
}

Path Downloads::reranker(const std::string& name) {
  Fetcher hub(folder_, name, progress_);
  for (const char* file : {kSettings, kTokenizer, kWeights}) hub.fetch(file);
  return hub.folder();
}

}  // namespace om::embedding
