// fmt's compiled part, for the tools that must start fast. Distributions ship it as a shared library only,
// which loads the shared C++ library as well, and the two take longer to load than a search does. With these
// definitions linked in first, the linker drops it.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace om {

[[gnu::used]] std::string (*const kFormat)(fmt::string_view, fmt::format_args) = &fmt::vformat;

}  // namespace om
