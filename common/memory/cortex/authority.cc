#include "common/memory/cortex/authority.h"

#include <algorithm>
#include <set>

#include "common/base/text/terms.h"
#include "common/base/text/unicode.h"
#include "common/base/text/words.h"
#include "common/base/util/strings.h"
#include "common/store/records/future_dates.h"

namespace om::memory {
namespace {

// Folds the text, and removes quotation marks, Markdown bold markers and invisible characters.
std::string plain_text(std::string_view text) {
  std::string plain = fold(text);
  for (const auto& [odd, usual] : {std::pair<std::string_view, std::string_view>{"’", "'"},
                                   {"“", ""},
                                   {"”", ""},
                                   {"\"", ""},
                                   {"**", ""},
                                   {"\n", "; "},
                                   {"\u200B", ""},
                                   {"\u200C", ""},
                                   {"\u200D", ""},
                                   {"\u2060", ""},
                                   {"\uFEFF", ""}}) {
    for (std::size_t at = 0; (at = plain.find(odd, at)) != std::string::npos;)
      plain.replace(at, odd.size(), usual);
  }
  return squeeze(plain);
}

// The rules start a gotcha with "Error: " if they took it from a reply. A language model's gotcha does not
// record which side it quotes, so it is assumed to quote the reply.
bool is_from_a_reply(const extract::Claim& claim) {
  const Memory& memory = claim.memory;
  return memory.category == Category::kGotcha && !extract::is_quotation(memory) &&
         (memory.by == Author::kModel ||
          (memory.by == Author::kRules && extract::statement_of(memory).starts_with("Error: ")));
}

bool came_through_mcp(const extract::Claim& claim) {
  return claim.origin != extract::Claim::Origin::kJournal &&
         claim.memory.evidence.front().source == kAssistantSource;
}

}  // namespace

bool is_by_assistant(const extract::Claim& claim) {
  return is_by_assistant(claim.memory) || came_through_mcp(claim) || is_from_a_reply(claim);
}

bool is_saved_by_assistant(const extract::Claim& claim) {
  return claim.memory.by == Author::kAssistant || came_through_mcp(claim);
}

bool is_said_after(const extract::Claim& claim, Time time) {
  return claim.is_from_turn() && !is_by_assistant(claim) && claim.time > time &&
         claim.time <= latest_valid_time();
}

bool undoes(const extract::Claim& claim, const Edit& archiving) {
  return claim.is_added_again_after(archiving) ||
         (archiving.by == Author::kAssistant && is_said_after(claim, archiving.time));
}

void mark_voice(Memory& memory, const extract::Claim& lead) {
  std::erase_if(memory.extra, [](const ExtraField& field) { return field.name == kVoiceField; });
  if (memory.by < Author::kAssistant && is_by_assistant(lead))
    memory.extra.push_back({std::string(kVoiceField), R"("assistant")"});
}

bool is_instruction(std::string_view text, const extract::Rulebook& rules) {
  const std::string plain = plain_text(text);
  return rules["standing-order"].matches(plain) || rules["order"].matches(plain);
}

std::vector<std::string> instruction_terms(std::string_view text, const extract::Rulebook& rules) {
  std::set<std::string> terms;
  Stemmer stemmer;
  const std::string plain = plain_text(text);
  bool is_denied = false;
  std::size_t read = 0;
  for_each_word(plain, [&](const Word& word) {
    const std::string_view gap = std::string_view(plain).substr(read, std::max(read, word.begin) - read);
    if (contains(gap, " ") && gap.find_first_of(",;:.") == 0) is_denied = false;
    read = word.end;
    if (rules.list("denying").contains(word.text)) {
      is_denied = true;
    } else if (word.kind != Word::Kind::kWhole && !is_stop_word(word.text)) {
      const std::string term(stemmer.term(word.text));
      const extract::WordList& filler = rules.list("order-filler");
      if (!filler.contains(word.text) && !filler.contains(term)) terms.insert(is_denied ? '-' + term : term);
    }
  });
  return {terms.begin(), terms.end()};
}

bool confirms(std::string_view words, std::string_view instruction, const extract::Rulebook& rules) {
  const std::vector<std::string> said = instruction_terms(words, rules);
  const std::vector<std::string> asked = instruction_terms(instruction, rules);
  return !asked.empty() && std::ranges::includes(said, asked) && 3 * asked.size() >= 2 * said.size() &&
         !trim(words).ends_with('?') &&
         (rules["for-good"].matches(words) || !rules["for-good"].matches(instruction));
}

bool is_kept(std::span<const Edit> edits) {
  bool kept = false;
  for (const Edit& edit : edits) {
    if (edit.by == Author::kAssistant && edit.text) kept = false;
    if (edit.by == Author::kUser && (edit.status == Status::kActive || edit.pinned == true)) kept = true;
  }
  return kept;
}

bool is_unconfirmed_instruction(const Memory& memory, std::span<const extract::Claim* const> own,
                                std::span<const Edit> edits, const extract::Rulebook& rules) {
  if (!is_by_assistant(memory) || memory.pinned || is_kept(edits)) return false;
  const std::string_view text = extract::statement_of(memory);
  const auto is_a_fix = [&](const extract::Claim* claim) {
    return is_from_a_reply(*claim) && !came_through_mcp(*claim) && claim->memory.text == memory.text;
  };
  // A fix is phrased as an instruction, but it applies to one error and was seen to work. It needs
  // confirmation only if it also gives a standing instruction.
  if (std::ranges::any_of(own, is_a_fix)) return rules["standing-order"].matches(plain_text(text));

  Time ended_at = Time::min();
  for (const Ending& ending : memory.ended) {
    if (ending.time < own.back()->time) ended_at = ending.time;
  }
  const auto is_confirmation = [&](const Evidence& said) {
    return said.time > ended_at && said.source != kAssistantSource && confirms(said.quote, text, rules);
  };
  return is_instruction(text, rules) && std::ranges::none_of(own, [&](const extract::Claim* claim) {
           return !is_from_a_reply(*claim) && std::ranges::any_of(claim->memory.evidence, is_confirmation);
         });
}

}  // namespace om::memory
