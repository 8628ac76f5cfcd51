// Every secret here is made up. Tokens are assembled at run time, so that secret scanners do not flag this
// file.
#include "common/store/redact/redact.h"

#include "tests/support/test.h"

namespace om::test {
namespace {

std::string redacted(std::string text) {
  static const Redactor redactor;
  redactor.redact(text);
  return text;
}

}  // namespace

TEST_CASE("providers' tokens are redacted in any context") {
  const std::string tail = "Zk3Qm9Xw2Lp7Rt5Vb8Nc1Hd4Jf6Gs0Ya3Ue9";
  for (const std::string& token :
       {"sk-" + tail, "sk-ant-api03-" + tail, "ghp_" + tail, "github_pat_" + tail, "glpat-" + tail,
        "AIza" + tail, "xoxb-12-" + tail, "hf_" + tail, "npm_" + tail, "sk_live_" + tail,
        "AKIA" + std::string("Q7ZK3M9XW2LP7RT5"),
        std::string("eyJhbGciOiJub25lIn0.").append(tail).append(".").append(tail)}) {
    CHECK(redacted("use " + token + ", please") == "use [REDACTED], please");
    CHECK(redacted("密钥是" + token + "。") == "密钥是[REDACTED]。");
  }
}

TEST_CASE("a secret is found at every offset of a text") {
  constexpr std::size_t kPadding = 400;
  for (std::size_t at = 0; at <= kPadding; ++at) {
    const auto around = [at](std::string_view line) {
      return std::string(at, '\n').append(line).append(kPadding - at, '\n');
    };
    REQUIRE(redacted(around("DB_PASSWORD=swordfish")) == around("DB_PASSWORD=[REDACTED]"));
  }
}

TEST_CASE("a secret is redacted and the text around it is kept") {
  for (const auto& [before, secret, after] : std::vector<std::array<std::string, 3>>{
           {"postgres://app:", "p@ss:w0rd", "@db.example.org/shop"},
           {"export DB_PASSWORD=", "swordfish", " && make"},
           {"AWS_SECRET_ACCESS_KEY=", "wJq7/K7MDeNG+bPxRfiCY2", "\n"},
           {"aws_secret_access_key = ", "/Jq7/K7MDeNG+bPxRfiCY2wJq7K7MDeNGbPxRfi", "\n"},
           {R"({"client_secret": ")", "tulip", R"(", "id": 3})"},
           {"const apiKey: string = '", "0a1b2c3d4e5f", "';"},
           {"password: ", "hunter2", ""},
           {"curl -H 'Authorization: Bearer ", "c2VjcmV0LXZhbHVl", "' localhost"},
           {"Cookie: ", "sid=31d4d96e407aad42; theme=dark", "\nHost: x"},
           {"mysql -u root -p", "letmein", " shop"},
           {"curl -u bob:", "letmein", " localhost"},
           {"deploy --token ", "f00dfeed42", " --now"},
           {"CREATE USER bob WITH PASSWORD '", "letmein", "';"},
           {"my password is ", "Tr0ub4dor&3", "."},
           {"the password for the staging box is \"", "correct horse", "\""},
           {"mein Passwort ist ", "Geheim99", ""},
           {"https://example.org/v1?key=", "Zk3Qm9Xw2Lp7Rt5Vb8", "&alt=sse"},
           {"card ", "4242 4242 4242 4242", " exp 04/29"},
           {"a ", "<private>my\ndiagnosis</private>", " b"},
           {"key:\n",
            "-----BEGIN RSA PRIVATE "
            "KEY-----\nMIIEowIBAAKCAQEAx4fm\nab+/c=\n-----END RSA PRIVATE KEY-----",
            "\nthanks"},
           {"",
            "-----BEGIN PRIVATE "
            "KEY-----\nMIIEowIBAAKCAQEAx4fm",
            "\nwhy is it refused?"}}) {
    const std::string wanted = std::string(before).append("[REDACTED]").append(after);
    CHECK(redacted(std::string(before).append(secret).append(after)) == wanted);
    CHECK(redacted(wanted) == wanted);
  }
}

TEST_CASE("hashes and ordinary code and prose are not redacted") {
  for (const char* text :
       {"commit 9f2c41d07be3a6559f2c41d07be3a6559f2c41d0", "id 36420371-e30e-400e-81c6-a06fdc705ba1",
        "token = lexer.next();", "max_tokens=4096", "password: string;",
        "login(user=user, password=password)", "api_key = os.environ[\"API_KEY\"]", "API_KEY=$OPENAI_API_KEY",
        "token: ${{ secrets.GITHUB_TOKEN }}", "the password is wrong, and the api key is missing",
        "the password is base64-encoded", "if (token == other) return;",
        "pip install sk-learn-pipeline-helpers-extra", "http://localhost:3000/users/@me",
        "order 4242424242424243 at 1766664000000", "PWD=/home/user/shop",
        "mkdir -p build && ssh -p 2222 host"}) {
    CHECK(redacted(text) == text);
  }
}

TEST_CASE("secrets are redacted in every field of a turn") {
  Turn turn =
      turns_in(R"({"user":"PASSWORD=s3cr3t1","assistant":"PASSWORD=s3cr3t1","origin":"https://a:s3cr3t1@h/",)"
               R"("commands":[{"run":"mysql -ps3cr3t1","env":{"api_key":"s3cr3t1"}}],)"
               R"("meta":[{"note":"TOKEN=s3cr3t1","n":1.50}],"password":"s3cr3t1"})")
          .at(0);
  Redactor().redact(turn);
  CHECK_THAT(to_json(turn), !has("s3cr3t1"));
  CHECK_THAT(to_json(turn), has(R"("meta":[{"note":"TOKEN=[REDACTED]","n":1.50}])"));
}

TEST_CASE("a pattern with separate accents also matches the letters as they are typed") {
  const Sandbox box;
  std::string text = "Ask Ren\u00e9e or Rene\u0301e, not Renee.";
  Redactor(Config(box.write("a.json", R"({"redact":{"patterns":["Rene\u0301e"]}})"))).redact(text);
  CHECK(text == "Ask [REDACTED] or [REDACTED], not Renee.");
}

TEST_CASE("the user's own patterns are redacted and a bad one is refused") {
  const Sandbox box;
  std::string text = "badge ACME-12345 works";
  Redactor(Config(box.write("a.json", R"({"redact":{"patterns":["ACME-\\d+"]}})"))).redact(text);
  CHECK(text == "badge [REDACTED] works");
  CHECK_THROWS_WITH(Redactor(Config(box.write("b.json", R"({"redact":{"patterns":["a","("]}})"))),
                    has("entry 2"));
}

}  // namespace om::test
