#include "common/memory/dream/reflection.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "common/base/text/error_lines.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/extract/claims/corrections.h"
#include "common/extract/claims/speech.h"
#include "common/memory/dream/open_work.h"
#include "common/memory/dream/similar_pairs.h"
#include "common/search/query/briefing.h"
#include "common/search/query/hidden_facts.h"
#include "common/search/query/search.h"
#include "common/search/work/command_line.h"

namespace om::memory {
namespace {

constexpr std::size_t kMostTurns = 5000;
constexpr std::size_t kMostOfAType = 8;
constexpr std::size_t kMostOpenItems = 12;
constexpr std::size_t kMostErrorActions = 3;
constexpr std::size_t kMostErrorsOfPrompt = 3;
constexpr std::size_t kMostEvidence = 3;
constexpr std::size_t kLongestQuote = 140;

Evidence evidence_from(const Turn& turn, std::string_view quote) {
  return {turn.id, turn.source, turn.time,
          abbreviate(squeeze(clip(quote, 8 * kLongestQuote)), kLongestQuote)};
}

// Counts the turns and conversations in which each subject comes up. Turns arrive newest first, and must
// outlive the tally.
class Tally {
 public:
  struct Mention {
    const Turn* turn;
    std::string subject;
    std::string quote;
  };

  void add(const std::string& key, std::string_view subject, const Turn& turn, std::string_view quote) {
    std::vector<Mention>& mentions = rows_[key];
    if (mentions.empty() || mentions.back().turn != &turn)
      mentions.push_back({&turn, std::string(subject), std::string(clip(quote, 2 * kLongestQuote))});
  }

  // Returns the subjects with at least so many turns and conversations, without their text. A subject is left
  // out if one of its latest mentions reveals a hidden fact.
  std::vector<Insight> commonest(std::string_view type, std::size_t turns, std::size_t conversations,
                                 search::HiddenFacts& hidden) const {
    std::vector<std::pair<std::size_t, const std::vector<Mention>*>> frequent;
    for (const auto& [key, mentions] : rows_) {
      if (mentions.size() < turns) continue;
      std::set<std::string> threads;
      for (const Mention& mention : mentions) threads.insert(thread_of(*mention.turn));
      if (threads.size() >= conversations) frequent.emplace_back(threads.size(), &mentions);
    }
    std::ranges::stable_sort(frequent, std::greater(),
                             [](const auto& row) { return std::pair(row.first, row.second->size()); });
    std::vector<Insight> insights;
    for (const auto& [threads, mentions] : frequent) {
      const auto latest = std::span(*mentions).first(std::min(mentions->size(), kMostEvidence));
      const auto reveals = [&](const Mention& each) { return hidden.revealed_by(*each.turn, each.quote); };
      if (std::ranges::any_of(latest, reveals)) continue;
      Insight& insight =
          insights.emplace_back(Insight{type, latest.front().subject, "", mentions->size(), threads});
      for (const Mention& each : latest) insight.evidence.push_back(evidence_from(*each.turn, each.quote));
      if (insights.size() == kMostOfAType) break;
    }
    return insights;
  }

 private:
  std::map<std::string, std::vector<Mention>> rows_;
};

std::string how_often(const Insight& insight) {
  return counted(insight.turns, "turn") + " of " + counted(insight.conversations, "conversation");
}

class Reflector {
 public:
  Reflector(const search::SearchContext& context, const extract::Rulebook& rules)
      : context_(context), rules_(rules), hidden_(context) {}

  std::vector<Insight> reflect_on(const std::vector<Turn>& turns) {
    for (const Turn& turn : turns) read(turn);
    report_open_items(turns);
    report_errors();
    report_corrections();
    std::ranges::move(actions_, std::back_inserter(insights_));
    return std::move(insights_);
  }

 private:
  void read(const Turn& turn) {
    const extract::Speech speech = extract::own_words(turn, rules_);
    for (const extract::Correction& correction : extract::corrections_in(turn, rules_))
      corrections_.add(correction.gist, correction.request, turn, correction.sentence);
    for (const Command& command : turn.commands) {
      if (command.error.empty() ||
          search::read_command_line(command.run, "").kind == search::CommandKind::kLook)
        continue;
      if (const std::string signature = error_signature(command.error); !signature.empty())
        errors_.add(signature, command.error, turn, command.error);
    }
    for (const StatedError& error : errors_in(turn.user, kMostErrorsOfPrompt))
      errors_.add(error.signature, error.line, turn, error.line);
    for (const std::string& sentence : speech.sentences) {
      const auto error = rules_["error"].first(sentence);
      if (!error) continue;
      const std::string name =
          error->rule->result.empty() ? std::string(trim(error->groups[0])) : error->result();
      error_names_.add(to_lower(name), name, turn, sentence);
    }
  }

  // Adds an insight, and the action that it calls for unless that is empty.
  void report(Insight insight, std::string action) {
    insights_.push_back(insight);
    if (action.empty()) return;
    insight.type = "next_action";
    insight.text = std::move(action);
    actions_.push_back(std::move(insight));
  }

  void report_open_items(const std::vector<Turn>& turns) {
    for (const auto& [turn, how, quote, error] : open_items(turns, rules_)) {
      if (insights_.size() == kMostOpenItems) break;
      const Evidence evidence = evidence_from(*turn, quote);
      const std::string item =
          evidence.quote + (error.empty() ? "" : " (" + search::one_line(error, kLongestQuote) + ")");
      if (hidden_.revealed_by(*turn, item)) continue;
      const std::string where =
          turn->project.empty() ? "" : fmt::format(" in {}", search::project_name(turn->project));
      const std::string text = fmt::format("On {}{} a conversation ended {}: {}",
                                           format_day(*turn->time, Zone::kLocal), where, how, item);
      report({"open_thread", evidence.quote, text, 1, 1, {evidence}}, "Pick up: " + item);
    }
  }

  // An error that the user only names, such as "the CORS error", counts unless a message with that name does.
  void report_errors() {
    std::vector<Insight> errors;
    for (Insight& error : errors_.commonest("error", 2, 2, hidden_)) {
      // Messages that always come together are one problem.
      const auto has_same_turns = [&](const Insight& other) {
        return std::ranges::equal(error.evidence, other.evidence, {}, &Evidence::turn, &Evidence::turn);
      };
      if (std::ranges::none_of(errors, has_same_turns)) errors.push_back(std::move(error));
    }
    const std::size_t messages = errors.size();
    for (Insight& named : error_names_.commonest("error", 2, 2, hidden_)) {
      const auto has_name = [&](const Insight& error) {
        return contains(to_lower(error.subject), to_lower(named.subject));
      };
      if (errors.size() < kMostOfAType && std::ranges::none_of(errors, has_name))
        errors.push_back(std::move(named));
    }
    for (std::size_t count = 0; Insight & error : errors) {
      error.subject = search::one_line(error.subject, kLongestQuote);
      error.text = fmt::format("{} came up in {}", error.subject, how_often(error));
      if (count >= messages) error.text += fmt::format(": “{}”", error.evidence.front().quote);
      const std::string action =
          fmt::format("Find the root cause of {}, met {}", error.subject, counted(error.turns, "time"));
      report(std::move(error), count++ < kMostErrorActions ? action : "");
    }
  }

  void report_corrections() {
    for (Insight& correction : corrections_.commonest("correction", 2, 2, hidden_)) {
      const std::string words = correction.evidence.front().quote;
      correction.text = fmt::format("Corrected in {}: “{}”", how_often(correction), words);
      std::string action = fmt::format("Make “{}” a standing rule; it was asked for {}", words,
                                       counted(correction.turns, "time"));
      if (const auto rule = memory_made_from(correction.evidence)) {
        if (rule->status != Status::kActive && rule->status != Status::kSuggested) continue;
        correction.memories = {rule->id};
        action += ". The user can keep it with om-edit review";
        if (rule->status == Status::kActive) action.clear();
      }
      report(std::move(correction), std::move(action));
    }
  }

  std::optional<Memory> memory_made_from(const std::vector<Evidence>& evidence) const {
    std::set<std::uint64_t> terms;
    for (const Evidence& each : evidence) {
      for (const std::string& term : subject_terms(each.quote)) terms.insert(hash(term));
    }
    for (const auto& [doc, overlap] : context_.memories.overlapping({terms.begin(), terms.end()})) {
      auto memory = context_.memories.load(doc);  // One that has only faded still counts.
      if (memory && std::ranges::find_first_of(memory->evidence, evidence, extract::share_words) !=
                        memory->evidence.end())
        return memory;
    }
    return std::nullopt;
  }

  const search::SearchContext& context_;
  const extract::Rulebook& rules_;
  search::HiddenFacts hidden_;
  Tally errors_, error_names_, corrections_;
  std::vector<Insight> insights_;
  std::vector<Insight> actions_;
};

}  // namespace

std::vector<Insight> reflect(const search::SearchContext& context, search::Filter filter,
                             const extract::Rulebook& rules) {
  filter.memories = false;
  std::vector<Turn> turns;
  search::Search({.filter = std::move(filter), .limit = kMostTurns})
      .run(context, [&](search::Hit&& hit, const search::Query&) {
        Turn& turn = std::get<Turn>(hit.record);
        turn.assistant = std::string(clip(turn.assistant, 4 * kKiB));
        if (!turn.unattended) turns.push_back(std::move(turn));
      });
  return Reflector(context, rules).reflect_on(turns);
}

std::vector<Insight> uncertain_pairs(const search::SearchContext& context, const search::Filter& filter,
                                     const extract::Rulebook& rules) {
  constexpr index::Doc kMostMemories = 2000;
  const index::Doc all = context.memories.table().size();
  std::vector<Pair> pairs = similar_pairs(context, all - std::min(all, kMostMemories), rules);
  std::ranges::stable_sort(pairs, std::greater(), &Pair::cosine);
  std::vector<Insight> insights;
  for (const auto& [type, opposed] : {std::pair("conflict", true), std::pair("twin", false)}) {
    const std::size_t before = insights.size();
    for (const Pair& pair : pairs) {
      if (pair.opposed != opposed || !pair.is_worth_showing() || pair.newer.profile != filter.profile ||
          !filter.period.holds(last_stated(pair.newer)) || insights.size() - before == kMostOfAType) {
        continue;
      }
      insights.push_back(
          {.type = type,
           .subject = pair.newer.text,
           .text = fmt::format(R"("{}" may {} "{}")", abbreviate(pair.newer.text, kLongestQuote),
                               opposed ? "contradict" : "repeat", abbreviate(pair.older.text, kLongestQuote)),
           .memories = {pair.newer.id, pair.older.id}});
    }
  }
  return insights;
}

void write_json(json::Writer& out, const Insight& insight) {
  begin_record(out, "insight");
  out.field("type", insight.type).field("subject", insight.subject).field("text", insight.text);
  out.field("turns", insight.turns)
      .field("conversations", insight.conversations)
      .key("evidence")
      .begin_array();
  for (const Evidence& evidence : insight.evidence) write_json(out, evidence);
  write_texts(out.end_array(), "memories", insight.memories);
  out.end_object();
}

}  // namespace om::memory
