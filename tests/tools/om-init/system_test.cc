// om-init and the system: the schedule, and --capture.
#include <algorithm>
#include <csignal>

#include "tests/support/machine.h"
#include "tests/support/test.h"

namespace om::test {
namespace {

const std::vector<std::string> kCapture{"--capture", "--skip", "import"};

// The store's proxy, on a port that is free, which capture.listen then names.
struct RunningProxy {
  explicit RunningProxy(const Machine& machine)
      : process(machine.start({"om-capture", "--listen", "127.0.0.1:0"})) {
    const std::string line = process.read_error_line();
    address = line.substr(line.rfind(' ') + 1);
    machine.write(".onememory/config.json", R"({"capture": {"listen": ")" + address + "\"}}");
  }
  std::string pac() const { return "http://" + address + "/proxy.pac"; }

  Process process;
  std::string address;
};

}  // namespace

TEST_CASE("the schedule follows the settings") {
  const Machine machine;
  machine.write("system/crontab", "MAILTO=me");
  machine.init();
  CHECK(machine.crontab().starts_with("MAILTO=me\n*/5 * * * * "));
  CHECK_THAT(machine.crontab(), has("\n0 12 * * * ") && has("/om-export --backup"));
  CHECK_THAT(std::string(split(machine.crontab(), '\n')[1]), has("/om-export --backup --if-missed"));

  machine.write(".onememory/config.json", R"({"schedule": {"every_minutes": 60, "backup": false}})");
  machine.init();
  CHECK_THAT(machine.crontab(), has("MAILTO=me\n0 * * * * ") && !has("*/5") && !has("om-export"));
}

TEST_CASE("each store has lines of its own in the crontab") {
  const Machine machine;
  machine.init();
  const std::string first = machine.crontab();
  machine.init({"--skip", "import", "--store", "other"});
  CHECK_THAT(machine.crontab(), has(first) && has("--store " + (machine.home() / "other").string()));
  machine.init({"--undo", "--store", "other"});
  CHECK(machine.crontab() == first);
}

TEST_CASE("a crontab that cannot be read is not replaced") {
  const Machine machine;
  machine.stand_in("crontab", "echo 'crontab: permission denied' >&2; exit 1");
  const Result result = machine.run({"om-init", "--yes", "--skip", "import"});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, has("permission denied"));
  CHECK_THAT(machine.calls(), !has("crontab -\n"));

  remove_file(machine.home() / "system/bin/crontab");
  CHECK_THAT(machine.run({"om-init", "--yes", "--skip", "import"}).err, has("no schedule is installed"));
}

TEST_CASE("on Linux capture is trusted and run and routed to and all is undone") {
  const Machine machine;
  machine.write("system/mode", "'manual'\n");
  machine.write("system/autoconfig-url", "'http://example.org/it\\'s.pac'\n");
  const Machine::Files before = machine.files();
  RunningProxy proxy(machine);
  const Result result = machine.run({"om-init", "--yes", "--capture", "--skip", "import"});
  CHECK(result.status == 0);
  CHECK_THAT(result.err, has("GNOME uses another proxy"));
  CHECK_THAT(machine.read(".config/systemd/user/onememory-capture.service"),
             has("/om-capture | /") && has("WantedBy=default.target"));
  CHECK_THAT(machine.calls(), has("-A -t C,,") && has("systemctl --user restart onememory-capture.service"));
  CHECK(machine.read("system/mode") + machine.read("system/autoconfig-url") ==
        "'auto'\n'" + proxy.pac() + "'\n");
  CHECK_THAT(machine.status().root()["capture"].dump(),
             has(R"("running":true)") && has(R"("at_login":true,"routed":true)") && has(R"("trusted":true)"));
  CHECK_THAT(machine.init(kCapture), has("There is nothing to change"));

  proxy.process.signal(SIGTERM);
  proxy.process.finish();
  CHECK_THAT(machine.problems(),
             has("om-capture is not running") && has("$ systemctl --user restart onememory-capture.service"));

  machine.init({"--undo", "--capture"});
  CHECK(machine.read("system/mode") + machine.read("system/autoconfig-url") ==
        "'manual'\n'http://example.org/it\\'s.pac'\n");
  CHECK_THAT(machine.calls(), has("disable --now onememory-capture.service") && has("-D -n OneMemory CA"));
  CHECK((machine.files() == before && !machine.crontab().empty()));
}

TEST_CASE("on macOS launchd runs the jobs and each network service is routed and restored") {
  const Machine machine(Machine::System::kMacOs);
  machine.write("system/Wi-Fi.url", "http://example.org/work.pac");
  machine.write("system/Wi-Fi.on", "Yes");
  const Machine::Files before = machine.files();
  const RunningProxy proxy(machine);
  machine.init(kCapture);
  CHECK_THAT(machine.read("Library/LaunchAgents/onememory.sync.plist"),
             has("<integer>300</integer>") && has("/om-dream"));
  CHECK_THAT(machine.read("Library/LaunchAgents/onememory.backup.plist"), has("StartCalendarInterval"));
  CHECK_THAT(machine.read("Library/LaunchAgents/onememory.capture.plist"), has("KeepAlive"));
  CHECK(machine.status().root()["capture"]["routed_by"].dump() == R"(["Wi-Fi","USB LAN"])");
  CHECK(machine.problems().empty());
  CHECK_THAT(machine.init(kCapture), has("There is nothing to change"));

  machine.write("system/onememory.sync", "");
  CHECK_THAT(machine.problems(), has("launchd has not loaded the schedule"));

  machine.init({"--undo"});
  CHECK(machine.read("system/Wi-Fi.url") + machine.read("system/Wi-Fi.on") ==
        "http://example.org/work.pacYes");
  CHECK(machine.read("system/USB LAN.url") + machine.read("system/USB LAN.on") == " No");
  CHECK((machine.files() == before && machine.read("system/onememory.capture").empty()));
}

TEST_CASE("browsers are not sent to a proxy that they do not trust") {
  const Machine machine;
  const RunningProxy proxy(machine);
  machine.stand_in("certutil", "exit 1");
  const Result result = machine.run({"om-init", "--yes", "--capture", "--skip", "import"});
  CHECK(result.status == 2);
  CHECK_THAT(result.out, has("Left out: The system's proxy setting"));
  CHECK_THAT(machine.calls(), !has("gsettings set") && !has("restart"));
}

TEST_CASE("browsers are not sent to a port that another program has") {
  const Machine other;
  const RunningProxy proxy(other);
  const Machine machine;
  machine.write(".onememory/config.json", other.read(".onememory/config.json"));
  CHECK_THAT(machine.run({"om-init", "--yes", "--capture", "--skip", "import"}).err,
             has("another program listens there"));
  CHECK_THAT(machine.calls(), !has("gsettings set") && !has("certutil"));
}

TEST_CASE("undoing leaves the trust and the proxy setting that are the user's own") {
  const Machine machine;
  const RunningProxy proxy(machine);
  machine.write("system/trusted", "yes");
  CHECK_THAT(machine.init(kCapture), has("In place: trust in the CA"));
  machine.write("system/autoconfig-url", "'http://example.org/new.pac'\n");
  CHECK_THAT(machine.problems(), has("GNOME: the proxy setting does not lead to om-capture"));
  machine.init({"--undo"});
  CHECK(machine.read("system/trusted") + machine.read("system/autoconfig-url") ==
        "yes'http://example.org/new.pac'\n");
}

TEST_CASE("the jobs of a store that has moved are replaced but not those of one that was copied") {
  const Machine machine;
  machine.init();
  const std::string first = machine.crontab();
  std::filesystem::copy(machine.store(), machine.home() / "copy", std::filesystem::copy_options::recursive);
  machine.init({"--skip", "import", "--store", "copy"});
  CHECK_THAT(machine.crontab(), has(first) && has("/copy"));

  std::filesystem::rename(machine.store(), machine.home() / "moved");
  machine.write(".onememory/local/log", "");  // The old jobs have run since.
  machine.init({"--skip", "import", "--store", "moved"});
  CHECK_THAT(machine.crontab(), !has(first.substr(first.rfind('#'))) && has("/moved") && has("/copy"));

  std::filesystem::rename(machine.home() / "moved", machine.home() / "again");
  machine.init({"--undo", "--store", "again"});
  CHECK_THAT(machine.crontab(), !has("/moved") && has("/copy"));
}

TEST_CASE("launchd loses the jobs of a store that has moved") {
  const Machine machine(Machine::System::kMacOs);
  machine.init();
  std::filesystem::rename(machine.store(), machine.home() / "moved");
  machine.init({"--skip", "import", "--store", "moved"});
  const std::vector<std::string> agents = list_directory(machine.home() / "Library/LaunchAgents");
  CHECK(std::ranges::count(agents, "onememory.sync.plist") == 0);
  CHECK(std::ranges::any_of(agents,
                            [](const std::string& name) { return name.starts_with("onememory.sync-"); }));
}

TEST_CASE("a job of the user replaces the schedule only if it stores what is new") {
  const auto stands_in = [](const std::string& script) {
    const Machine machine;
    machine.write("system/crontab", "0 3 * * 0 " + script + "\n");
    return machine.init().find("your own cron job for om-parse") != std::string::npos;
  };
  CHECK_FALSE(stands_in("om-parse export.zip > x.ndjson"));
  CHECK_FALSE(stands_in("om-parse --all export.zip | om-score"));
  CHECK(stands_in("om-parse --source codex 2>>log | /opt/om-score --quiet"));
}

}  // namespace om::test
