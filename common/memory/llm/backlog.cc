#include "common/memory/llm/backlog.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "common/base/text/frame.h"
#include "common/base/util/own_call.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/extract/claims/extract.h"
#include "common/extract/claims/prose.h"
#include "common/extract/claims/solutions.h"
#include "common/extract/claims/speech.h"
#include "common/memory/cortex/judgement.h"
#include "common/memory/llm/prompt.h"
#include "common/search/index/excluded_records.h"
#include "common/search/query/filter.h"

namespace om::llm {
namespace {

using index::Doc;

constexpr std::size_t kReplyTokensPerTurn = 128;
constexpr std::size_t kReplyEndBytes = 250;
// When an excerpt is too long, notes are dropped once its text is shorter than this.
constexpr std::size_t kLeastWordsBytes = 600;
// The most turns that are examined to fill one request.
constexpr std::size_t kMostLookedAt = 400;

std::string ends_of(std::string_view text) {
  if (text.size() <= 2 * kReplyEndBytes) return std::string(text);
  const std::size_t tail = clip(text, text.size() - kReplyEndBytes).size();
  return std::string(clip(text, kReplyEndBytes)).append(extract::kOmitted).append(text.substr(tail));
}

bool have_same_scope(const Turn& a, const Turn& b) {
  return a.profile == b.profile && a.project == b.project && a.repo == b.repo;
}

}  // namespace

std::vector<bool> skipped_turns(const index::Table& turns, const JudgeLog& judge_log, const Config& config) {
  std::vector<bool> closed(turns.size());
  for (const Doc doc : turns.hidden_in_order()) closed[doc] = true;
  for (const std::uint64_t key : judge_log.read()) {
    for (const Doc doc : turns.find(key)) closed[doc] = true;
  }
  const search::Excluded excluded(Exclusions(Config(config.file())), turns);
  for (Doc doc = 0; doc < turns.size(); ++doc) closed[doc] = closed[doc] || excluded.has_turn(doc);
  return closed;
}

bool says_nothing_about_user(const Turn& turn, const index::TurnIndex& turns,
                             const extract::Rulebook& rules) {
  if (is_own_prompt(turn.user) || extract::opens_role_play(turn, rules)) return true;
  if (turn.conversation.empty()) return false;
  const std::vector<Doc> docs = turns.conversation(turn.conversation);
  return turns.tombstones().opened_role_play(turn) ||
         (!docs.empty() && extract::opens_role_play(turns.load(docs.front()), rules));
}

std::vector<std::uint64_t> turns_with_notes(memory::ClaimIndex& claims) {
  std::vector<std::uint64_t> keys;
  for (const std::string& id : claims.all_ids()) {
    claims.release();
    for (const extract::Claim* claim : claims.about(id)) {
      if (!claim->is_from_turn()) continue;
      keys.push_back(
          identity_key(claim->memory.evidence.front().source, claim->memory.evidence.front().turn));
    }
  }
  return keys;
}

std::vector<Pending> pending_turns(const index::TurnIndex& turns, const JudgeLog& judge_log,
                                   const Settings& settings, const Config& config,
                                   std::span<const std::uint64_t> noted) {
  const index::Table& table = turns.table();
  std::vector<bool> is_out = skipped_turns(table, judge_log, config);
  for (const std::string& source : search::facet_values(table, index::Facet::kSource)) {
    if (settings.reads_everything()) break;
    for (const Doc doc : table.visible_with(facet_term(index::Facet::kSource, source)))
      is_out[doc] = is_out[doc] || !settings.reads_source(source) || !settings.reads(turns.load(doc));
  }
  std::vector<bool> has_notes(table.size());
  for (const std::uint64_t key : noted) {
    for (const Doc doc : table.find(key)) has_notes[doc] = true;
  }
  std::unordered_map<Doc, JudgeLog::Failures> failed;
  for (const auto& [key, failures] : judge_log.failed()) {
    for (const Doc doc : table.find(key)) failed[doc] = failures;
  }

  // Sort by fewest failures, then highest salience, then newest.
  std::vector<std::tuple<int, int, Time::duration, Doc>> ranks;
  const long least = std::lround(100 * settings.min_salience);
  for (Doc doc = 0; doc < table.size(); ++doc) {
    if (is_out[doc] || (table.stats(doc).merit < least && !has_notes[doc])) continue;
    ranks.emplace_back(failed.contains(doc) ? failed[doc].count : 0,
                       -table.stats(doc).merit - (has_notes[doc] ? 100 : 0),
                       -table.time(doc).time_since_epoch(), doc);
  }
  std::ranges::sort(ranks);
  std::vector<Pending> pending;
  pending.reserve(ranks.size());
  for (const auto& [count, merit, time, doc] : ranks)
    pending.push_back({doc, count > 0 ? failed[doc] : JudgeLog::Failures()});
  return pending;
}

Chunker::Chunker(const Store& store, const Config& config, const Settings& settings)
    : rules_(extract::Rulebook::of(store)),
      redactor_(config),
      room_(room_for_turns(settings)),
      most_turns_(settings.reply_tokens() / kReplyTokensPerTurn) {}

Excerpt Chunker::excerpt_of(Turn turn, const index::TurnIndex& turns, memory::ClaimIndex& claims) const {
  // The Ingester did this already, but patterns may have been added since, and synced lines bypass it.
  for (std::string* text : {&turn.user, &turn.assistant}) {
    strip_frames(*text);
    redactor_.redact(*text);
  }
  Excerpt excerpt{std::move(turn)};
  const Turn& said = excerpt.turn;
  // A prompt from a script can only yield facts about a project.
  if ((said.unattended && said.project.empty()) || says_nothing_about_user(said, turns, rules_))
    return excerpt;
  for (const extract::Sentence& sentence : extract::prose_sentences(said, rules_))
    excerpt.words += sentence.text + ' ';
  excerpt.words = squeeze(excerpt.words);
  excerpt.notes = memory::lower_judges_memories(Judge::kLanguageModel, said, claims);
  for (Memory& note : excerpt.notes) redactor_.redact(note.text);
  // Only gotchas need the reply, and sending every reply would double the cost.
  if (extract::has_fixed_a_command(said))
    excerpt.reply = ends_of(squeeze(extract::without_blocks(said.assistant)));
  while (tokens_of(excerpt) > room_) {
    if (excerpt.reply.empty() && excerpt.words.size() < kLeastWordsBytes && !excerpt.notes.empty())
      excerpt.notes.pop_back();
    std::string& part = excerpt.reply.empty() ? excerpt.words : excerpt.reply;
    part.resize(clip(part, part.size() * 3 / 4).size());
  }
  return excerpt;
}

Chunk Chunker::next(const index::TurnIndex& turns, memory::ClaimIndex& claims,
                    std::span<const Pending> pending, std::size_t most_turns) const {
  Chunk chunk;
  std::uint64_t tokens = 0;
  for (const auto& [doc, failures] : pending.first(std::min(pending.size(), kMostLookedAt))) {
    const bool is_first = chunk.excerpts.empty();
    if (!is_first && (failures.count > 0 || chunk.excerpts.size() >= most_turns)) break;
    Turn turn = turns.load(doc);
    if (!is_first && !have_same_scope(turn, chunk.excerpts.front().turn)) continue;
    Excerpt excerpt = excerpt_of(std::move(turn), turns, claims);
    if (excerpt.words.empty()) {
      chunk.empty_turns.push_back(std::move(excerpt.turn));
    } else {
      tokens += tokens_of(excerpt);
      if (tokens > room_) break;
      chunk.excerpts.push_back(std::move(excerpt));
    }
    chunk.docs.push_back(doc);
  }
  std::ranges::stable_sort(chunk.excerpts, {}, [](const Excerpt& excerpt) { return excerpt.turn.time; });
  return chunk;
}

}  // namespace om::llm
