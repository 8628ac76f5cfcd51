// Tests with the real Syncthing. Run them with `make test-sync`.
#include <fmt/core.h>

#include <csignal>
#include <thread>

#include "tests/system/sync/devices.h"

namespace om::test {
namespace {

// True if the routing table has only its headings.
bool has_only_loopback() { return split(trim(read_file("/proc/net/route")), '\n').size() == 1; }

void await(const std::string& what, const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("still waiting for " + what);
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
  }
}

class Peer : public Device {
 public:
  // Syncs on `port`, and serves its REST API on the next port.
  explicit Peer(int port) : port_(port) {
    environment.insert({{"STNOUPGRADE", "1"}, {"STMONITORED", "1"}, {"STHASHING", "standard"}});
    shell("syncthing generate --no-default-folder --skip-port-probing");
    const Path file = stamp_of(home() / ".config/syncthing") ? ".config/syncthing/config.xml"
                                                             : ".local/state/syncthing/config.xml";
    std::string config = read_file(home() / file);
    const auto set = [&](const std::string& name, const std::string& value, std::size_t from = 0) {
      const std::size_t tag = config.find("<" + name + ">", from);
      if (tag == std::string::npos) throw std::runtime_error("Syncthing has no setting " + name);
      const std::size_t start = tag + name.size() + 2;
      config.replace(start, config.find('<', start) - start, value);
    };
    for (const char* name : {"globalAnnounceEnabled", "localAnnounceEnabled", "relaysEnabled", "natEnabled",
                             "crashReportingEnabled", "startBrowser"}) {
      set(name, "false");
    }
    set("autoUpgradeIntervalH", "0");
    set("stunKeepaliveStartS", "0");
    set("urAccepted", "-1");
    set("reconnectionIntervalS", "5");
    set("listenAddress", address());
    set("address", fmt::format("127.0.0.1:{}", port + 1), config.find("<gui "));
    set("apikey", "dummy");
    write(file, config);
  }

  std::string address() const { return fmt::format("tcp://127.0.0.1:{}", port_); }
  std::string id() const {
    return std::string(json::Document(ask("GET", "system/status")).root()["myID"].str());
  }

  void start_syncthing() {
    daemon_.emplace(
        start({"/bin/sh", "-c",
               "exec /usr/bin/env syncthing serve --no-browser --no-restart >syncthing.log 2>&1"}));
    await("Syncthing to start", [this] { return !id().empty(); });
  }

  void stop_syncthing() {
    daemon_->signal(SIGTERM);
    daemon_->finish();
  }

  void share_with(const Peer& other) const {
    quietly(recipe("syncthing-setup.sh", other.id()));
    ask("PATCH", "config/devices/" + other.id(), fmt::format(R"({{"addresses":["{}"]}})", other.address()));
  }

  void scan() const { ask("POST", "db/scan?folder=onememory"); }

  bool is_idle() const {
    const json::Document status(ask("GET", "db/status?folder=onememory"));
    return status.root()["state"].str() == "idle" && status.root()["needTotalItems"].integer() == 0;
  }

  std::string ask(const std::string& method, const std::string& route, const std::string& body = "") const {
    return run({"curl", "-s", "-H", "X-API-Key: dummy", "-X", method, "-d", body,
                fmt::format("http://127.0.0.1:{}/rest/{}", port_ + 1, route)})
        .out;
  }

 private:
  int port_;
  std::optional<Process> daemon_;
};

// Runs Syncthing and dreams on both devices until nothing changes. Returns the conflict copies that were
// seen.
std::size_t settle(const Peer& laptop, const Peer& desktop) {
  std::size_t copies = 0;
  for (bool dreams_changed_files = true; dreams_changed_files;) {
    await("the same files on both", [&] {
      laptop.scan();
      desktop.scan();
      try {
        return laptop.is_idle() && desktop.is_idle() && laptop.truth() == desktop.truth();
      } catch (const std::exception&) {
        return false;  // A file was deleted while it was being read.
      }
    });
    const auto before = laptop.truth();
    for (const auto& [name, text] : before) copies += contains(name, ".sync-conflict-") ? 1 : 0;
    laptop.quietly("om-dream");
    desktop.quietly("om-dream");
    dreams_changed_files = laptop.truth() != before || desktop.truth() != before;
  }
  return copies;
}

}  // namespace

TEST_CASE("two devices end with the same memories by Syncthing and its conflict copies are merged",
          "[.syncthing]") {
  REQUIRE(has_only_loopback());
  Peer laptop(22010);
  Peer desktop(22020);
  History history(laptop, desktop, 1);
  history.live_apart(4);
  for (Peer* peer : {&laptop, &desktop}) peer->start_syncthing();
  laptop.share_with(desktop);
  desktop.share_with(laptop);
  settle(laptop, desktop);

  std::string faults = history.faults();
  std::size_t copies = 0;
  for (int meeting = 0; meeting < 3; ++meeting) {
    for (Peer* peer : {&laptop, &desktop}) peer->stop_syncthing();
    history.live_apart(16);
    for (Peer* peer : {&laptop, &desktop}) peer->start_syncthing();
    copies += settle(laptop, desktop);
    faults += history.faults();
  }
  CHECK(faults == kNoFaults);
  CHECK(copies > 0);
  CHECK(laptop.quietly("find .onememory -name '*.sync-conflict-*'").empty());
  CHECK_THAT(laptop.ask("GET", "db/browse?folder=onememory"),
             has("hippocampus") && !has("local") && !has("cortex") && !has("working-memory"));
}

}  // namespace om::test
