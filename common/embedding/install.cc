#include "common/embedding/install.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/hash.h"
#include "common/base/limits.h"
#include "common/base/strings.h"
#include "common/embedding/local.h"
#include "common/embedding/wordpiece.h"
#include "common/endpoint/download.h"
#include "common/os/files.h"
#include "common/store/drafts.h"

namespace om::embedding {
namespace {

constexpr std::uint64_t kLargestModel = 1024 * kMiB;
constexpr const char* kWeights = "model.safetensors";
constexpr const char* kTokenizer = "tokenizer.json";

Path models_folder(const Store& store) { return store.local() / "models"; }

bool is_static(const Safetensors& tensors) {
  return tensors.has("embeddings") || tensors.has("embedding.weight");
}

// sentence-transformers keeps a static model one folder down.
Path folder_of(const Choice& choice) {
  const Path folder = expand_home(choice.model);
  const Path inner = folder / "0_StaticEmbedding";
  return !stamp_of(folder / kWeights) && stamp_of(inner / kWeights) ? inner : folder;
}

std::string convert(const Path& folder) {
  if (stamp_of(folder / kWeights).value_or(Stamp()).size > kLargestModel)
    throw Error(
        {.file = folder / kWeights, .cause = "is larger than 1 GiB", .remedy = "choose a smaller model"});
  const Safetensors tensors(folder / kWeights);
  const json::Document tokenizer = read_model_json(folder / kTokenizer);
  ModelWriter out;
  std::size_t tokens = 0;
  try {
    tokens = WordPiece::convert(tokenizer.root(), out);
  } catch (const Error& error) {
    throw Error(error.at(folder / kTokenizer));
  }
  if (is_static(tensors)) {
    convert_static_model(tensors, tokens, out);
  } else {
    convert_transformer(folder, tensors, tokens, out);
  }
  return out.finish();
}

// The files of a model on the hub, for as long as it takes to convert them.
class Fetched {
 public:
  Fetched(Path folder, std::string name, Diagnostics* progress)
      : folder_(std::move(folder)), name_(std::move(name)), progress_(progress) {}
  Fetched(const Fetched&) = delete;
  Fetched& operator=(const Fetched&) = delete;
  ~Fetched() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::string converted() const {
    fetch(kTokenizer);
    fetch(kWeights);
    if (!is_static(Safetensors(folder_ / kWeights))) {
      fetch("config.json");
      fetch("1_Pooling/config.json");
    }
    return convert(folder_);
  }

 private:
  void fetch(const std::string& file) const {
    const std::string url = fmt::format("{}/{}/resolve/main/{}", hub_url(), name_, file);
    if (progress_ != nullptr) progress_->note("fetching " + url);
    make_directories((folder_ / file).parent_path());
    try {
      download(url, folder_ / file, file == kWeights ? kLargestModel : kMaxRecordBytes);
    } catch (const EndpointError& error) {
      if (error.failure() != Failure::kNotFound && error.failure() != Failure::kKey) throw;
      throw EndpointError(Failure::kNotFound,
                          fmt::format("{} does not give out {} of {}", hub_url(), file, name_),
                          "check the name; or download the model yourself, and give its folder");
    }
  }

  Path folder_;
  std::string name_;
  Diagnostics* progress_;
};

}  // namespace

json::Document read_model_json(const Path& path) {
  json::Document document(File::open_to_read(path).read_at(
      0, std::min<std::uint64_t>(stamp_of(path).value_or(Stamp()).size, kMaxRecordBytes)));
  if (!document.root().is_object())
    throw Error({.file = path, .cause = "is not a JSON object", .remedy = "fetch the model again"});
  return document;
}

Path installed_path(const Store& store, const Choice& choice) {
  return models_folder(store) / to_hex(hash(choice.model));
}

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

bool is_installed(const Store& store, const Choice& choice, bool thoroughly) {
  const auto file = File::open_if_exists(installed_path(store, choice));
  if (!file) return false;
  try {
    const ModelFile model(*file);
    if (thoroughly) model.check_all();
  } catch (const index::Unusable&) {
    return false;
  }
  const auto source = choice.is_folder() ? stamp_of(folder_of(choice) / kWeights) : std::nullopt;
  return !source || source->modified <= file->stamp().modified;
}

void install(const Store& store, const Choice& choice, Diagnostics* progress) {
  if (!choice.is_folder() && !is_hub_name(choice.model)) {
    throw Error(fmt::format("\"{}\" is neither a folder nor the name of a model on the hub", choice.model),
                "give a folder's whole path, or a name such as minishlab/potion-base-8M");
  }
  const Lock only_one = Lock::acquire(store.lock_file("models"));
  make_directories(models_folder(store));
  remove_drafts(models_folder(store));
  replace_file(installed_path(store, choice),
               choice.is_folder()
                   ? convert(folder_of(choice))
                   : Fetched(models_folder(store) / "fetching", choice.model, progress).converted());
}

void uninstall_others(const Store& store, const std::optional<Choice>& kept) {
  const Lock only_one = Lock::acquire(store.lock_file("models"));
  for (const std::string& name : list_directory(models_folder(store))) {
    const Path path = models_folder(store) / name;
    if (!kept || path != installed_path(store, *kept)) std::filesystem::remove_all(path);
  }
}

}  // namespace om::embedding
