// Roo Code, which stores its tasks as Cline's extension does.
#include "tools/om-parse/sources/cline_tasks.h"
#include "tools/om-parse/text.h"

namespace om::parse::roo {
namespace {

bool claims(std::string_view path, std::string_view head) {
  return contains_any(path, {"roo-cline", "roo-code", "/roo/"}) ||
         contains_any(head, {"checkpoint_saved", "apiProtocol", "# Current Workspace Directory", "<slug>"});
}

}  // namespace

extern constexpr Source kSource{
    .name = "roo",
    .places = [](const Store& /*store*/) { return cline_tasks::places("rooveterinaryinc.roo-cline"); },
    .json = {cline_tasks::recognises, cline_tasks::read},
    .claims = claims,
    .goes_by_wording = true};

}  // namespace om::parse::roo
