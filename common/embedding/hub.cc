#include "common/embedding/hub.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/strings.h"
#include "common/embedding/local.h"
#include "common/endpoint/download.h"
#include "common/os/files.h"

namespace om::embedding {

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
  const auto fetch = [&](const std::string& file) {
    const std::string url = fmt::format("{}/{}/resolve/main/{}", hub_url(), name, file);
    if (progress != nullptr) progress->note("fetching " + url);
    make_directories((scratch_.path / file).parent_path());
    try {
      download(url, scratch_.path / file, file == kWeights ? kLargestModel : kMaxRecordBytes);
    } catch (const EndpointError& error) {
      if (error.failure() != Failure::kNotFound && error.failure() != Failure::kKey) throw;
      throw EndpointError(Failure::kNotFound,
                          fmt::format("{} does not give out {} of {}", hub_url(), file, name),
                          "check the name; or download the model yourself, and give its folder");
    }
  };
  fetch(kTokenizer);
  fetch(kWeights);
  if (is_static_model(Safetensors(scratch_.path / kWeights))) return;
  fetch("config.json");
  fetch("1_Pooling/config.json");
}

FetchedModel::Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

}  // namespace om::embedding
