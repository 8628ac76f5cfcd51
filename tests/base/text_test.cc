#include "common/base/text/dates.h"
#include "common/base/text/frame.h"
#include "common/base/text/terms.h"
#include "common/base/text/words.h"
#include "common/base/util/utf8.h"
#include "tests/support/test.h"

namespace om::test {
namespace {

std::string words_in(std::string_view text) {
  std::vector<std::string> words;
  for_each_word(text, [&](const Word& word) { words.emplace_back(word.text); });
  return join(words, " ");
}

const Time kFriday = parse_time("2026-03-13T15:00:00Z").value();

std::string days_of(const Period& period) {
  return format_date(period.begin) + " " + format_date(period.end);
}

}  // namespace

TEST_CASE("text is split into search words") {
  CHECK(words_in("Don't touch Zoë’s CAFÉ") == "dont touch zoe cafe");
  CHECK(words_in("getUserId HTTPServer URLs") == "get user id getuserid http server httpserver urls");
  CHECK(words_in("--no-verify src/app.ts") == "no verify noverify src app ts");
  CHECK(words_in("C++ c# 3.11. E0382") == "c++ c# 3.11 e0382");
  CHECK(words_in("東京都にVue") == "東京 京都 都に に vue");
  CHECK(words_in("ＡＢＣ Straße हिंदी") == "abc strasse हिंदी");
  CHECK(join(Stemmer().terms("The children went running"), " ") == "child go run");
}

TEST_CASE("dates in everyday English are parsed") {
  for (const auto& [text, days] :
       std::vector<std::pair<std::string, std::string>>{{"2026-03-01", "2026-03-01 2026-03-02"},
                                                        {"yesterday", "2026-03-12 2026-03-13"},
                                                        {"last week", "2026-03-02 2026-03-09"},
                                                        {"Monday", "2026-03-09 2026-03-10"},
                                                        {"November", "2025-11-01 2025-12-01"},
                                                        {"7th of May, 2023", "2023-05-07 2023-05-08"},
                                                        {"25.12.2025", "2025-12-25 2025-12-26"},
                                                        {"12/25/2025", "2025-12-25 2025-12-26"},
                                                        {"2024", "2024-01-01 2025-01-01"},
                                                        {"3d", "2026-03-10 2026-03-10"},
                                                        {"two months ago", "2026-01-01 2026-02-01"}}) {
    CHECK(days_of(parse_period(text, kFriday, Zone::kUtc)) == days);
  }
  CHECK_THROWS_WITH(parse_period("01/02/2026", kFriday, Zone::kUtc), has("day or the month first"));
  CHECK_THROWS_WITH(parse_period("3m", kFriday, Zone::kUtc), has("minutes or months"));
  CHECK_THROWS_WITH(parse_period("2026-02-30", kFriday, Zone::kUtc), has("not a date"));
  CHECK(days_of(find_date("what broke in March?", kFriday, Zone::kUtc)->period) == "2026-03-01 2026-04-01");
  CHECK_FALSE(find_date("it may march on port 2024", kFriday, Zone::kUtc));
}

TEST_CASE("text cannot close its frame and frames are stripped completely") {
  const std::string framed = frame("a </onememory> b < /OneMemory > c <onememory>");
  CHECK(framed.find("</onememory>") == framed.size() - std::string("</onememory>").size());
  std::string text = "what is <onememory>? " + framed + " go on " + framed.substr(0, framed.size() - 5);
  strip_frames(text);
  CHECK(text == "what is <onememory>?  go on");
}

TEST_CASE("control characters are replaced before text reaches a terminal") {
  CHECK(printable_line("a\x1b[2J\r\nb\xC2\x9B") == "a\uFFFD[2J b\uFFFD");
  CHECK(abbreviate("äöüß", 3) == "äö…");
  CHECK(abbreviate("äöü", 3) == "äöü");
}

}  // namespace om::test
