#include <fmt/core.h>

#include "common/base/os/lock.h"
#include "tests/system/sync/devices.h"

namespace om::test {
namespace {

// Two devices whose git would convert line endings, and whose umask makes files readable by all.
struct GitPair {
  GitPair() {
    server.quietly("git init --quiet --bare --initial-branch=main .");
    for (const Device* device : {&laptop, &desktop}) {
      device->write(".gitconfig", "[core]\nautocrlf = true\n[user]\nname = A\nemail = a@example.org\n");
    }
  }

  std::string setup() const { return Device::recipe("git-setup.sh", server.home().string()); }

  void connect() const {
    for (const Device* device : {&laptop, &desktop}) device->quietly(setup());
    sync(laptop);
  }

  static void sync(const Device& device) { device.quietly(Device::recipe("git-sync.sh")); }

  // Syncs with plain git commands, without the script. Fails on a conflict.
  static void sync_by_hand(const Device& device) {
    device.quietly(
        "umask 022; om-dream && cd .onememory && git add -A && git commit -q --allow-empty -m x && "
        "git pull -q --no-rebase --no-edit origin main && git push -q origin main && om-dream");
  }

  void meet(void (*exchange)(const Device&) = sync) const {
    for (const Device* device : {&laptop, &desktop, &laptop}) exchange(*device);
  }

  std::string every_name_pushed() const { return server.quietly("git log --name-only --format= main"); }

  Sandbox server;
  Device laptop;
  Device desktop;
};

std::string faults_by_git(unsigned seed, int meetings, int steps) {
  const GitPair pair;
  History history(pair.laptop, pair.desktop, seed);
  history.live_apart(0);
  pair.connect();
  std::string faults;
  for (int meeting = 0; meeting < meetings && faults.empty(); ++meeting) {
    history.live_apart(steps);
    pair.meet(meeting % 2 == 0 ? GitPair::sync_by_hand : GitPair::sync);
    faults = history.faults();
  }
  return faults.empty() ? "" : fmt::format("seed {}: {}", seed, faults);
}

// Whether a writer could have appended while git merged. `path` is the PATH that the script runs with.
bool merges_without_lock(const GitPair& pair, const std::string& path) {
  pair.desktop.edit("add 'Likes " + std::to_string(path.size()) + " teas.'");
  GitPair::sync(pair.desktop);
  const Path hook =
      pair.laptop.write(".onememory/.git/hooks/post-merge",
                        "#!/bin/sh\necho merged >&2; until [ -f ../go ]; do /bin/sleep 0.01; done\n");
  std::filesystem::permissions(hook, std::filesystem::perms::owner_all);
  remove_file(pair.laptop.home() / "go");
  Process script = pair.laptop.start(
      {"/bin/sh", "-c",
       fmt::format("export PATH={}:{}; {}", bin_directory().string(), path, Device::recipe("git-sync.sh"))});
  const bool is_open =
      script.read_error_line() != "merged" || Lock::try_acquire(pair.laptop.store() / "local/locks/write");
  pair.laptop.write("go", "");
  return script.finish().status != 0 || is_open;
}

}  // namespace

TEST_CASE("two devices that capture and edit and forget separately converge through git") {
  CHECK(faults_by_git(1, 2, 7) == kNoFaults);
}

TEST_CASE("long histories converge through git", "[.long]") {
  const unsigned seeds = parse_integer<unsigned>(environment("OM_SEEDS").value_or("8")).value();
  std::string faults;
  for (unsigned seed = 1; seed <= seeds; ++seed) faults += faults_by_git(seed, 4, 16);
  CHECK(faults == kNoFaults);
}

TEST_CASE("forgetting all of a file that its device is adding to is no conflict for plain git") {
  const GitPair pair;
  pair.laptop.learn({told(1, "I live in Lisbon.")});
  pair.connect();
  pair.desktop.edit("forget --yes turn-1");
  pair.laptop.learn({{.id = "later", .time = days_ago(1), .user = "I am vegetarian."}});
  pair.meet(GitPair::sync_by_hand);

  CHECK(pair.desktop.turn_ids("--limit 0") == Texts{"later"});
  CHECK(pair.laptop.knowledge() == pair.desktop.knowledge());
  CHECK(pair.laptop.files_containing("lisbon").empty());
  CHECK_THAT(pair.every_name_pushed(), has("hippocampus/") && has(".gitattributes") && !has("local/") &&
                                           !has("cortex/") && !has("working-memory/"));
  CHECK(pair.desktop.quietly("cd .onememory; find . -name '*.ndjson' -perm -004").empty());
  CHECK(pair.desktop.shell("grep -rl \"$(printf '\\r')\" .onememory/hippocampus .onememory/journal")
            .out.empty());
}

TEST_CASE("the script resolves conflicting configs and a deleted file and a damaged one") {
  const GitPair pair;
  pair.laptop.write(".onememory/config.json", R"({"context_budget": 500})");
  pair.laptop.store_turns({told(1, "I live in Lisbon."), told(2, "I use Redis."), told(3, "I am a nurse.")});
  pair.connect();
  const auto file_of_day = [&](int days) {
    const Path folder = Path(".onememory/hippocampus") / format_date(days_ago(days));
    return (folder / list_directory(pair.laptop.home() / folder).at(0)).string();
  };
  // As the first release's forget did.
  pair.desktop.quietly(fmt::format("git -C .onememory rm -q ~/{}", file_of_day(1)));
  pair.desktop.append(file_of_day(2), std::string(3, '\0') + "\n");
  remove_file(pair.desktop.home() / file_of_day(3));
  pair.desktop.write(".onememory/config.json", R"({"context_budget": 600})");
  CHECK(pair.desktop.shell(Device::recipe("git-sync.sh")).status == 0);

  pair.laptop.write(".onememory/config.json", R"({"context_budget": 700})");
  pair.laptop.store_turns({{.id = "one", .time = days_ago(1), .user = "Hello"},
                           {.id = "two", .time = days_ago(2), .user = "Bye"}});
  const Result result = pair.laptop.shell(Device::recipe("git-sync.sh"));
  CHECK(result.status == 0);
  CHECK_THAT(result.err, has("both machines changed config.json"));
  CHECK_THAT(read_file(pair.laptop.store() / "config.json"), has("700") && !has("600"));
  CHECK_THAT(read_file(pair.laptop.store() / "config.conflict.json"), has("600"));
  CHECK(pair.laptop.turn_ids("--limit 0").size() == 5);
  CHECK(pair.laptop.quietly("git -C .onememory status --porcelain").empty());
}

TEST_CASE("the script blocks writers while git merges and refuses a repository that holds local files") {
  const GitPair pair;
  pair.connect();
  CHECK_FALSE(merges_without_lock(pair, "/usr/bin:/bin"));
  // As on macOS.
  pair.laptop.quietly(
      "mkdir bare; for each in git sh perl dirname basename mkdir; do ln -s \"$(command -v $each)\" bare; "
      "done");
  CHECK_FALSE(merges_without_lock(pair, (pair.laptop.home() / "bare").string()));

  pair.desktop.quietly("git -C .onememory add --force local/device.json");
  const Result refusal = pair.desktop.shell(Device::recipe("git-sync.sh"));
  CHECK(refusal.status == 2);
  CHECK_THAT(refusal.err, has("local/ or cortex/ is in the repository"));
  CHECK_THAT(pair.every_name_pushed(), !has("local/"));
}

}  // namespace om::test
