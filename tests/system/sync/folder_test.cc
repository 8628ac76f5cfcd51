// The store's support for syncing, tested without a sync tool.
#include "tests/system/sync/devices.h"

namespace om::test {

TEST_CASE("a store creates its ignore files and keeps the user's own lines in them") {
  const Device device;
  device.write(".onememory/.gitignore", "notes.txt\r\n!/export/\r\n/local/");
  device.store_turns({told(1, "I live in Lisbon.")});
  const std::string ignored = read_file(device.store() / ".gitignore");
  CHECK(ignored.starts_with("notes.txt\r\n!/export/\r\n/local/\n"));
  CHECK_THAT(ignored, has("\n/cortex\n") && !has("\n/export\n") && !has("\n/local\n"));
  CHECK_THAT(read_file(device.store() / ".gitattributes"), has("\n*.ndjson merge=union\n"));

  // Simulates a store that has no ignore file yet.
  remove_file(device.store() / ".stignore");
  device.quietly("om-dream");
  CHECK_THAT(read_file(device.store() / ".stignore"), has("\n/local\n"));
  CHECK(read_file(device.store() / ".gitignore") == ignored);

  const Device proxy;
  proxy.quietly("om-capture --ca-path");
  CHECK_THAT(read_file(proxy.store() / ".gitignore"), has("\n/local\n"));
}

TEST_CASE("a folder that is copied whole works on the other machine and can be joined again") {
  const Device laptop;
  const Device desktop;
  laptop.learn({told(3, "I live in Lisbon."), told(2, "I am vegetarian.")});
  laptop.edit("pin " + laptop.memory("vegetarian").id);
  desktop.quietly("cp -R '" + laptop.store().string() + "' .onememory && chmod -R go+rX .onememory");
  CHECK(desktop.knowledge() == laptop.knowledge());

  desktop.learn({{.id = "there", .time = days_ago(2), .user = "I moved to Osaka."}});
  CHECK(desktop.files("hippocampus").size() == 3);
  CHECK(desktop.quietly("find .onememory -perm -004 ! -name '.*' -o -name .onememory -perm -004").empty());
  laptop.learn({{.id = "here", .time = days_ago(2), .user = "I work as a nurse."}});
  laptop.edit("forget --yes turn-3");

  desktop.quietly(Device::recipe("join.sh", laptop.store().string()));
  laptop.quietly(Device::recipe("join.sh", desktop.store().string()));
  CHECK(desktop.knowledge() == laptop.knowledge());
  CHECK(laptop.turn_ids("--limit 0").size() == 3);
  CHECK(desktop.memory("vegetarian").pinned);
  CHECK(desktop.files_containing("lisbon").empty());
}

TEST_CASE("a conflict copy is merged by its device and a sync tool's unfinished file is never rewritten") {
  const Device device;
  device.learn({told(1, "I live in Lisbon.")});
  const auto [name, line] = *device.files("hippocampus").begin();
  const Path own = device.store() / name;
  const std::string more =
      to_json(Turn{.id = "more", .source = "pipe", .time = days_ago(1), .user = "I am vegetarian."}) + '\n';
  const std::string mark = ".sync-conflict-20260221-073721-ABCDEFG.ndjson";
  device.write(own.parent_path() / (own.stem().string() + mark), line + more);
  const Path foreign = device.write(own.parent_path() / ("0123456789ab" + mark), line);
  const Path unfinished =
      device.write(own.parent_path() / ".syncthing.0123456789ab.ndjson.tmp", R"({"user":"I am a pilot."})");

  device.edit("forget --yes " + memories_in(device.edit("add --json 'Likes tea.'")).at(0).id);
  CHECK(read_file(own) == line + more);
  CHECK(device.files("hippocampus").size() == 3);
  CHECK((stamp_of(foreign) && stamp_of(unfinished)));
  CHECK(device.memory_texts() == Texts{"Is vegetarian.", "Lives in Lisbon."});

  device.write(unfinished, line + more);
  device.edit("forget --yes more");
  CHECK_FALSE(stamp_of(unfinished));
}

}  // namespace om::test
