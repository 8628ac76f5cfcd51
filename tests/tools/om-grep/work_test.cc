// --commands, --file, and the excerpts of a search.
#include "common/base/util/strings.h"
#include "tests/support/assistant.h"
#include "tests/support/user.h"

namespace om::test {
namespace {

Turn work_turn(int days, std::string prompt, std::vector<Command> commands, std::string project = "/p/shop") {
  return {.id = "t" + std::to_string(days),
          .source = "codex",
          .conversation = "c" + std::to_string(days / 10),
          .time = days_ago(days),
          .user = std::move(prompt),
          .project = std::move(project),
          .commands = std::move(commands)};
}

Turn edit_turn(int days, std::string prompt, std::string file, const Path& project) {
  Turn turn = work_turn(days, std::move(prompt), {}, project);
  turn.assistant = "I'll look into it.\n\nChanged it in step " + std::to_string(days) + ".";
  turn.files = {std::move(file)};
  return turn;
}

}  // namespace

TEST_CASE("commands that worked are listed with when and where and how often") {
  const User user;
  user.store_turns(
      {work_turn(29, "get it onto staging", {{"ls deploy"}, {"fly deploy -a stg"}}),
       work_turn(19, "once more", {{"cd /p/shop && fly deploy -a stg 2>&1 | tail"}, {"./old-deploy"}}),
       work_turn(9, "seed the database", {{"cat seed.sql"}}),
       work_turn(8, "yes", {{"make fill", true}, {"make fill"}, {"git commit -m x"}}),
       work_turn(2, "ship", {{"./old-deploy", true}, {"./old-deploy | tail"}})});
  CHECK(user.grep("--commands deploy staging | cut -f 1,3-") ==
        "t19\tworked 2 times\tcodex\tshop\tfly deploy -a stg\n");
  CHECK(user.grep("--commands | cut -f 6") == "make fill\nfly deploy -a stg\ngit commit -m x\n");
  CHECK_THAT(user.grep("--commands --json database"),
             has(R"("run":"make fill","times":1)") && has(R"("request":"seed the database")") && !has("cat"));
  CHECK_THAT(user.grep("--commands cat"), has("cat seed.sql"));
  CHECK_THAT(user.grep("--commands --until 15d deploy"), has("./old-deploy"));
  CHECK(user.grep("--commands --limit 1 | wc -l") == "1\n");
  CHECK(user.run({"om-grep", "--commands", "zeppelin"}).status == 1);
  CHECK(user.run({"om-grep", "--commands", "--source", "cursor"}).status == 1);
  CHECK(user.run({"om-grep", "--commands", "--memories"}).status == 2);
  CHECK_THAT(Assistant(user).call("search_commands", R"({"query":"staging"})"),
             has("<onememory>") && has("fly deploy -a stg\n  Worked 2 times") && has("conversation c1\n"));
}

TEST_CASE("commands found only through the request give way to those that match") {
  const User user;
  user.store_turns(
      {work_turn(29, "deploy to staging", {{"npm test"}, {"npm run build"}, {"./deploy.sh staging"}}),
       work_turn(19, "seed the database", {{"make fill"}, {"git commit -m 'Seed the database'"}})});
  CHECK(user.grep("--commands deploy staging | cut -f 6") == "./deploy.sh staging\n");
  CHECK(user.grep("--commands seed database | cut -f 6").starts_with("make fill\n"));
}

TEST_CASE("a repository without turns is not given the work of others") {
  const User user;
  user.write("fresh/.git/HEAD", "");
  user.store_turns({work_turn(9, "build", {{"make all"}}), edit_turn(8, "add tax", "cart.ts", "/p/shop")});
  for (const std::string search : {"om-grep --commands", "om-grep --file cart.ts"}) {
    CHECK(user.quietly("cd fresh && " + search + "; echo $?") == "1\n");
    CHECK(user.quietly("cd fresh && " + search + " --project shop | cut -f 5") == "shop\n");
    CHECK(user.quietly(search + " | cut -f 5") == "shop\n");
  }
}

TEST_CASE("an excerpt tells a file from a command") {
  const User user;
  user.store_turns({work_turn(9, "go", {{"make zebra"}}), edit_turn(8, "add tax", "src/cart.ts", "/p/shop")});
  CHECK_THAT(user.grep("zebra"), has(" $ make zebra"));
  CHECK_THAT(user.grep("cart"), has(" | edited src/cart.ts") && !has("$"));
}

TEST_CASE("a count that leaves out older runs says so") {
  const User user;
  std::vector<Turn> turns;
  for (int days = 1; days <= 501; ++days) turns.push_back(work_turn(days, "check it", {{"npm test"}}));
  user.store_turns(turns);
  CHECK(user.grep("--commands | cut -f 1,3") == "t1\tworked at least 500 times\n");
  CHECK_THAT(user.grep("--commands --json"), has(R"("times":500,"at_least":true)"));
  CHECK(user.grep("--commands --until 100d | cut -f 3").starts_with("worked 40"));
}

TEST_CASE("a file's history is found by any of its names and from any checkout") {
  const User user;
  const Path shop = user.write("shop/.git/HEAD", "").parent_path().parent_path();
  user.write("shop/src/cart.ts", "");
  user.write("tree/.git", "gitdir: " + (shop / ".git/worktrees/tree").string());
  user.store_turns({work_turn(9, "round the totals", {}, shop), edit_turn(8, "yes", "src/cart.ts", shop),
                    edit_turn(7, "add coupons", user.home() / "tree/src/cart.ts", shop),
                    edit_turn(6, "add tax", ".claude/worktrees/gone/src/cart.ts", shop),
                    edit_turn(5, "mend src/cart.ts", "src/minicart.ts", shop),
                    edit_turn(4, "elsewhere", "src/cart.ts", "/p/blog")});
  for (const std::string& command :
       Texts{"cd shop && om-grep --file src/cart.ts", "cd shop && om-grep --file cart.ts",
             "cd shop/src && om-grep --file ./cart.ts", "cd shop/src && om-grep --file src/cart.ts",
             "cd tree && om-grep --file src/cart.ts", "om-grep --file ~/shop/src/cart.ts",
             "om-grep --project shop --file cart.ts"}) {
    INFO(command);
    CHECK(user.quietly(command + " | cut -f 6") ==
          "add tax => Changed it in step 6.\nadd coupons => Changed it in step 7.\n"
          "round the totals => Changed it in step 8.\n");
  }
  CHECK_THAT(user.grep("--file cart.ts --json --limit 1"),
             has(R"("request":"elsewhere","outcome":"Changed it)"));
  CHECK(user.run({"om-grep", "--file", "art.ts"}).status == 1);
  CHECK(user.run({"om-grep", "--file", ""}).status == 2);
  CHECK_THAT(Assistant(user, mcp_in("shop")).call("get_file_history", R"({"path":"src/cart.ts"})"),
             has("Request: round the totals\n  Outcome: Changed it in step 8.") && !has("elsewhere"));
}

TEST_CASE("recalled work leaves out other projects and profiles and hidden facts") {
  const User user;
  const Path shop = user.write("shop/.git/HEAD", "").parent_path().parent_path();
  Turn private_turn = work_turn(39, "build", {{"make private"}}, shop);
  private_turn.profile = "work";
  Turn telling = edit_turn(19, "I live in Tromsø.", "a.txt", shop);
  telling.commands = {{"make mine"}};
  Turn long_reply = work_turn(1, "where to?", {}, shop);
  long_reply.assistant = std::string(3000, '-') + "\n\nAdded that you live in Tromsø.";
  user.learn({private_turn, work_turn(29, "build", {{"make other"}}, "/p/blog"), telling, long_reply});
  CHECK_THAT(user.quietly("cd shop && om-grep --commands --json"),
             has("Tromsø") && !has("other") && !has("private"));
  user.quietly("om-edit archive " + user.memories().at(0).id);
  CHECK_THAT(user.grep("--commands --json") + user.grep("--file a.txt"), has("make mine") && !has("Tromsø"));
  CHECK_THAT(Assistant(user).call("get_recent_conversations"), has("where to?") && !has("Tromsø"));
  user.write(".onememory/config.json", R"({"exclude_projects":["blog"]})");
  CHECK_THAT(user.grep("--commands"), !has("other"));
}

TEST_CASE("an excerpt shows the match and the outcome") {
  const User user;
  std::string filler;
  for (int n = 0; n < 20; ++n) filler += "The module has three callers in all.\n\n";
  Turn turn = work_turn(1, "the checkout is slow", {});
  turn.assistant = "I'll look into the slow checkout.\n\n" + filler + "Redis answers at once.\n\n" + filler +
                   "```\nvacuum\n```\n\nI added an index, and it now takes 40 ms.\n\nShall I commit?";
  user.store_turns({turn});
  for (const std::string word : {"checkout", "Redis", "vacuum"}) {
    for (const std::string& excerpt :
         {user.grep(word), user.grep("--context " + word),
          Assistant(user).call("search_memory", R"({"query":")" + word + "\"}")}) {
      CHECK_THAT(excerpt, has(word) && has("it now takes 40 ms.") && !has("look into"));
    }
  }
}

}  // namespace om::test
