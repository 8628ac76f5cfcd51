#include <map>

#include <fmt/format.h>

#include "common/base/util/hash.h"
#include "tests/support/secret_set.h"
#include "tests/support/test.h"

namespace om::test {
namespace {

std::string redacted_by(const Redactor& redactor, std::string text) {
  redactor.redact(text);
  return text;
}

}  // namespace

TEST_CASE("the rules miss only the known cases of the development sets") {
  std::map<std::string, int> failures;
  for (const char* set : {"development", "conversational"}) {
    for (const SecretCase& each : secret_cases(set)) {
      if (!each.passes_with(Redactor())) ++failures[each.form];
    }
  }
  std::string misses;
  for (const auto& [form, count] : failures) misses += fmt::format("{} of 10: {}\n", count, form);
  CHECK(misses == read_file(source_directory() / "tests/store/secret-sets/known-misses"));
}

TEST_CASE("redacting twice gives the same text as redacting once") {
  std::string unstable;
  for (const SecretCase& each : secret_cases(GENERATE("development", "conversational"))) {
    const std::string once = redacted_by(Redactor(), each.text);
    if (redacted_by(Redactor(), once) != once) unstable += once + '\n';
  }
  CHECK(unstable == "");
}

// Stored ids are hashes of the output of these two rule sets, so it must never change. If development.txt is
// edited, recompute both hashes without touching the rules.
TEST_CASE("the output of mask_for_id has not changed") {
  std::string all;
  for (const SecretCase& each : secret_cases("development")) all += mask_for_id(each.text) + '\n';
  CHECK(to_hex(hash(all)) == "32fee33cc2eb0c4d");
}

TEST_CASE("the output of the frozen rules has not changed") {
  std::string all;
  for (const SecretCase& each : secret_cases("development"))
    all += redacted_by(Redactor(RuleSet::kFrozen), each.text) + '\n';
  CHECK(to_hex(hash(all)) == "491b798c837aeda8");
}

TEST_CASE("a random word is a secret in a text and an id in a field") {
  const std::string word = "Zk3Qm9Xw2Lp7Rt5Vb8Nc1Hd4Jf6Gs0Ya";
  Turn turn{.user = "hello",
            .model = word,
            .origin = word,
            .files = {word},
            .extra = {{"parent", '"' + word + '"'}}};
  const Turn given = turn;
  Redactor().redact(turn);
  CHECK(turn == given);
  turn.user = word;
  Redactor().redact(turn);
  CHECK(turn.user == kRedacted);
}

TEST_CASE("the reply to a private span is removed unless the span is only a password") {
  Turn turn{.user = "<private>I am pregnant</private> what can I eat?",
            .assistant = "While expecting, avoid raw fish.",
            .commands = {{.run = "grep trimester notes"}},
            .files = {"baby.md"}};
  Redactor().redact(turn);
  CHECK(turn == Turn{.user = "[REDACTED] what can I eat?", .assistant = "[REDACTED]"});

  turn = {.user = "deploy with <private>Heron4q7zx9w</private>", .assistant = "Deployed with Heron4q7zx9w."};
  Redactor().redact(turn);
  CHECK(turn.assistant == "Deployed with [REDACTED].");
}

TEST_CASE("a passphrase or plain password is redacted where the reply repeats it") {
  const std::string secret = GENERATE("correct horse battery staple", "sunflower");
  Turn turn{.user = "my passphrase is " + secret, .assistant = "Do not reuse " + secret + " elsewhere."};
  Redactor().redact(turn);
  CHECK(turn.assistant == "Do not reuse [REDACTED] elsewhere.");
}

TEST_CASE("secrets are redacted in names and numbers and name-value pairs and the reply") {
  const std::string key = "ghp_" + std::string("Zk3Qm9Xw2Lp7Rt5Vb8Nc1Hd4Jf6Gs0Ya3Ue9");
  Turn turn =
      turns_in(R"({"user":"my password is Blue-Heron-42","assistant":"I put Blue-Heron-42 in .env",)"
               R"("conversation":"KEY","aliases":["a:KEY","b:KEY"],"KEY":1,"pin":73914,"tokens":12345,)"
               R"("env":[{"name":"DB_PASSWORD","value":"tulipfield"}],"argv":["--token","tulipfield"],)"
               R"("password":{"value":"tulipfield"},"tags":["token","economics"]})")
          .at(0);
  for (std::string* name : {&turn.conversation, &turn.aliases[0], &turn.aliases[1], &turn.extra[0].name})
    name->replace(name->find("KEY"), 3, key);
  CHECK(Redactor().redact(turn));
  CHECK_THAT(to_json(turn), !has("Heron") && !has("Zk3Q") && !has("73914") && !has("tulipfield"));
  CHECK_THAT(to_json(turn), has("I put [REDACTED] in .env") && has("12345") && has("economics"));
  CHECK(turn.aliases[0] != turn.aliases[1]);
}

TEST_CASE("texts compare equal if only their secrets differ") {
  CHECK(equal_ignoring_secrets("pw: hunter2, and a key", "pw: [REDACTED], and a key"));
  CHECK(equal_ignoring_secrets("a [REDACTED] b c2 d", "a x1 b [REDACTED] d"));
  CHECK(equal_ignoring_secrets("cut sh", "cut short"));
  CHECK_FALSE(equal_ignoring_secrets("pw: [REDACTED], and a key", "pw: hunter2 or else"));
  CHECK_FALSE(equal_ignoring_secrets("one [REDACTED]", "two [REDACTED]"));
}

}  // namespace om::test
