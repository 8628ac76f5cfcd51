#include <map>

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

TEST_CASE(
    "each case of the sets for development is met nine times in ten and redacting it again changes nothing") {
  std::map<std::string, int> failures;
  std::string faults;
  for (const SecretCase& each : secret_cases(GENERATE("development", "conversational"))) {
    if (!each.is_met_by(Redactor()) && ++failures[each.form] == 2) faults += each.form + '\n';
    const std::string once = redacted_by(Redactor(), each.text);
    if (redacted_by(Redactor(), once) != once) faults += "unsettled: " + once + '\n';
  }
  CHECK_THAT(faults, !has("\n"));
}

// Stored ids are hashes of what they leave. The number is that of the first release's om-score on these
// cases, so after a change to the set, take it anew with the first rules untouched.
TEST_CASE("the first rules take what they always did") {
  std::string all;
  for (const SecretCase& each : secret_cases("development"))
    all += redacted_by(Redactor(Edition::kFirst), each.text) + '\n';
  CHECK(to_hex(hash(all)) == "32fee33cc2eb0c4d");
}

TEST_CASE("the second edition takes what it always did") {
  std::string all;
  for (const SecretCase& each : secret_cases("development"))
    all += redacted_by(Redactor(Edition::kSecond), each.text) + '\n';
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

TEST_CASE("the reply to private words is not kept and that to a private key word is") {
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

TEST_CASE("a passphrase or a plain password goes from the reply that repeats it") {
  const std::string secret = GENERATE("correct horse battery staple", "sunflower");
  Turn turn{.user = "my passphrase is " + secret, .assistant = "Do not reuse " + secret + " elsewhere."};
  Redactor().redact(turn);
  CHECK(turn.assistant == "Do not reuse [REDACTED] elsewhere.");
}

TEST_CASE("a secret goes from names and numbers and pairs and from the reply that repeats it") {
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

TEST_CASE("texts agree if only their secrets differ") {
  CHECK(agree_but_for_secrets("pw: hunter2, and a key", "pw: [REDACTED], and a key"));
  CHECK(agree_but_for_secrets("a [REDACTED] b c2 d", "a x1 b [REDACTED] d"));
  CHECK(agree_but_for_secrets("cut sh", "cut short"));
  CHECK_FALSE(agree_but_for_secrets("pw: [REDACTED], and a key", "pw: hunter2 or else"));
  CHECK_FALSE(agree_but_for_secrets("one [REDACTED]", "two [REDACTED]"));
}

}  // namespace om::test
