// Truncates or corrupts each kind of file in the store.
#include <fmt/core.h>

#include <random>

#include "common/store/files/read_positions.h"
#include "common/store/files/uses.h"
#include "tests/support/machine.h"
#include "tests/system/durable/released_store.h"
#include "tests/system/durable/sampling.h"
#include "tests/system/durable/tree.h"

namespace om::test {
namespace {

using Records = std::set<std::string>;

// Truncation at `at`, or replacement of the byte there.
struct Damage {
  std::size_t at;
  std::optional<char> byte;

  std::string applied_to(std::string text) const {
    return byte ? text.replace(at, 1, 1, *byte) : text.substr(0, at);
  }
  std::string name() const {
    return byte ? fmt::format("byte {} made {:d}", at, *byte) : fmt::format("cut at {}", at);
  }
};

// Damages every byte in a thorough run, and otherwise each newline and a sample of the other bytes.
std::vector<Damage> damages_to(std::string_view text) {
  std::minstd_rand random(chosen_seed());
  std::vector<Damage> damages;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_thorough() && text[at] != '\n' && random() % 40 != 0) continue;
    damages.insert(damages.end(), {{at, {}}, {at, '\0'}, {at, '\xFF'}});
  }
  return damages;
}

// A store with a single file, dated an hour ago so that it is not mistaken for one that is being written.
struct SingleFileStore : Sandbox {
  SingleFileStore(std::string_view start, std::string_view end) {
    const WithReleasedStore<Sandbox> released;
    name = released.file_like(start, end).lexically_relative(released.store());
    whole = read_file(released.store() / name);
  }

  void apply(const Damage& damage) const { make_older(write(store() / name, damage.applied_to(whole)), 1); }
  bool is_reported() const { return contains(problems_in(store()), name); }

  std::string name;
  std::string whole;
};

std::string check_reading_lines(const SingleFileStore& file) {
  for (const Damage& damage : damages_to(file.whole)) {
    file.apply(damage);
    Records read;
    if (!ReadPositions().read_new(file.store(), file.name, ReadPositions::Change::kAppended,
                                  [&](const Line& line) { read.emplace(line.text); })) {
      return "unread: " + damage.name();
    }
    bool leaves_a_part = damage.byte.has_value();
    for (const std::string_view line : split(trim(file.whole), '\n')) {
      const auto begin = static_cast<std::size_t>(line.data() - file.whole.data());
      const std::size_t end = begin + line.size();
      const bool survives = damage.byte ? damage.at < begin || damage.at > end : damage.at >= end;
      if (survives && !read.contains(std::string(line)))
        return "an undamaged record is lost: " + damage.name();
      leaves_a_part |= damage.at > begin && damage.at < end;
    }
    if (leaves_a_part != file.is_reported()) return "wrongly reported: " + damage.name();
  }
  return "";
}

// `survives` checks that the undamaged part can still be read.
std::string check_reading_json(const SingleFileStore& file,
                               const std::function<bool(const Damage&)>& survives) {
  for (const Damage& damage : damages_to(trim(file.whole))) {
    file.apply(damage);
    if (!file.is_reported()) return "not reported: " + damage.name();
    if (!survives(damage)) return "too much is lost: " + damage.name();
  }
  return "";
}

struct Target {
  const char* start;
  const char* end;
  std::size_t max_lost = 0;  // How many records may be lost; see count_lost().
};

// Counts the turns that om-grep no longer lists, and the missing memories that did not come from those turns.
std::size_t count_lost(const std::string& before, const std::string& after) {
  const auto is_gone = [&](const std::string& id) {
    return !contains(after, fmt::format(R"("id":"{}")", id));
  };
  const auto turns = std::ranges::count_if(turns_in(before), is_gone, &Turn::id);
  const auto memories = std::ranges::count_if(memories_in(before), [&](const Memory& memory) {
    return is_gone(memory.id) &&
           (turns == 0 || std::ranges::none_of(memory.evidence, is_gone, &Evidence::turn));
  });
  return static_cast<std::size_t>(turns + memories);
}

std::string check_tools_with_damage(const WithReleasedStore<>& user, const std::vector<Target>& targets) {
  const Texts list{"om-grep", "--all", "--json", "--limit", "0"};
  const std::string before = user.run(list).out;
  const Tree intact = read_tree(user.store());
  std::minstd_rand random(chosen_seed());
  std::string faults;
  for (std::size_t round = 0; round < targets.size() * (is_thorough() ? 8 : 1); ++round) {
    const Target& target = targets[round % targets.size()];
    write_tree(intact, user.store());
    const Path file = user.file_like(target.start, target.end);
    const std::string whole = read_file(file);
    // Truncate only within the last record, because truncating earlier would lose the later records too.
    const Damage damage = random() % 2 == 0 ? Damage{whole.size() - 2 - random() % 12}
                                            : Damage{random() % whole.size(), '\xFF'};
    user.write(file, damage.applied_to(whole));

    const auto fault = [&](std::string_view what) {
      faults += fmt::format("{}, {}: {}\n", file.string(), damage.name(), what);
    };
    const std::string named = contains(target.start, "index") ? file.parent_path() : file;
    if (!contains(problems_in(user.store()), named)) fault("not reported");
    const Result dream = user.run({"om-dream"});
    if (dream.status != 0 && !contains(dream.err, named)) fault(dream.err);
    if (count_lost(before, user.run(list).out) > target.max_lost) fault("too much is lost");
  }
  return faults;
}

}  // namespace

TEST_CASE("an NDJSON file damaged at any byte loses only that record and is reported") {
  const std::string folder = GENERATE("hippocampus/2026-03-02", "journal", "dreamlog", "local/checkpoints");
  CHECK(check_reading_lines(SingleFileStore(folder, ".ndjson")) == "");
}

TEST_CASE("a memory file damaged at any byte is reported") {
  CHECK(check_reading_json(SingleFileStore("cortex/workflow", ".json"), [](const Damage&) { return true; }) ==
        "");
}

TEST_CASE("use counts damaged at any byte lose at most one count and are reported") {
  const SingleFileStore file("amygdala/uses", ".json");
  const std::size_t all = json::Document(file.whole).root()["uses"].size();
  const auto survives = [&](const Damage& damage) {
    const auto closed = static_cast<std::size_t>(std::ranges::count(file.whole.substr(0, damage.at), '}'));
    return load_uses(Store(file.store())).size() >= (damage.byte ? all - 1 : std::min(closed, all));
  };
  REQUIRE(all > 2);
  CHECK(check_reading_json(file, survives) == "");
}

TEST_CASE("the tools keep working with any kind of file damaged") {
  const WithReleasedStore user;
  user.quietly("om-dream; om-export -q; om-export -q --backup; om-capture --ca-path");
  CHECK(check_tools_with_damage(user, {{"hippocampus/2026-03-02", ".ndjson", 1},
                                       {"journal", ".ndjson", 1},
                                       {"cortex/identity", ".json", 1},
                                       {"dreamlog", ".ndjson"},
                                       {"amygdala/uses", ".json"},
                                       {"export/backups", ".tar.gz"},
                                       {"local/index/turns/manifest", ""},
                                       {"local/index/turns/", ""},
                                       {"local/index/claims/", ""},
                                       {"local/index/memories/", ""},
                                       {"local/cortex.roll", ""},
                                       {"local/device.json", ""},
                                       {"local/swept.json", ""},
                                       {"local/checkpoints.ndjson", ""},
                                       {"local/exports", ".json"},
                                       {"local/capture/ca.pem", ""}}) == "");
}

TEST_CASE("a truncated memory file is rewritten") {
  const WithReleasedStore user;
  user.quietly("om-dream");
  const Path file = user.file_like("cortex/workflow");
  const std::string whole = read_file(file);
  user.write(file, whole.substr(0, whole.size() / 2));
  const Result dream = user.run({"om-dream"});
  CHECK(dream.status == 0);
  CHECK_THAT(dream.err, has(file.string() + ": was cut short"));
  CHECK(read_file(file) == whole);
}

TEST_CASE("a turn on the same line as a damaged one is found and can be forgotten alone") {
  const WithReleasedStore user;
  const Path file = user.file_like("hippocampus/2026-03-02");
  std::string text = read_file(file);
  const std::size_t newline = text.rfind('\n', text.find("Bergen"));
  user.write(file, text.replace(newline, 1, "#"));
  CHECK_THAT(user.shell("om-grep --turns Bergen").out, has("Bergen"));
  CHECK(user.shell("om-edit forget --yes b2").status == 0);
  CHECK(!contains(read_file(file), "Bergen"));
  CHECK(read_file(file).starts_with(text.substr(0, newline + 1) + '\n'));
}

TEST_CASE("om-status --verify reports damage and changes nothing") {
  const WithReleasedStore<Machine> machine;
  const Result intact = machine.run({"om-status", "--verify"});
  CHECK(intact.status == 0);
  CHECK_THAT(intact.out, has("no problem"));

  const Path journal = machine.append(machine.file_like("journal"), "{\"private words\n");
  machine.append(".onememory/config.json", ",");
  machine.append(".onememory/amygdala/own.rules", "no rule\n");
  machine.write(".onememory/local/swept.json", "{");
  const Tree before = read_tree(machine.home());
  const Result told = machine.run({"om-status", "--verify"});
  CHECK(told.status == 1);
  CHECK_THAT(told.out,
             has("Problem: ~/.onememory/amygdala/own.rules:2:") && has("Problem: ~/.onememory/config.json") &&
                 has("Note: ~/.onememory/local/swept.json") && has("3 problems") && !has("private"));
  const json::Document report(machine.run({"om-status", "--verify", "--json"}).out);
  const json::Value last = report.root()["problems"][2];
  CHECK(report.root()["ok"].is_false());
  CHECK(last["subject"].str() == "damaged");
  CHECK(last["file"].str() == journal.native());
  CHECK(last["line"].integer() == std::ranges::count(read_file(journal), '\n'));
  CHECK(read_tree(machine.home()) == before);

  machine.write(".onememory/config.json", "");
  CHECK_THAT(machine.run({"om-status", "--verify"}).out, has("config.json: is empty"));
}

}  // namespace om::test
