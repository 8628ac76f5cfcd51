#include "tests/system/sync/devices.h"

#include <fmt/core.h>

namespace om::test {

std::string Device::recipe(const std::string& name, const std::string& argument) {
  return fmt::format("export PATH; sh '{}' {}", (source_directory() / "examples/sync" / name).string(),
                     argument);
}

std::string Device::knowledge() const {
  std::string all;
  if (stamp_of(store() / "cortex")) {
    for (const auto& [name, text] : files("cortex")) all.append(name).append(text);
  }
  std::set<std::string> turns;
  for (const Turn& turn : turns_in(grep("--turns --json --limit 0")))
    turns.insert(turn.id + ": " + turn.user);
  return all + join(turns, "\n");
}

std::map<std::string, std::string> Device::truth() const {
  std::map<std::string, std::string> all;
  for (const char* folder : {"hippocampus", "journal", "amygdala", "dreamlog"}) {
    if (stamp_of(store() / folder)) all.merge(files(folder));
  }
  // Syncthing keeps an unfinished download for a day.
  std::erase_if(all, [](const auto& file) { return contains(file.first, "/.syncthing."); });
  return all;
}

void History::live_apart(int steps) {
  for (const Device* device : devices_) capture(*device);
  for (int step = 0; step < steps; ++step) {
    const Device& device = *devices_[below(2)];
    const std::size_t choice = below(10);
    if (choice < 2) {
      capture(device);
    } else if (choice == 2) {
      const std::string text = fmt::format("Keeps the spare key number {} in the shed.", ++serial_);
      added_.insert(memories_in(device.edit("add --json '" + text + "'")).at(0).id);
    } else if (choice == 3) {
      device.quietly("om-dream; om-grep --context lives; om-dream");
    } else if (choice == 4) {
      const Texts ids = device.turn_ids("--limit 0");
      if (!ids.empty()) forget(device, ids[below(ids.size())]);
    } else if (const std::vector<Memory> known = device.memories("--all"); !known.empty()) {
      const Memory& memory = known[below(known.size())];
      choice < 7 ? forget(device, memory.id) : change(device, memory);
    }
  }
}

// Uses few days and subjects, so that both devices write the same files and contradict each other.
void History::capture(const Device& device) {
  constexpr auto kFacts = std::to_array<const char*>(
      {"I live in Lisbon.", "I live in Tallinn.", "I moved to Osaka.", "I am vegetarian.",
       "I prefer tabs to spaces.", "I prefer spaces to tabs.", "I work as a nurse.", "I work as a pilot.",
       "I use Redis.", "I no longer use Redis.", "My dog is called Biscuit.", "I am allergic to peanuts."});
  std::vector<Turn> turns;
  for (int count = 0; count < 3; ++count) {
    const std::string id = fmt::format("turn-{:04}", ++serial_);
    said_[id] = fmt::format("zq{}xw", serial_);  // The index also stores words reversed.
    turns.push_back({.id = id,
                     .time = days_ago(1 + static_cast<int>(below(4))) + std::chrono::minutes(serial_),
                     .user = kFacts[below(kFacts.size())],
                     .assistant = "Noted, " + said_[id]});
  }
  below(4) == 0 ? device.store_turns(turns) : device.learn(turns);
}

void History::change(const Device& device, const Memory& memory) {
  const std::array<std::string, 5> commands{
      "pin", "archive", "restore", "set --category learning",
      fmt::format("set {} 'Has wording number {}.'", memory.id, ++serial_)};
  const std::size_t choice = below(commands.size() + 2);
  if (choice < commands.size()) {
    device.edit(contains(commands[choice], memory.id) ? commands[choice]
                                                      : commands[choice] + " " + memory.id);
  } else if (choice == commands.size()) {
    remove_file(device.file_of(memory));
  } else {
    std::string text = read_file(device.file_of(memory));
    device.write(device.file_of(memory), text.insert(text.find(R"("text": ")") + 9, "Truly: "));
  }
}

void History::forget(const Device& device, const std::string& id) {
  json::Document record;
  const std::string plan = device.edit("forget --yes --json " + id);
  for (const std::string_view line : split(plan, '\n')) {
    if (record.parse(line)["action"].str() == "forget") forgotten_.emplace(record.root()["id"].str());
  }
}

std::string History::faults() const {
  std::string faults;
  if (const std::string one = devices_[0]->knowledge(), other = devices_[1]->knowledge(); one != other)
    faults += fmt::format("the devices differ:\n{}\n-----\n{}\n", one, other);
  for (const Device* device : devices_) {
    const Texts turns = device->turn_ids("--limit 0");
    const auto files = device->files();
    for (const auto& [id, word] : said_) {
      const bool is_kept = !forgotten_.contains(id);
      if (const auto count = std::ranges::count(turns, id); count != (is_kept ? 1 : 0))
        faults += fmt::format("{} is found {} times\n", id, count);
      for (const auto& [name, text] : files) {
        if (!is_kept && !name.starts_with(".git/") && contains(text, word))
          faults += fmt::format("{} is forgotten, and still in {}\n", id, name);
      }
    }
    const std::vector<Memory> memories = device->memories("--all");
    for (const std::string& id : added_) {
      if ((std::ranges::count(memories, id, &Memory::id) == 0) != forgotten_.contains(id))
        faults += id + " is lost, or is back\n";
    }
  }
  return faults;
}

}  // namespace om::test
