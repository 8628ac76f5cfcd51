// Each kind of file in the store, cut or damaged.
#include <fmt/core.h>

#include <random>

#include "common/store/files/progress.h"
#include "common/store/files/uses.h"
#include "tests/support/machine.h"
#include "tests/system/durable/effort.h"
#include "tests/system/durable/released_store.h"
#include "tests/system/durable/tree.h"

namespace om::test {
namespace {

using Records = std::set<std::string>;

// A cut, or a byte in the place of another.
struct Harm {
  std::size_t at;
  std::optional<char> byte;

  std::string done_to(std::string text) const {
    return byte ? text.replace(at, 1, 1, *byte) : text.substr(0, at);
  }
  std::string name() const {
    return byte ? fmt::format("byte {} made {:d}", at, *byte) : fmt::format("cut at {}", at);
  }
};

// At every byte, or at the ends of lines and a sample of the rest.
std::vector<Harm> harms_to(std::string_view text) {
  std::minstd_rand chance(chosen_seed());
  std::vector<Harm> harms;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_thorough() && text[at] != '\n' && chance() % 40 != 0) continue;
    harms.insert(harms.end(), {{at, {}}, {at, '\0'}, {at, '\xFF'}});
  }
  return harms;
}

// The file alone in a store, and not new enough to be taken for one that is being written.
struct LoneFile : Sandbox {
  LoneFile(std::string_view start, std::string_view end) {
    const WithReleasedStore<Sandbox> released;
    name = released.file_like(start, end).lexically_relative(released.store());
    whole = read_file(released.store() / name);
  }

  void suffer(const Harm& harm) const { make_older(write(store() / name, harm.done_to(whole)), 1); }
  bool is_reported() const { return contains(flaws_in(store()), name); }

  std::string name;
  std::string whole;
};

std::string faults_in_reading_lines(const LoneFile& file) {
  for (const Harm& harm : harms_to(file.whole)) {
    file.suffer(harm);
    Records read;
    if (!Progress().read_new(file.store(), file.name, Progress::Change::kAppended,
                             [&](const Line& line) { read.emplace(line.text); })) {
      return "unread: " + harm.name();
    }
    bool leaves_a_part = harm.byte.has_value();
    for (const std::string_view line : split(trim(file.whole), '\n')) {
      const auto begin = static_cast<std::size_t>(line.data() - file.whole.data());
      const std::size_t end = begin + line.size();
      const bool is_spared = harm.byte ? harm.at < begin || harm.at > end : harm.at >= end;
      if (is_spared && !read.contains(std::string(line))) return "a sound record is lost: " + harm.name();
      leaves_a_part |= harm.at > begin && harm.at < end;
    }
    if (leaves_a_part != file.is_reported()) return "wrongly reported: " + harm.name();
  }
  return "";
}

// `is_spared` tells whether what the harm has not touched can still be read.
std::string faults_in_reading_json(const LoneFile& file, const std::function<bool(const Harm&)>& is_spared) {
  for (const Harm& harm : harms_to(trim(file.whole))) {
    file.suffer(harm);
    if (!file.is_reported()) return "not reported: " + harm.name();
    if (!is_spared(harm)) return "too much is lost: " + harm.name();
  }
  return "";
}

struct Victim {
  const char* start;
  const char* end;
  std::size_t may_cost = 0;  // Turns, and memories that rest on none of those.
};

// Of what om-grep listed, how much it no longer does.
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

std::string faults_in_working_on(const WithReleasedStore<>& user, const std::vector<Victim>& victims) {
  const Texts list{"om-grep", "--all", "--json", "--limit", "0"};
  const std::string before = user.run(list).out;
  const Tree sound = read_tree(user.store());
  std::minstd_rand chance(chosen_seed());
  std::string faults;
  for (std::size_t round = 0; round < victims.size() * (is_thorough() ? 8 : 1); ++round) {
    const Victim& victim = victims[round % victims.size()];
    plant(sound, user.store());
    const Path file = user.file_like(victim.start, victim.end);
    const std::string whole = read_file(file);
    // A cut goes into the last record, since any after it would be gone in their own right.
    const Harm harm =
        chance() % 2 == 0 ? Harm{whole.size() - 2 - chance() % 12} : Harm{chance() % whole.size(), '\xFF'};
    user.write(file, harm.done_to(whole));

    const auto fault = [&](std::string_view what) {
      faults += fmt::format("{}, {}: {}\n", file.string(), harm.name(), what);
    };
    const std::string named = contains(victim.start, "index") ? file.parent_path() : file;
    if (!contains(flaws_in(user.store()), named)) fault("not reported");
    const Result dream = user.run({"om-dream"});
    if (dream.status != 0 && !contains(dream.err, named)) fault(dream.err);
    if (count_lost(before, user.run(list).out) > victim.may_cost) fault("too much is lost");
  }
  return faults;
}

}  // namespace

TEST_CASE("a file of lines that is cut or damaged at any byte costs that record and is reported") {
  const std::string folder = GENERATE("hippocampus/2026-03-02", "journal", "dreamlog", "local/checkpoints");
  CHECK(faults_in_reading_lines(LoneFile(folder, ".ndjson")) == "");
}

TEST_CASE("the file of a memory that is cut or damaged at any byte is reported") {
  CHECK(faults_in_reading_json(LoneFile("cortex/workflow", ".json"), [](const Harm&) { return true; }) == "");
}

TEST_CASE("use counts that are cut or damaged at any byte cost one count and are reported") {
  const LoneFile file("amygdala/uses", ".json");
  const std::size_t all = json::Document(file.whole).root()["uses"].size();
  const auto is_spared = [&](const Harm& harm) {
    const auto closed = static_cast<std::size_t>(std::ranges::count(file.whole.substr(0, harm.at), '}'));
    return load_uses(Store(file.store())).size() >= (harm.byte ? all - 1 : std::min(closed, all));
  };
  REQUIRE(all > 2);
  CHECK(faults_in_reading_json(file, is_spared) == "");
}

TEST_CASE("the tools work on with any kind of file damaged") {
  const WithReleasedStore user;
  user.quietly("om-dream; om-export -q; om-export -q --backup; om-capture --ca-path");
  CHECK(faults_in_working_on(user, {{"hippocampus/2026-03-02", ".ndjson", 1},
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

TEST_CASE("a memory whose file is cut short is written anew") {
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

TEST_CASE("a turn that a damaged one has run into is found and can be forgotten alone") {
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

TEST_CASE("om-status --verify names what is damaged and changes nothing") {
  const WithReleasedStore<Machine> machine;
  const Result sound = machine.run({"om-status", "--verify"});
  CHECK(sound.status == 0);
  CHECK_THAT(sound.out, has("no problem"));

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
