// Redaction of a password that the user types on its own, in answer to the assistant's question.

#include "common/store/redact/redact.h"
#include "tests/support/assistant.h"
#include "tests/support/owner.h"

namespace om::test {
namespace {

std::string after(std::string_view question, std::string answer) {
  Turn turn{.user = std::move(answer)};
  Redactor().redact(turn, asked_in(question));
  return turn.user;
}

}  // namespace

TEST_CASE("an answer is redacted if the question asked for a secret") {
  for (const auto& [question, answer, left] : std::vector<std::array<std::string, 3>>{
           {"What's the database password?", "hunter2", "[REDACTED]"},
           {"I need the sudo password to go on.", "swordfish", "[REDACTED]"},
           {"Please provide the admin password, and I will log in.", "sure, it's marmalade",
            "sure, it's [REDACTED]"},
           {"The key is locked. Enter its passphrase:", "correct horse battery staple", "[REDACTED]"},
           {"Which passphrase did you choose?", "my dog eats purple socks", "[REDACTED]"},
           {"And the wifi password?", "`Kettle2291`\n\nThen retry.", "`[REDACTED]`\n\nThen retry."},
           {"What are the credentials?", "user is bob1984, and use tr0mbone",
            "user is bob1984, and use [REDACTED]"},
           {"Password?", "🔑hunter2", "🔑[REDACTED]"},
           {"Password?", "lightning", "[REDACTED]"},
           {"What is your PIN?", "4821", "[REDACTED]"},
           {"Please send me the verification code.", "482 913", "[REDACTED]"},
           {"Can you paste the API token?", "9f2c41d07be3a6559f2c41d07be3a6559f2c41d0", "[REDACTED]"},
           {"Wie lautet das Passwort?", "Sonnenblume", "[REDACTED]"},
           {"请告诉我数据库的密码？", "lz2024qx", "[REDACTED]"},
           {"The login failed. Was the password changed?", "Autumn2025", "[REDACTED]"}}) {
    CHECK(after(question, answer) == left);
  }
}

TEST_CASE("other answers are not redacted") {
  for (const auto& [question, answer] : std::vector<std::array<std::string, 2>>{
           {"What's the password?", "I don't know"},
           {"What's the password?", "skip"},
           {"What's the password?", "it's in the .env file"},
           {"What's the password?", "~/secrets/db2.txt"},
           {"What's the password?", "DB_PASSWORD"},
           {"Please enter your password in the terminal.", "done, go ahead"},
           {"Which password manager do you use?", "Bitwarden"},
           {"Should I hash the password with bcrypt or argon2?", "argon2"},
           {"Shall I add a password field?", "sounds lovely"},
           {"I fixed the token check. Which commit should I revert?",
            "9f2c41d07be3a6559f2c41d07be3a6559f2c41d0"},
           {"Which host?", "server01"}}) {
    CHECK(after(question, answer) == answer);
  }
}

TEST_CASE("an answer is redacted even if its question was stored by an earlier run") {
  const std::string conversation = GENERATE("", "chat");
  const bool has_times = GENERATE(false, true);
  const bool in_one_run = GENERATE(false, true);
  std::vector<Turn> turns{{.user = "Set up the database.", .assistant = "What is its password?"},
                          {.user = "marmalade", .assistant = "I logged in with marmalade."},
                          {.user = "biscuits", .assistant = "Pardon?"}};
  int days = 9;
  for (Turn& turn : turns) {
    turn.conversation = conversation;
    if (has_times) turn.time = days_ago(days--);
  }
  const Owner owner;
  for (int time = 0; time < 2; ++time) {
    if (in_one_run || (time > 0 && !has_times)) {
      owner.store_turns(turns);
    } else {
      for (const Turn& turn : turns) owner.store_turns({turn});
    }
  }
  CHECK_THAT(owner.files_containing("marmalade"), !has("."));
  CHECK(owner.turn_ids("biscuits").size() == 1);
  CHECK(owner.turn_ids("--limit 0").size() == 3);
}

TEST_CASE("an answer stays redacted when its turn is resent and other chats came in between") {
  const Owner owner;
  const Turn question{
      .id = "1", .conversation = "a", .time = days_ago(3), .user = "Ship it.", .assistant = "Password?"};
  Turn answer{.id = "2", .conversation = "a", .time = days_ago(1), .user = "marmalade"};
  owner.store_turns({question, {.conversation = "b", .time = days_ago(2), .user = "biscuits"}, answer});
  std::filesystem::remove_all(owner.store() / "local/index");
  answer.assistant = "Deployed.";
  owner.store_turns({answer});
  CHECK_THAT(owner.files_containing("marmalade"), !has("."));
  CHECK(owner.turn_ids("Deployed") == Texts{"2"});
  CHECK(owner.turn_ids("biscuits").size() == 1);
}

TEST_CASE("no memory contains a secret however it was added") {
  Owner owner;
  owner.learn({told(2, "I always use Summer2024! for my passwords."),
               told(1, "Remember that my passphrase is amber falcon ridge tunnel.")});
  owner.edit("add 'The wifi password is marmalade.'");
  owner.quietly("om-score --quiet", R"({"kind":"memory","text":"Uses Summer2024! for all passwords."})");
  Assistant assistant(owner);
  assistant.call("remember", R"({"content":"The user's passphrase is amber falcon ridge tunnel."})");
  assistant.call("add_memory", R"({"messages":[{"role":"assistant","content":"What is the password?"},)"
                               R"({"role":"user","content":"marmalade"}]})");
  assistant.leave();
  owner.quietly("om-dream");
  CHECK(owner.memories("--all").size() >= 3);
  for (const char* secret : {"summer2024", "falcon", "marmalade"})
    CHECK_THAT(owner.files_containing(secret), !has("."));
}

}  // namespace om::test
