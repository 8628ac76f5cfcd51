#include "common/rules/features.h"

namespace om {

std::uint64_t Features::hash_of(std::string_view name) {
  std::uint64_t hashed = 0;
  for (std::size_t end = 0; (end = name.find(' ')) != std::string_view::npos; name.remove_prefix(end + 1))
    hashed = extend(hashed, Part(name.substr(0, end)));
  return extend(hashed, Part(name));
}

void Features::spell(std::initializer_list<Part> parts) {
  for (const Part& part : parts) names_->append(part.text).push_back(' ');
  names_->back() = '\n';
}

}  // namespace om
