#include <map>

#include "common/base/hash.h"
#include "tests/privacy/secret_set.h"
#include "tests/support/test.h"

namespace om::test {
namespace {

std::string redacted_by(const Redactor& redactor, std::string text) {
  redactor.redact(text);
  return text;
}

}  // namespace

TEST_CASE(
    "each case of the development set is met nine times in ten and redacting it again changes nothing") {
  std::map<std::string, int> failures;
  std::string faults;
  for (const SecretCase& each : secret_cases("development")) {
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
