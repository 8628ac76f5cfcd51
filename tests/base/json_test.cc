#include <cmath>

#include "common/base/json/document.h"
#include "common/base/json/writer.h"
#include "common/base/util/utf8.h"
#include "tests/support/test.h"

namespace om::test {

TEST_CASE("a missing or mistyped JSON value reads as empty") {
  const json::Document document(R"({"a":[1,{"b":"x"}],"n":null,"a2":true})");
  const json::Value root = document.root();
  CHECK(root["a"][1]["b"].str() == "x");
  CHECK(root["a"][0].integer() == 1);
  CHECK(root["a2"].is_true());
  CHECK(root["a"]["b"][7]["c"].str("none") == "none");
  CHECK(root["a"][0].str().empty());
  CHECK_FALSE(root["a"][1].number());
  CHECK(root["n"].exists());
  CHECK_FALSE(root["n"]);
  CHECK(root.items().begin() == root.items().end());
}

TEST_CASE("parsing and writing JSON leaves it unchanged") {
  const std::string text =
      R"({"big":123456789012345678901234567890,"e":1e-400,"f":0.10,"s":"a\u0000\"é","l":[[],{}]})";
  CHECK(json::Document(text).root().dump() == text);
}

TEST_CASE("any ASCII character is written so that it is read back, wherever it stands") {
  for (int code = 0; code < 128; ++code) {
    for (std::size_t at = 0; at <= 40; ++at) {
      const std::string text = std::string(40, 'x').insert(at, 1, static_cast<char>(code));
      REQUIRE(json::Document(json::Writer().value(text).take()).root().str() == text);
    }
  }
}

TEST_CASE("lone surrogates and invalid UTF-8 become U+FFFD") {
  const auto text_of = [](std::string_view text) {
    return std::string(json::Document(text).root().str("?"));
  };
  CHECK(text_of(R"("a\ud83d")") == "a\uFFFD");
  CHECK(text_of(R"("\ude00b")") == "\uFFFDb");
  CHECK(text_of(R"("\ud83d\ud83d\ude00")") == "\uFFFD😀");
  CHECK(text_of(R"("\\ud83d \ude00")") == "\\ud83d \uFFFD");
  CHECK(text_of("\"caf\xE9\"") == "caf\uFFFD");
  CHECK(text_of("\"\xC0\xAF\"") == "\uFFFD\uFFFD");
  CHECK(json::Writer().value("\xFF").take() == "\"\uFFFD\"");
}

TEST_CASE("nesting stops at the limit and the message names it") {
  const auto nested = [](std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  CHECK(json::Document(nested(512)).root().dump() == nested(512));
  CHECK_THAT(json::Document(nested(513)).problem().cause, has("512"));
  CHECK_FALSE(json::Document(nested(1'000'000)).ok());
}

TEST_CASE("a syntax error has a line and a column") {
  const json::Document document("{\n  \"a\": 1,\n}");
  CHECK(document.problem().line == 3);
  CHECK_THAT(document.problem().cause, has("column 1"));
  CHECK_THAT(json::Document(std::string("{}\0{}", 5)).problem().cause, has("NUL"));
  CHECK(json::Document("\xEF\xBB\xBF{}\r").ok());
}

TEST_CASE("JSON that is truncated or damaged at any byte is rejected or yields valid JSON") {
  const std::string text = R"({"a":"é\ud83d\ude00\n","b":[1.5e3,true,null,{"c":-0}]})";
  json::Document document;
  for (std::size_t at = 0; at < text.size(); ++at) {
    CHECK_FALSE(document.parse(text.substr(0, at)).exists());
    for (const char damage : {'\0', '"', '\\', '[', '\xF0'}) {
      std::string damaged = text;
      damaged[at] = damage;
      const std::string written = document.parse(damaged).dump();
      CHECK((is_valid_utf8(written) && json::Document(written).ok()));
    }
  }
}

TEST_CASE("a number that is not finite is written as null") {
  CHECK(json::Writer().begin_array().value(std::nan("")).value(0.8).end_array().take() == "[null,0.8]");
}

}  // namespace om::test
