// Embedding a backlog in the background.
#include <sys/resource.h>

#include <csignal>
#include <thread>

#include "common/store/files/store.h"
#include "tests/support/tiny_model.h"
#include "tests/support/user.h"

namespace om::test {
namespace {

template <typename Test>
bool comes_true(Test test) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!test()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return true;
}

// Until release(), no process can write vectors, so a filler stays at its start.
struct UserWithBacklog : User {
  UserWithBacklog() {
    write_topic_model(home() / "model");
    quietly("om-init --embeddings model");
    hold = Lock::acquire(Store(store()).lock_file("vectors"));
    std::string lines = to_json(Turn{.id = "food", .time = days_ago(9), .user = "Soak the lentils"}) + '\n';
    for (int n = 0; n < 300; ++n)
      lines += to_json(Turn{.id = "talk" + std::to_string(n), .user = "Tune the violin"}) + '\n';
    write("turns", lines);
  }

  void release() { hold.reset(); }
  void import() const {
    // cat would never end if the filler kept one of these descriptors.
    quietly("om-score --quiet turns 2>&1 7>&1 | cat");
    REQUIRE(comes_true([this] { return report().root()["embeddings"]["filling"].is_true(); }));
  }
  json::Document report() const { return json::Document(run({"om-status", "--json"}).out); }
  std::int64_t waiting() const { return report().root()["embeddings"]["waiting"].integer().value(); }
  bool has_filler() const { return !Lock::try_acquire(Store(store()).lock_file("filler")); }

  std::optional<Lock> hold;
};

}  // namespace

TEST_CASE("an import is searchable by words at once and by meaning without a further command") {
  UserWithBacklog user;
  user.import();
  CHECK(user.turn_ids("lentils") == Texts{"food"});
  CHECK_THAT(user.run({"om-status"}).out, has("0% done: 0 of 301 records; 301 waiting and filling in"));
  user.quietly("om-dream --no-model; om-edit forget --yes talk7 >/dev/null 2>&1");
  CHECK(turns_in(user.shell("om-grep --turns --json --limit 0 violin").out).size() == 299);

  user.release();
  REQUIRE(comes_true([&] { return user.waiting() == 0 && !user.has_filler(); }));
  CHECK(user.turn_ids("dinner") == Texts{"food"});
  CHECK_THAT(user.run({"om-status"}).out, has("100% done: 300 of 300 records\n"));
}

TEST_CASE("om-dream in a script returns with the vectors that a filler had begun") {
  for (const char* command : {"om-dream", "om-dream --embed"}) {
    UserWithBacklog user;
    user.import();
    Process dream = user.start({"/bin/sh", "-c", (bin_directory() / command).string()});
    user.release();
    CHECK(dream.finish().status == 0);
    CHECK(user.waiting() == 0);
    CHECK(comes_true([&] { return !user.has_filler(); }));
  }
}

TEST_CASE("one filler runs at a time and at low priority, and a dream replaces one that was killed") {
  UserWithBacklog user;
  user.quietly("ONEMEMORY_EMBEDDINGS_BACKGROUND=false om-score --quiet turns");
  Process filler = user.start({"om-dream", "--embed", "--background"});
  REQUIRE(comes_true([&] { return user.has_filler(); }));
  CHECK(::getpriority(PRIO_PROCESS, static_cast<id_t>(filler.id())) >= 10);
  CHECK(user.run({"om-dream", "--embed", "--background"}).status == 0);

  filler.signal(SIGKILL);
  CHECK(filler.finish().status == 128 + SIGKILL);
  CHECK_THAT(user.run({"om-status"}).out, has("301 waiting for the next dream"));
  user.quietly("om-dream --no-model");
  user.release();
  CHECK(comes_true([&] { return user.waiting() == 0 && !user.has_filler(); }));
}

TEST_CASE("a filler ends with its store, or when embeddings are turned off") {
  UserWithBacklog user;
  user.quietly("ONEMEMORY_EMBEDDINGS_BACKGROUND=false om-score --quiet turns");
  Process filler = user.start({"om-dream", "--embed", "--background"});
  REQUIRE(comes_true([&] { return user.has_filler(); }));
  const Path gone = GENERATE("", "config.json");
  std::filesystem::rename(user.store() / gone, user.home() / "elsewhere");
  CHECK(filler.finish().status == 0);
  CHECK_FALSE(stamp_of(user.store() / gone));
}

}  // namespace om::test
