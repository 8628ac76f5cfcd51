#include "common/memory/dream/reflection.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "common/base/text/words.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/extract/claims/prose.h"
#include "common/extract/claims/speech.h"
#include "common/memory/dream/similar_pairs.h"
#include "common/search/query/search.h"

namespace om::memory {
namespace {

constexpr std::size_t kMostTurns = 5000;
constexpr std::size_t kMostOfAType = 8;
constexpr std::size_t kMostEvidence = 3;
constexpr std::size_t kLongestQuote = 140;

Evidence evidence_from(const Turn& turn, std::string_view quote) {
  return {turn.id, turn.source, turn.time,
          abbreviate(squeeze(clip(quote, 8 * kLongestQuote)), kLongestQuote)};
}

std::string thread_of(const Turn& turn) {
  return turn.conversation.empty() ? "turn " + turn.id : turn.conversation;
}

// Counts the turns and conversations in which each subject comes up. Turns arrive newest first.
class Tally {
 public:
  void add(const std::string& key, std::string_view subject, const Turn& turn, std::string_view quote) {
    Row& row = rows_[key];
    if (row.last_turn == turn.id) return;
    row.last_turn = turn.id;
    if (row.insight.turns++ == 0) row.insight.subject = subject;
    row.threads.insert(thread_of(turn));
    if (row.insight.evidence.size() < kMostEvidence)
      row.insight.evidence.push_back(evidence_from(turn, quote));
  }

  // `form` is a format string that takes the subject, the turn count and the conversation count.
  std::vector<Insight> commonest(std::string_view type, std::size_t turns, std::size_t conversations,
                                 std::string_view form) {
    std::vector<Insight> insights;
    for (auto& [key, row] : rows_) {
      Insight& insight = row.insight;
      insight.conversations = row.threads.size();
      if (insight.turns < turns || insight.conversations < conversations) continue;
      insight.type = type;
      insight.text = fmt::format(fmt::runtime(form), insight.subject, counted(insight.turns, "turn"),
                                 counted(insight.conversations, "conversation"));
      insights.push_back(std::move(insight));
    }
    std::ranges::stable_sort(insights, std::greater(),
                             [](const Insight& i) { return std::pair(i.conversations, i.turns); });
    insights.resize(std::min(insights.size(), kMostOfAType));
    return insights;
  }

 private:
  struct Row {
    Insight insight;
    std::set<std::string> threads;
    std::string last_turn;
  };
  std::map<std::string, Row> rows_;
};

class Reflector {
 public:
  explicit Reflector(const extract::Rulebook& rules) : rules_(rules) {}

  void read(const Turn& turn) {
    if (turn.unattended) return;
    const extract::Speech speech = extract::own_words(turn, rules_);
    for (const std::string& sentence : speech.sentences) read_sentence(sentence, turn);
    for (const Command& command : turn.commands) {
      const std::string program = command.run.substr(0, command.run.find(' '));
      if (rules_.list("tool").contains(program)) tools_.add(program, program, turn, command.run);
    }
    for (const std::string_view line : split(clip(turn.user, 16 * kKiB), '\n')) {
      if (const auto error = rules_["error"].first(line)) {
        const std::string name =
            error->rule->result.empty() ? std::string(trim(error->groups[0])) : error->result();
        errors_.add(to_lower(name), name, turn, line);
      }
    }
    if (threads_.insert(thread_of(turn)).second && open_.size() < kMostOfAType) read_last_turn(speech, turn);
  }

  std::vector<Insight> finish() {
    const std::vector<Insight> errors = errors_.commonest("error", 2, 2, "{} came up in {} of {}");
    const std::vector<Insight> corrections =
        corrections_.commonest("correction", 2, 1, "Asked for {} as a correction, in {} of {}");
    std::vector<Insight> all;
    for (const auto& group :
         {topics_.commonest("topic", 3, 3, "\"{}\" is a topic of {} in {}"),
          tools_.commonest("tool", 3, 2, "{} was used or named in {} of {}"), errors, corrections, open_}) {
      all.insert(all.end(), group.begin(), group.end());
    }
    const auto follow = [&](const std::vector<Insight>& group, std::string_view form) {
      for (Insight action : std::span(group).first(std::min<std::size_t>(group.size(), 3))) {
        action.type = "next_action";
        action.text = fmt::format(fmt::runtime(form), action.subject, counted(action.turns, "time"));
        all.push_back(std::move(action));
      }
    };
    follow(open_, "Pick up: {}");
    follow(errors, "Find the root cause of {}, met {}");
    follow(corrections, "Make \"{}\" a standing rule; it was asked for {}");
    return all;
  }

 private:
  void read_sentence(const std::string& sentence, const Turn& turn) {
    for_each_word(sentence, [&](const Word& word) {
      const std::string text(word.text);
      if (rules_.list("tool").contains(text)) {
        tools_.add(text, text, turn, sentence);
      } else if (word.kind != Word::Kind::kPart && word.kind != Word::Kind::kLast && text.size() > 3 &&
                 !is_digit(text[0]) && !is_stop_word(text)) {
        const std::string term(stemmer_.term(text));
        if (!is_ignored_topic(text) && !is_ignored_topic(term) && !is_ignored_topic(term + 'e'))
          topics_.add(term, text, turn, sentence);
      }
    });
    if (const auto correction = rules_["correction"].first(sentence)) {
      const std::string request(extract::without_final_stop(correction->result()));
      corrections_.add(to_lower(request), request, turn, sentence);
    }
  }

  bool is_ignored_topic(const std::string& word) const { return rules_.list("no-topic").contains(word); }

  void read_last_turn(const extract::Speech& speech, const Turn& turn) {
    const auto note = [&](std::string_view how, std::string_view quote) {
      const Evidence evidence = evidence_from(turn, quote);
      const std::string where =
          turn.project.empty() ? "" : fmt::format(" in {}", search::project_name(turn.project));
      open_.push_back({"open_thread",
                       evidence.quote,
                       fmt::format("On {}{} a conversation ended {}: {}",
                                   format_day(*turn.time, Zone::kLocal), where, how, evidence.quote),
                       1,
                       1,
                       {evidence}});
    };
    const auto put_off = std::ranges::find_if(
        speech.sentences, [this](const std::string& s) { return rules_["put-off"].matches(s); });
    if (put_off != speech.sentences.end()) {
      note("with something put off", *put_off);
    } else if (!turn.commands.empty() && turn.commands.back().failed) {
      note("on a failed command", turn.commands.back().run);
    } else if (rules_["still-broken"].matches(clip(turn.user, kKiB)) &&
               !rules_["checked"].matches(clip(turn.assistant, 4 * kKiB))) {
      note("with the problem unsolved", turn.user);
    }
  }

  const extract::Rulebook& rules_;
  Stemmer stemmer_;
  Tally topics_, tools_, errors_, corrections_;
  std::set<std::string> threads_;
  std::vector<Insight> open_;
};

}  // namespace

std::vector<Insight> reflect(const search::SearchContext& context, search::Filter filter,
                             const extract::Rulebook& rules) {
  filter.memories = false;
  Reflector reflector(rules);
  search::Search({.filter = std::move(filter), .limit = kMostTurns})
      .run(context, [&](search::Hit&& hit, const search::Query&) { reflector.read(*hit.turn()); });
  return reflector.finish();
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
