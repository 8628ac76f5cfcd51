#include "common/memory/judge/install.h"

#include <fmt/core.h>

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/memory/judge/classifier.h"
#include "common/search/embedding/hub.h"
#include "common/search/embedding/install.h"
#include "common/search/embedding/local.h"

namespace om::judge {
namespace {

using embedding::Safetensors;

Path judge_folder(const Store& store) { return store.local() / "judge"; }

std::unique_ptr<Safetensors> shipped_difference() {
  const Path path = environment("ONEMEMORY_JUDGE_WEIGHTS")
                        .value_or(own_executable().parent_path().parent_path() / OM_JUDGE_WEIGHTS);
  if (!stamp_of(path))
    throw Error(
        {.file = path, .cause = "is missing", .remedy = "install OneMemory again, as make install does"});
  return std::make_unique<Safetensors>(path);
}

std::string convert(const Path& folder, std::unique_ptr<Safetensors> difference) {
  // With any other base weights, the model would run but give meaningless results.
  const Path weights = folder / embedding::kWeights;
  if (to_hex(hash(Mapping(File::open_to_read(weights)).bytes())) != difference->note("base_xxh3")) {
    throw Error({.file = weights,
                 .cause = "is not the model that the judge was trained from",
                 .remedy = fmt::format("give a folder with {}, or upgrade OneMemory", kBaseModel)});
  }
  embedding::ModelWriter out;
  const embedding::Tensor head = difference->read("head.weight");
  out.add("head", difference->read("head.weight", kOutputs, head.width));
  out.add("head.bias", difference->read("head.bias", kOutputs));

  Safetensors tensors(weights);
  tensors.add(std::move(difference));
  convert_transformer(folder, tensors, embedding::convert_tokenizer(folder, out), out);
  return out.finish();
}

}  // namespace

Path installed_path(const Store& store) { return judge_folder(store) / "model"; }

void install_local(const Store& store, const Path& folder) {
  embedding::save_model(store, installed_path(store), convert(folder, shipped_difference()));
}

bool is_local_installed(const Store& store) {
  const auto file = File::open_if_exists(installed_path(store));
  if (!file) return false;
  try {
    embedding::ModelFile(*file).check_all();
    return true;
  } catch (const index::Unusable&) {
    return false;
  }
}

void uninstall_local(const Store& store) {
  if (!stamp_of(judge_folder(store))) return;
  const Lock lock = Lock::acquire(store.lock_file("models"));
  std::filesystem::remove_all(judge_folder(store));
}

}  // namespace om::judge
