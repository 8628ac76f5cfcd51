#include "tools/om-parse/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/base/util/error.h"
#include "common/base/util/strings.h"
#include "common/store/project/project.h"
#include "common/store/records/sources.h"

namespace om::parse {

#define OM_DECLARE(name, ...)    \
  namespace name##__VA_ARGS__ {  \
    extern const Source kSource; \
  }
OM_PARSED_SOURCES(OM_DECLARE)

std::span<const Source* const> all_sources() {
#define OM_ADDRESS(name, ...) &name##__VA_ARGS__::kSource,
  static constexpr std::array kSources{OM_PARSED_SOURCES(OM_ADDRESS)};
  return kSources;
}

std::vector<std::string_view> source_names() {
  std::vector<std::string_view> names(all_sources().size());
  std::ranges::transform(all_sources(), names.begin(), &Source::name);
  return names;
}

const Source& source_named(std::string_view name) {
  std::string spelled = to_lower(name);
  std::ranges::replace(spelled, '-', '_');
  for (const Source* source : all_sources()) {
    if (source->name == spelled) return *source;
  }
  throw Error(fmt::format("there is no source named \"{}\"", name),
              "use one of: " + join(source_names(), ", "));
}

Path folder_from(const std::string& variable, std::string_view in_home) {
  const auto chosen = environment(variable);
  return chosen ? Path(expand_home(*chosen)) : home_directory() / in_home;
}

}  // namespace om::parse
