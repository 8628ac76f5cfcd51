#include "common/search/query/reply_outcome.h"

#include <algorithm>
#include <span>
#include <vector>

#include "common/base/text/phrases.h"
#include "common/base/text/words.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om::search {
namespace {

constexpr Phrases kInterjections{
    "now|next|first|then|finally|also|so|ok|okay|alright|great|good|perfect|excellent|awesome|sure|ah|aha|"
    "wait|actually|but|and|hmm|got it|understood|absolutely|of course|i see|i understand|the issue|"
    "the problem|youre right|youre absolutely right|you are right|good catch|good point|great question|"
    "good question|thanks|thank you|sorry|i apologize|my apologies"};
constexpr Phrases kAnnouncements{
    "let me|lets|let s|let us|ill|i will|im going to|i am going to|well need to"};
constexpr Phrases kAnnouncementOpenings{
    "i need to|we need to|i also need to|we also need to|that i need to|that we need to|i should|i want to|"
    "one moment|time to"};
// A clause says nothing if it has only these words, or if a courtesy follows them.
constexpr Phrases kEmptyWords{
    "i|im|am|my|and|but|so|now|really|sincerely|absolutely|completely|youre|you are|right|correct|see|can "
    "see|"
    "understand|found|the issue|the problem|the bug|it|here|what you mean|whats happening|whats going on"};
constexpr Phrases kCourtesies{
    "apologize|apologise|apologies|sorry|thank you for|thanks for|your frustration|your concern|your point|"
    "to point|to question|to call|have a clear|have a good|have a better|have a complete|have the full "
    "picture|"
    "have enough context|have enough information"};
// After an announcement, these give its purpose.
constexpr Phrases kPurposes{"this will|this should|this way|this is the|that way|that will|that should"};
constexpr Phrases kSalesHeadings{"benefits|key benefits|the benefits|advantages|why this is better"};
constexpr Phrases kStepsUnderWay{
    "checking|looking|reading|running|searching|verifying|inspecting|investigating|examining|exploring"};
constexpr Phrases kOffers{
    "let me know|would you like|do you want|if you want|if youd like|if you would like|if you like|"
    "if you prefer|want me to|feel free|happy to|say the word|just say|hope this helps|anything else"};
constexpr Phrases kOfferOpenings{
    "next steps|next step|whats next|optional|i can also|i can help|shall i|how to verify|how to test|how to "
    "use"};
constexpr Phrases kNoticeOpenings{
    "api error|youve hit your|you have hit your|youve reached your|you have reached your|youre out of|"
    "claude ai usage limit|claude usage limit|usage limit reached|session limit reached|weekly limit reached|"
    "5 hour limit reached|your limit will reset|credit balance is too low|prompt is too long|"
    "request interrupted|request timed out|stream disconnected|no response requested|invalid api key"};
constexpr Phrases kReports{
    "ive|i have|weve|fixed|fix|added|removed|deleted|updated|changed|replaced|renamed|moved|created|"
    "implemented|switched|reverted|resolved|committed|pushed|merged|deployed|installed|wrote|raised|found|"
    "cause|caused|because|was|were|now|pass|passes|passed|passing|fail|fails|failed|failing|still|done"};
constexpr Phrases kPromises{"should|will|would|ensures|can|could|might"};

struct ReplySentence {
  enum class Kind { kStatement, kReport, kAnnouncement, kAside };

  std::string text;
  Kind kind = Kind::kStatement;
  std::size_t block = 0;  // A block is a paragraph, with the heading above it and the list below it.
  bool is_item = false;
  std::size_t number = 0;  // Its place in the reply.
};
using SentenceKind = ReplySentence::Kind;

// Like flatten(), which would take the end of "let's" for a possessive and drop it.
std::string flat_words(std::string_view text) {
  std::string plain(text);
  std::erase(plain, '\'');
  constexpr std::string_view kApostrophe = "’";
  for (auto at = plain.find(kApostrophe); at != std::string::npos; at = plain.find(kApostrophe, at))
    plain.erase(at, kApostrophe.size());
  return flatten(plain);
}

// Removes a list item's bullet or number, and returns whether there was one.
bool consume_bullet(std::string_view& line) {
  if (consume(line, "- ") || consume(line, "* ") || consume(line, "• ")) return true;
  std::string_view rest = line.substr(std::min(line.find_first_not_of("0123456789"), line.size()));
  if (rest.size() == line.size() || (!consume(rest, ". ") && !consume(rest, ") "))) return false;
  line = rest;
  return true;
}

// Removes pairs of "**", except in code and in patterns such as src/**/*.ts.
std::string without_bold(std::string_view line) {
  std::vector<std::size_t> marks;
  bool in_code = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '`') in_code = !in_code;
    if (!in_code && line.substr(at, 2) == "**" && line.substr(at, 3) != "**/") marks.push_back(at++);
  }
  if (marks.size() % 2 != 0) return std::string(line);
  std::string plain;
  std::size_t from = 0;
  for (const std::size_t mark : marks) {
    plain += line.substr(from, mark - from);
    from = mark + 2;
  }
  return plain.append(line.substr(from));
}

// Some agents join their messages with a space, so a colon before an announcement ends a sentence too.
std::string_view take_sentence(std::string_view& line) {
  std::size_t end = 0;
  for (bool in_code = false; end + 2 < line.size(); ++end) {
    if (line[end] == '`') in_code = !in_code;
    if (in_code || line[end + 1] != ' ' || is_lower(line[end + 2])) continue;
    const std::string_view before = line.substr(0, end);
    if (line[end] == '.' && (before.ends_with("e.g") || before.ends_with("i.e") || end < 3)) continue;
    if (line[end] == '.' || line[end] == '!' || line[end] == '?') break;
    if (line[end] == ':' && kAnnouncements.occur_in(flat_words(before.substr(end - std::min(end, kKiB)))))
      break;
  }
  const std::string_view sentence = end + 2 < line.size() ? line.substr(0, end + 1) : line;
  line = trim(line.substr(sentence.size()));
  return sentence;
}

// Whether the sentence is only an apology, thanks or a remark such as "Now I see the problem".
bool is_small_talk(std::string_view sentence) {
  while (!sentence.empty()) {
    const std::size_t end =
        std::min({sentence.find_first_of(",;:"), sentence.find("—"), sentence.find(" - "), sentence.size()});
    const std::string flat = flat_words(sentence.substr(0, end));
    const std::string_view words = kEmptyWords.skip_in(flat);
    const bool is_courtesy =
        kCourtesies.open(words) && !contains(words, " but ") && !contains(words, " and ");
    if (!is_courtesy && !trim(words).empty() && !trim(kInterjections.skip_in(flat)).empty()) return false;
    sentence.remove_prefix(end);
    if (!sentence.empty() && !consume(sentence, "—") && !consume(sentence, " - ")) sentence.remove_prefix(1);
  }
  return true;
}

SentenceKind kind_of_sentence(std::string_view sentence) {
  const std::string flat = flat_words(sentence);
  const std::string_view words = kInterjections.skip_in(flat);
  if (trim(words).empty() || sentence.ends_with('?') || kOffers.occur_in(flat) || kOfferOpenings.open(flat))
    return SentenceKind::kAside;
  if (is_small_talk(sentence) || (sentence.ends_with(':') && kSalesHeadings.open(flat)))
    return SentenceKind::kAside;
  const bool reports = kReports.occur_in(words);
  const bool trails_off = sentence.ends_with(':') || sentence.ends_with("...") || sentence.ends_with("…");
  const bool opens_with_gerund = words.substr(0, words.find(' ', 1)).ends_with("ing");
  if (kAnnouncements.open(words) || kAnnouncementOpenings.open(words) ||
      (kAnnouncements.occur_in(words) && (trails_off || !reports)) || (opens_with_gerund && trails_off) ||
      (kStepsUnderWay.open(words) && !reports && !contains(sentence, ","))) {
    return SentenceKind::kAnnouncement;
  }
  return reports && !kPromises.occur_in(words) ? SentenceKind::kReport : SentenceKind::kStatement;
}

bool is_notice(std::string_view line) {
  const std::string flat = flatten(clip(line, 60));
  return kNoticeOpenings.open(flat) || flat == " cancelled " || flat == " interrupted ";
}

// The lines of the reply's last 16 KiB. Code blocks, tables and notices are replaced with empty lines.
std::vector<std::string_view> prose_lines(std::string_view reply) {
  std::vector<std::string_view> lines;
  const char* const first = reply.data() + reply.size() - std::min(reply.size(), 16 * kKiB);
  bool in_fence = false;
  for (std::string_view line : split(reply, '\n')) {
    line = trim(line);
    const bool is_fence = (line.starts_with("```") && !contains(line.substr(3), "```")) || line == "~~~";
    // A fence that names a language always opens, so one that was left open does not turn the rest around.
    if (is_fence) in_fence = !in_fence || is_alpha(line.back());
    if (line.data() + line.size() < first) continue;
    if (line.data() < first)
      line.remove_prefix(clip(line, static_cast<std::size_t>(first - line.data())).size());
    lines.push_back(is_fence || in_fence || line.starts_with('|') || is_notice(line) ? "" : line);
  }
  return lines;
}

std::vector<ReplySentence> reply_sentences(std::string_view reply) {
  std::vector<ReplySentence> sentences;
  std::size_t block = 0;
  bool after_gap = false;
  bool after_heading = false;
  bool in_proposal = false;  // What an offer or an announcement lists has not been done.
  for (std::string_view line : prose_lines(reply)) {
    if (line.empty()) {
      after_gap = true;
      continue;
    }
    const bool is_item = consume_bullet(line);
    const bool is_heading = !is_item && (line.starts_with("# ") || line.starts_with("##") ||
                                         (line.starts_with("**") && line.find("**", 2) + 3 >= line.size()));
    if (is_heading) line.remove_prefix(std::min(line.find_first_not_of("# "), line.size()));
    if (!is_item && (is_heading || (after_gap && !after_heading))) ++block;
    const bool is_proposed = in_proposal && (is_item || (after_heading && !is_heading));
    after_gap = false;
    after_heading = is_heading;

    std::string plain = squeeze(printable_line(without_bold(line)));
    if (is_heading && !plain.empty() && is_alnum(plain.back())) plain += ':';
    const bool is_unticked = is_item && (plain.starts_with("[ ]") || plain.starts_with("[-]"));
    bool after_announcement = false;
    for (std::string_view rest = plain; !rest.empty();) {
      const std::string_view text = take_sentence(rest);
      const bool is_purpose = after_announcement && kPurposes.open(flat_words(text));
      const SentenceKind kind =
          is_proposed || is_unticked || is_purpose ? SentenceKind::kAside : kind_of_sentence(text);
      after_announcement = kind == SentenceKind::kAnnouncement && !text.ends_with(':');
      sentences.push_back({std::string(text), kind, block, is_item, sentences.size()});
      if (!is_item && !is_proposed)
        in_proposal = kind >= SentenceKind::kAnnouncement && text.ends_with(':') && !is_small_talk(text);
    }
  }
  return sentences;
}

// Keeps the statements after the last announcement. If there are none, as when the agent was cut off, keeps
// those that came last.
std::vector<ReplySentence> closing_statements(const std::vector<ReplySentence>& sentences) {
  std::vector<ReplySentence> closing;
  for (auto each = sentences.rbegin(); each != sentences.rend(); ++each) {
    if (each->kind == SentenceKind::kAnnouncement && !closing.empty()) break;
    if (each->kind >= SentenceKind::kAnnouncement) continue;
    // A lead-in is useless without what it leads to, unless it reports something itself.
    const bool leads_nowhere =
        each->text.ends_with(':') && (closing.empty() || closing.back().block != each->block);
    if (leads_nowhere && (each->kind != SentenceKind::kReport || each->text.size() < 40)) continue;
    closing.push_back(*each);
  }
  std::ranges::reverse(closing);
  return closing;
}

// A choice of sentences that fits in a number of characters.
class OutcomeQuote {
 public:
  OutcomeQuote(std::span<const ReplySentence> sentences, std::size_t characters)
      : sentences_(sentences), chosen_(sentences.size()), characters_(characters) {}

  // Returns false if the sentence does not fit. The first one always does, and is cut if it must be.
  bool add(std::size_t at) {
    const std::size_t size = chosen_[at] ? 0 : count_characters(sentences_[at].text) + 3;
    if (used_ > 0 && used_ + size > characters_ + 3) return false;
    used_ += size;
    chosen_[at] = true;
    return true;
  }

  // Adds sentences from `begin` on for as long as they fit. A lead-in takes the next one along, cut to fit.
  void add_from(std::size_t begin) {
    std::size_t at = begin;
    while (at < sentences_.size() && add(at)) ++at;
    if (at == begin || at == sentences_.size() || !sentences_[at - 1].text.ends_with(':')) return;
    const bool is_last =
        std::find(chosen_.begin() + static_cast<std::ptrdiff_t>(at), chosen_.end(), true) == chosen_.end();
    chosen_[is_last ? at : at - 1] = is_last;
    used_ = characters_ + 3;
  }

  bool has(const ReplySentence& sentence) const {
    const auto at = std::ranges::lower_bound(sentences_, sentence.number, {}, &ReplySentence::number);
    return at != sentences_.end() && at->number == sentence.number &&
           chosen_[static_cast<std::size_t>(at - sentences_.begin())];
  }

  std::string text() const {
    std::string text;
    for (std::size_t at = 0; at < sentences_.size(); ++at) {
      if (!chosen_[at]) continue;
      const bool needs_stop =
          sentences_[at].is_item && !text.empty() && !contains(".:!;,", text.substr(text.size() - 1));
      if (!text.empty()) text += !chosen_[at - 1] ? " … " : needs_stop ? "; " : " ";
      text += sentences_[at].text;
    }
    return abbreviate(text, characters_);
  }

 private:
  std::span<const ReplySentence> sentences_;
  std::vector<bool> chosen_;
  std::size_t characters_;
  std::size_t used_ = 0;
};

OutcomeQuote choose_outcome(const std::vector<ReplySentence>& closing, std::size_t characters) {
  OutcomeQuote quote(closing, characters);
  if (closing.empty() || characters == 0) return quote;

  // Quote around the last report, or else the last statement. A list is quoted from its lead-in.
  std::size_t anchor = closing.size() - 1;
  for (std::size_t at = 0; at < closing.size(); ++at) {
    if (closing[at].kind == SentenceKind::kReport) anchor = at;
  }
  const auto continues_block = [&](std::size_t at) {
    return at > 0 && closing[at - 1].block == closing[at].block;
  };
  while (closing[anchor].is_item && continues_block(anchor)) --anchor;

  // A long list must not crowd out a short report that the closing message opens with.
  const ReplySentence& lead = closing.front();
  if (lead.kind == SentenceKind::kReport && !lead.is_item && !lead.text.ends_with(':') &&
      count_characters(lead.text) <= characters / 3) {
    quote.add(anchor);
    quote.add(0);
  }
  if (closing[anchor].text.ends_with(':')) quote.add_from(anchor);
  for (std::size_t at = anchor; quote.add(at) && continues_block(at);) --at;
  quote.add_from(anchor);
  quote.add_from(0);  // A closing message often opens with its summary.
  return quote;
}

}  // namespace

std::string outcome_in(std::string_view reply, std::size_t characters) {
  const std::vector<ReplySentence> closing = closing_statements(reply_sentences(reply));
  return choose_outcome(closing, characters).text();
}

ReplyParts parts_of_reply(std::string_view reply, std::size_t characters) {
  const std::vector<ReplySentence> sentences = reply_sentences(reply);
  const std::vector<ReplySentence> closing = closing_statements(sentences);
  const OutcomeQuote quote = choose_outcome(closing, characters);
  ReplyParts parts{.outcome = quote.text()};
  bool has_gap = false;
  for (const ReplySentence& sentence : sentences) {
    if (sentence.kind >= SentenceKind::kAnnouncement || quote.has(sentence)) {
      has_gap = true;
      continue;
    }
    if (!parts.rest.empty()) parts.rest += has_gap ? " … " : " ";
    parts.rest += sentence.text;
    has_gap = false;
  }
  const bool announces =
      std::ranges::count(sentences, SentenceKind::kAnnouncement, &ReplySentence::kind) != 0;
  parts.is_empty_talk = closing.empty() && (announces || is_notice(reply));
  return parts;
}

std::optional<std::string> where_reply_breaks_off(std::string_view reply) {
  reply = trim(reply);
  const bool ends_with_notice = is_notice(reply.substr(reply.rfind('\n') + 1));
  const std::vector<ReplySentence> sentences = reply_sentences(reply);
  if (!sentences.empty() && sentences.back().kind == SentenceKind::kAnnouncement && !reply.ends_with("```")) {
    constexpr Phrases kWaitsForUser{"you|your|youre|youve|wait|from now on|going forward|in mind|remember"};
    if (!kWaitsForUser.occur_in(flatten(sentences.back().text))) return sentences.back().text;
  }
  if (reply.empty() || ends_with_notice) return "";
  return std::nullopt;
}

}  // namespace om::search
