// Kilo Code. Until version 7 it was a fork of Roo Code, and since then it is a fork of OpenCode.
#include "tools/om-parse/database.h"
#include "tools/om-parse/places.h"
#include "tools/om-parse/sources/cline_tasks.h"
#include "tools/om-parse/text.h"

namespace om::parse::opencode {
extern const Source kSource;
}

namespace om::parse::kilo {
namespace {

std::vector<Place> places(const Store& /*store*/) {
  std::vector<Place> all = cline_tasks::places("kilocode.kilo-code");
  cline_tasks::add_places(all, home_directory() / ".kilocode/cli/global");
  const Path data = data_directory() / "kilo";
  if (const auto chosen = environment("KILO_DB")) {
    all.push_back({data / expand_home(*chosen)});
  } else {
    all.push_back(
        {data, [](std::string_view path) { return path.starts_with("kilo") && path.ends_with(".db"); }});
  }
  return all;
}

bool claims(std::string_view path, std::string_view head) {
  return name_in(path).starts_with("kilo") || contains_any(path, {"kilocode", "/kilo/"}) ||
         contains_any(head, {"kilo_board", "kiloCode", ".kilocode"});
}

}  // namespace

extern constexpr Source kSource{
    .name = "kilo",
    .places = places,
    .json = {cline_tasks::recognises, cline_tasks::read},
    .database = {[](const Database& database) { return opencode::kSource.database.recognises(database); },
                 [](const Database& database, Reading& reading) {
                   opencode::kSource.database.read(database, reading);
                 }},
    .claims = claims,
    .goes_by_wording = true};

}  // namespace om::parse::kilo
