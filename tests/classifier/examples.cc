#include "tests/classifier/examples.h"

#include <algorithm>

#include "common/base/error.h"
#include "common/base/strings.h"
#include "common/extract/features.h"
#include "common/extract/speech.h"

namespace om::training {
namespace {

struct Mark {
  Category category;
  std::size_t begin;
  std::size_t end;
};

struct MarkedText {
  std::string text;
  std::vector<Mark> marks;
};

MarkedText read_marks(std::string_view line) {
  MarkedText marked;
  while (!line.empty()) {
    if (consume(line, "\\n")) {
      marked.text += '\n';
    } else if (consume(line, "[[")) {
      const std::size_t colon = line.find(": ");
      if (colon == std::string_view::npos)
        throw Error("a mark has no category", "write [[category: clause]]");
      marked.marks.push_back({parse_category(line.substr(0, colon)), marked.text.size(), marked.text.size()});
      line.remove_prefix(colon + 2);
    } else if (!marked.marks.empty() && consume(line, "]]")) {
      marked.marks.back().end = marked.text.size();
    } else {
      marked.text += line.front();
      line.remove_prefix(1);
    }
  }
  return marked;
}

// The mark that covers half of the stretch, or half of which the stretch covers.
const Mark* mark_of(const MarkedText& marked, std::size_t begin, std::size_t size) {
  const auto found = std::ranges::find_if(marked.marks, [&](const Mark& mark) {
    const std::size_t from = std::max(begin, mark.begin);
    const std::size_t to = std::min(begin + size, mark.end);
    return from < to && 2 * (to - from) >= std::min(size, mark.end - mark.begin);
  });
  return found == marked.marks.end() ? nullptr : &*found;
}

std::string message_features(std::string_view words, const Rulebook& rules) {
  std::string names;
  Features features(names);
  add_message_features(features, words, rules);
  return names;
}

LabelledMessage read_message(std::string_view line, const Rulebook& rules) {
  if (consume(line, "roleplay\t")) return {message_features(read_marks(line).text, rules), true};
  if (consume(line, "self\t")) return {message_features(read_marks(line).text, rules), false};
  const bool at_work = consume(line, "work\t");
  if (!at_work && !consume(line, "chat\t")) {
    throw Error("the line has no setting", "start it with chat, work, roleplay or self, and a tab");
  }
  const MarkedText marked = read_marks(line);
  LabelledMessage message{message_features(marked.text, rules)};
  const Speech speech = own_words(marked.text, rules);
  const std::vector<Clause> clauses = clauses_of(speech, rules);
  const Mark* before = nullptr;
  std::size_t begin = 0;
  for (std::size_t at = 0; at < clauses.size(); ++at) {
    begin = marked.text.find(clauses[at].typed, begin);
    if (begin == std::string::npos) break;
    const Mark* mark = mark_of(marked, begin, clauses[at].typed.size());
    // "[[My Prusa]] keeps stringing" is neither worth keeping whole nor empty.
    const bool mixed = mark && 2 * (mark->end - mark->begin) < clauses[at].typed.size();
    if (!clauses[at].asks && !mixed) {
      LabelledClause& clause = message.clauses.emplace_back();
      Features features(clause.features);
      add_clause_features(features, clauses, at, at_work, rules);
      add_cue_features(features, clauses[at], rules);
      if (mark) clause.category = mark->category;
      if (mark) message.role_play = false;
      if (before && in_one_sentence(clauses[at - 1], clauses[at])) clause.continues = mark == before;
    }
    before = mark;
  }
  return message;
}

}  // namespace

std::vector<LabelledMessage> read_messages(const Path& file, const Rulebook& rules) {
  const std::string text = read_file(file);
  std::vector<LabelledMessage> messages;
  std::uint64_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    try {
      if (!line.empty()) messages.push_back(read_message(line, rules));
    } catch (const Error& error) {
      throw Error(error.at(file.string(), number));
    }
  }
  return messages;
}

}  // namespace om::training
