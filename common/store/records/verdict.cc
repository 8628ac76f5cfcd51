#include "common/store/records/verdict.h"

#include <algorithm>
#include <array>

#include "common/base/util/error.h"

namespace om {
namespace {

constexpr std::array<std::string_view, 3> kJudgeNames{"rules", "local", "llm"};
constexpr std::array<std::string_view, 3> kRulingNames{"keep", "suggest", "drop"};

}  // namespace

std::string_view name_of(Judge judge) { return kJudgeNames.at(static_cast<std::size_t>(judge)); }

Judge parse_judge(std::string_view name) {
  const auto* const found = std::ranges::find(kJudgeNames, name);
  if (found == kJudgeNames.end()) throw Error("unknown judge", "see onememory-store(5)");
  return static_cast<Judge>(found - kJudgeNames.begin());
}

Verdict read_verdict(json::Value object) {
  const auto text = [&](std::string_view name) { return field::text({name, object[name]}); };
  const auto time = field::time({"time", object["time"]});
  const auto* const ruling = std::ranges::find(kRulingNames, object["ruling"].str());
  Evidence about{.turn = text("turn"), .source = text("source"), .quote = text("quote")};
  if (!time || ruling == kRulingNames.end() || about.turn.empty() || about.quote.empty())
    throw Error(R"(a verdict needs "time", "turn", "quote" and "ruling")", "see onememory-store(5)");
  return {parse_judge(text("judge")), text("model"), *time, std::move(about),
          static_cast<Verdict::Ruling>(ruling - kRulingNames.begin())};
}

void write_json(json::Writer& out, const Verdict& verdict) {
  begin_record(out, "verdict");
  out.field("turn", verdict.about.turn).field("source", verdict.about.source);
  out.field("time", format_time(verdict.time)).field("judge", name_of(verdict.judge));
  out.field("model", verdict.model)
      .field("ruling", kRulingNames.at(static_cast<std::size_t>(verdict.ruling)));
  out.field("quote", verdict.about.quote).end_object();
}

}  // namespace om
