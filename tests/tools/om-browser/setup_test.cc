// om-init --browser, and what om-status says of it.
#include <openssl/sha.h>

#include "common/wire/base64.h"
#include "common/wire/markup.h"
#include "tests/support/machine.h"
#include "tests/tools/om-browser/stand_in_extension.h"

#ifndef __APPLE__

namespace om::test {
namespace {

const std::string kInChromium = ".config/chromium/NativeMessagingHosts/org.onememory.browser.json";
const std::string kInFirefox = ".mozilla/native-messaging-hosts/org.onememory.browser.json";

// Chromium spells the first half of the key's hash with the letters a to p.
std::string chromium_id(std::string_view key) {
  const std::string der = wire::decode_base64(key).value();
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(der.data()), der.size(), digest.data());
  std::string id;
  for (std::size_t at = 0; at < 16; ++at)
    id += {static_cast<char>('a' + digest[at] / 16), static_cast<char>('a' + digest[at] % 16)};
  return id;
}

// Returns the folder that om-init says to load.
Path extension_in(std::string_view said) {
  return wire::between(said, "Load the extension from ", "\n").value();
}

}  // namespace

TEST_CASE(
    "om-init --browser lets our extension start the host in each browser that is used, and undoes that") {
  const Machine machine;
  machine.write(".config/chromium/Local State", "{}");
  const Machine::Files before = machine.files();
  machine.init({"--browser", "--dry-run"});
  CHECK(machine.files() == before);

  const std::string said = machine.init({"--browser"});
  CHECK(machine.files().size() == before.size() + 4);
  const json::Document extension(read_file(extension_in(said) / "manifest.json"));
  const json::Document chromium(machine.read(kInChromium));
  CHECK(chromium.root()["allowed_origins"].dump() ==
        R"(["chrome-extension://)" + chromium_id(extension.root()["key"].str()) + "/\"]");
  CHECK(json::Document(machine.read(kInFirefox)).root()["allowed_extensions"][0].str() ==
        extension.root()["browser_specific_settings"]["gecko"]["id"].str("?"));
  CHECK(
      StandInExtension(machine, std::string(chromium.root()["path"].str())).ask("status", "")["home"].str() ==
      machine.store().string());
  CHECK(machine.crontab().empty());
  CHECK_THAT(machine.init({"--browser"}), has("nothing to change") && has("Load unpacked"));

  machine.init(GENERATE(Texts{"--undo"}, Texts{"--undo", "--browser"}));
  CHECK(machine.files() == before);
}

TEST_CASE("the host serves the store that om-init was run on, though the browser has no variables") {
  Machine machine;
  machine.write("settings/BraveSoftware/Brave-Browser/Local State", "{}");
  const std::string store = machine.home() / "it's $my store";
  machine.environment.insert({{"XDG_CONFIG_HOME", machine.home() / "settings"}, {"ONEMEMORY_HOME", store}});
  machine.init({"--browser"});
  CHECK(machine.status().root()["browser"]["registered"].dump() == R"(["Brave","Firefox"])");
  machine.environment.erase("ONEMEMORY_HOME");
  const std::string program(json::Document(machine.read(kInFirefox)).root()["path"].str());
  CHECK(StandInExtension(machine, program).ask("status", "")["home"].str() == store);

  CHECK_THAT(machine.init({"--undo"}), has("nothing to take out"));
  machine.init({"--undo", "--store", store});
  CHECK((machine.read(kInFirefox).empty() && !stamp_of(program)));
}

TEST_CASE("om-init --browser says when a browser is in a sandbox, or there is none") {
  const Machine machine;
  std::filesystem::remove_all(machine.home() / ".mozilla");
  machine.write("snap/chromium/common/x", "");
  const Result confined = machine.run({"om-init", "--browser", "--yes"});
  CHECK(confined.status == 2);
  CHECK_THAT(confined.err, has("Snap of Chromium cannot start") && has("no browser was found"));
  CHECK_THAT(confined.out, !has("Load"));
  machine.write(".var/app/org.mozilla.firefox/x", "");
  CHECK_THAT(machine.run({"om-init", "--browser", "--yes"}).err, has("Flatpak of Firefox cannot start"));
}

TEST_CASE("om-status shows each site's last capture, and a host that has moved") {
  const Machine machine;
  machine.run({machine.install_in("old"), "--browser", "--yes"});
  StandInExtension extension(machine);
  extension.capture(wire_case("grok-new"));
  extension.capture(gemini_page("{}"));
  CHECK_THAT(
      squeeze(machine.run({"om-status"}).out),
      has("set up in Firefox gemini_web never; not understood grok ") && has("Gemini was not understood"));
  CHECK_THAT(machine.problems(), !has("browser:"));
  std::filesystem::remove_all(machine.home() / "old");
  CHECK_THAT(machine.problems(), has("browser: Firefox starts ") && has("om-init --browser"));
}

TEST_CASE("the zip for the stores has the extension's files, and no key") {
  const Sandbox box;
  const Path build = std::filesystem::canonical(bin_directory() / "om-init").parent_path().parent_path();
  const Result unpacked = box.run({"cmake", "-E", "tar", "xf", build / "onememory-extension.zip"});
  REQUIRE(unpacked.status == 0);
  CHECK(list_directory(box.home()) == list_directory(build / "extension"));
  const json::Document manifest(read_file(box.home() / "manifest.json"));
  CHECK((manifest.root()["manifest_version"].integer() == 3 && !manifest.root()["key"]));
}

}  // namespace om::test

#endif
