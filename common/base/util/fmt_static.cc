// Compiles fmt into the tools that must start fast. Distributions ship fmt only as a shared library, which
// also loads the shared C++ library, and loading the two takes longer than a search. With these definitions
// linked first, the linker drops the shared library.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace om {

[[gnu::used]] std::string (*const kFormat)(fmt::string_view, fmt::format_args) = &fmt::vformat;

}  // namespace om
