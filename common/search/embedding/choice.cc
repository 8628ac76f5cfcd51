#include "common/search/embedding/choice.h"

namespace om::embedding {

std::optional<Choice> configured_choice(const Config& config) {
  Choice choice{config.text("embeddings.model").value_or(""), config.text("embeddings.url").value_or("")};
  if (choice == Choice{} || choice.model == "off") return std::nullopt;
  return choice;
}

}  // namespace om::embedding
