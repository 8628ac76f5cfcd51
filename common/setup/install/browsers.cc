#include "common/setup/install/browsers.h"

#include <algorithm>

#include "common/base/json/document.h"
#include "common/base/json/writer.h"
#include "common/base/os/files.h"

namespace om::setup {
namespace {

constexpr std::string_view kHostName = "org.onememory.browser";
// Both follow from the extension's manifest.json; a test checks them.
constexpr std::string_view kChromiumCaller = "chrome-extension://cpnblnihejopnodmjjiebfoplikpodld/";
constexpr std::string_view kFirefoxCaller = "browser@onememory.org";
constexpr std::string_view kLauncherName = "start-host";

bool is_folder_there(const Path& path) {
  std::error_code unreadable;
  return std::filesystem::is_directory(path, unreadable);
}

}  // namespace

bool Browser::is_used() const { return std::ranges::any_of(profile_folders, is_folder_there); }

std::string Browser::sandbox() const {
  if (!snap.empty() && is_folder_there(home_directory() / "snap" / snap)) return "Snap";
  return is_folder_there(home_directory() / ".var/app" / flatpak) ? "Flatpak" : "";
}

std::vector<Browser> all_browsers() {
  const Path settings = application_settings_directory();
  const std::string file = std::string(kHostName) + ".json";
  const auto like_chromium = [&](const char* title, const char* folder, const char* snap,
                                 const char* flatpak) {
    return Browser{title, false,  {settings / folder}, settings / folder / "NativeMessagingHosts" / file,
                   snap,  flatpak};
  };
  // On Linux, Firefox looks for hosts in ~/.mozilla even if its profiles are elsewhere.
  const Path mozilla = home_directory() / ".mozilla";
  return {
      like_chromium("Chrome", kIsMacOs ? "Google/Chrome" : "google-chrome", "", "com.google.Chrome"),
      like_chromium("Chromium", kIsMacOs ? "Chromium" : "chromium", "chromium", "org.chromium.Chromium"),
      like_chromium("Edge", kIsMacOs ? "Microsoft Edge" : "microsoft-edge", "", "com.microsoft.Edge"),
      like_chromium("Brave", "BraveSoftware/Brave-Browser", "brave", "com.brave.Browser"),
      {.title = "Firefox",
       .is_firefox = true,
       .profile_folders = kIsMacOs ? std::vector{settings / "Firefox", settings / "Mozilla"}
                                   : std::vector{mozilla, settings / "mozilla"},
       .manifest =
           (kIsMacOs ? settings / "Mozilla/NativeMessagingHosts" : mozilla / "native-messaging-hosts") / file,
       .snap = "firefox",
       .flatpak = "org.mozilla.firefox"}};
}

std::string host_manifest(const Browser& browser, const Path& program) {
  json::Writer out(json::Layout::kIndented);
  out.begin_object().field("name", kHostName).field("description", "OneMemory");
  out.field("path", program.string()).field("type", "stdio");
  out.key(browser.is_firefox ? "allowed_extensions" : "allowed_origins").begin_array();
  out.value(browser.is_firefox ? kFirefoxCaller : kChromiumCaller).end_array();
  return out.end_object().take() + '\n';
}

Path host_launcher(const Store& store) { return store.local() / "browser" / kLauncherName; }

Words registered_host(const Browser& browser) {
  const std::optional<std::string> manifest = read_file_if_exists(browser.manifest);
  if (!manifest) return {};
  const Path program(json::Document(*manifest).root()["path"].str());
  Words words =
      program.filename() == kLauncherName ? shell_words(read_file_if_exists(program).value_or("")) : Words();
  words.insert(words.begin(), program);
  return words;
}

std::optional<Path> extension_folder(const Installation& installation) {
  // Prefer the path through a package manager's links, which survives an upgrade.
  for (const Path& tool : {Path(installation.command("om-browser").front()), own_executable()}) {
    for (const char* place : {"share/onememory/extension", "extension"}) {
      Path folder = tool.parent_path().parent_path() / place;
      if (stamp_of(folder / "manifest.json")) return folder;
    }
  }
  return std::nullopt;
}

}  // namespace om::setup
