#include "common/capture/site_activity.h"

#include "common/base/json/document.h"
#include "common/base/json/writer.h"
#include "common/base/os/files.h"

namespace om::capture {
namespace {

Path activity_path(const Store& store, const wire::Site& site) {
  return store.local() / "browser" / std::string(site.source).append(".json");
}

}  // namespace

SiteActivity read_activity(const Store& store, const wire::Site& site) {
  const json::Document document(read_file_if_exists(activity_path(store, site)).value_or(""));
  const json::Value saved = document.root();
  return {parse_time(saved["last_capture"].str()), std::string(saved["unreadable"].str())};
}

void save_activity(const Store& store, const wire::Site& site, const SiteActivity& activity) {
  json::Writer out;
  out.begin_object();
  if (activity.last_capture) out.field("last_capture", format_time(*activity.last_capture));
  out.optional_field("unreadable", activity.unreadable).end_object();
  replace_file(activity_path(store, site), out.take() + '\n', Durability::kCache);
}

Problem unreadable_site_problem(const wire::Site& site, const SiteActivity& activity) {
  return {
      .cause = "the last chat on " + std::string(site.name) + " was not understood: " + activity.unreadable,
      .remedy =
          "if it was an ordinary chat, the site has changed its format: update OneMemory, and until then "
          "give om-parse the site's export"};
}

}  // namespace om::capture
