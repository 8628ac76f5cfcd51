#include "common/search/embedding/install.h"

#include <algorithm>

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/search/embedding/local.h"
#include "common/search/embedding/reranker.h"
#include "common/search/embedding/wordpiece.h"
#include "common/store/files/drafts.h"

namespace om::embedding {
namespace {

Path models_folder(const Store& store) { return store.local() / "models"; }

// sentence-transformers stores a static model in a subfolder.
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
  ModelWriter out;
  const std::size_t tokens = convert_tokenizer(folder, out);
  if (is_static_model(tensors)) {
    convert_static_model(tensors, tokens, out);
  } else {
    convert_transformer(folder, tensors, tokens, out);
  }
  return out.finish();
}

// With `verify`, checks all of its checksums.
bool is_model(const File& file, bool verify) try {
  const ModelFile model(file);
  if (verify) model.check_all();
  return true;
} catch (const index::Unusable&) {
  return false;
}

}  // namespace

json::Document read_model_json(const Path& path) {
  json::Document document(File::open_to_read(path).read_at(
      0, std::min<std::uint64_t>(stamp_of(path).value_or(Stamp()).size, kMaxRecordBytes)));
  if (!document.root().is_object())
    throw Error({.file = path, .cause = "is not a JSON object", .remedy = "fetch the model again"});
  return document;
}

std::size_t convert_tokenizer(const Path& folder, ModelWriter& out) {
  const json::Document tokenizer = read_model_json(folder / kTokenizer);
  try {
    return WordPiece::convert(tokenizer.root(), out);
  } catch (const Error& error) {
    throw Error(error.at(folder / kTokenizer));
  }
}

Path installed_path(const Store& store, const Choice& choice) {
  return models_folder(store) / to_hex(hash(choice.model));
}

bool is_installed(const Store& store, const Choice& choice, bool verify) {
  const auto file = File::open_if_exists(installed_path(store, choice));
  if (!file || !is_model(*file, verify)) return false;
  const auto source = choice.is_folder() ? stamp_of(folder_of(choice) / kWeights) : std::nullopt;
  return !source || source->modified <= file->stamp().modified;
}

bool is_reranker_installed(const Store& store) {
  const auto file = File::open_if_exists(reranker_path(store));
  return file && is_model(*file, true);
}

std::string converted_model(const Choice& choice, Downloads& downloads) {
  return convert(choice.is_folder() ? folder_of(choice) : downloads.embedder(choice.model));
}

std::string converted_reranker(const Choice& choice, Downloads& downloads) {
  return convert_reranker(choice.is_folder() ? folder_of(choice) : downloads.reranker(choice.model));
}

void save_model(const Store& store, const Path& path, std::string_view contents) {
  const Lock lock = Lock::acquire(store.lock_file("models"));
  make_directories(path.parent_path());
  remove_drafts(path.parent_path());
  replace_file(path, contents);
}

void install(const Store& store, const Choice& choice) {
  Downloads downloads(store);
  save_model(store, installed_path(store, choice), converted_model(choice, downloads));
}

void uninstall_others(const Store& store, const std::optional<Choice>& kept) {
  const Lock lock = Lock::acquire(store.lock_file("models"));
  for (const std::string& name : list_directory(models_folder(store))) {
    const Path path = models_folder(store) / name;
    if (!kept || path != installed_path(store, *kept)) std::filesystem::remove_all(path);
  }
}

void uninstall_reranker(const Store& store) {
  const Lock lock = Lock::acquire(store.lock_file("models"));
  std::filesystem::remove_all(reranker_path(store).parent_path());
}

}  // namespace om::embedding
