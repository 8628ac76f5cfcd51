#include "common/memory/llm/validate_reply.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "common/base/text/frame.h"
#include "common/base/text/terms.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/extract/claims/claim_draft.h"
#include "common/extract/claims/wording.h"
#include "common/store/records/future_dates.h"

namespace om::llm {
namespace {

using Action = Proposal::Action;

constexpr double kLeastConfidence = 0.5;
constexpr double kSureConfidence = 0.7;
// Shorter quotes, such as "I" or "the", occur in any turn.
constexpr std::size_t kShortestQuote = 8;
constexpr std::size_t kLongestQuote = 400;
constexpr std::ptrdiff_t kMostPerTurn = 12;

bool cites(const Memory& memory, const Evidence& said) {
  const Evidence& own = memory.evidence.front();
  return own.turn == said.turn && own.source == said.source;
}

// Whether the quote occurs both in the excerpt that the model was shown and in the whole turn.
bool is_quoted(std::string_view quote, std::string_view shown, std::string_view whole) {
  return !quote.empty() && (quote.size() >= kShortestQuote || quote == shown) && contains(shown, quote) &&
         contains(squeeze(whole), quote);
}

std::set<std::string> terms_of(const Memory& memory) {
  const std::vector<std::string> terms = Stemmer().terms(extract::statement_of(memory));
  return {terms.begin(), terms.end()};
}

// Whether at least two thirds of the memory's terms are also in `other`.
bool adds_little(const Memory& memory, const Memory& other) {
  const std::set<std::string> own = terms_of(memory);
  const std::set<std::string> others = terms_of(other);
  return 3 * std::ranges::count_if(own, [&](const std::string& term) { return others.contains(term); }) >=
         2 * std::ssize(own);
}

class ReplyValidator {
 public:
  ReplyValidator(const Question& question, std::string_view model, const Chunker& chunker,
                 memory::CortexWriter& known)
      : question_(question),
        chunker_(chunker),
        known_(known),
        judgement_(Judge::kLanguageModel, std::string(model)) {}

  // All rulings must be passed before any proposal.
  void consider(const NoteRuling& ruling) {
    if (const Memory* note = question_.note(ruling.note)) keeps_[note] = ruling.keeps;
  }

  void consider(const Proposal& proposal) {
    const Excerpt* excerpt = question_.excerpt(proposal.turn);
    if (excerpt == nullptr || proposal.confidence < kLeastConfidence) return;
    std::optional<Memory> old;
    if (proposal.action != Action::kAdd) {
      const Memory* named = question_.memory(proposal.memory);
      if (named != nullptr) old = known_.current(named->id);
      if (!old) return;
    }
    auto memory = memory_of(proposal, *excerpt, old);
    if (!memory) return;
    // A project memory and a global one cannot supersede each other, and a model cannot supersede a memory
    // that the user wrote or pinned.
    if (old && (old->project.empty() != memory->project.empty() || is_users_own(*old))) old.reset();
    // If the existing memory was restated after this turn, the proposal is the outdated one.
    const bool is_history = old && last_said(*old) > memory->updated;
    if (old && (last_said(*old) == memory->updated || old->id == memory->id)) return;
    if (proposal.action == Action::kRetract) {
      // A retraction is archived immediately, which would also archive an active memory with the same id.
      const auto same = known_.current(memory->id);
      if (!old || is_history || (same && same->status == Status::kActive)) return;
    }

    if (is_history) {
      if (known_.current(memory->id)) return;
      memory->status = Status::kSuperseded;
      memory->superseded_by = old->id;
    }
    const bool ends_one = old && !is_history && old->status == Status::kActive;
    if (!is_new_information(*memory, *excerpt, ends_one)) return;
    replace_notes(*memory, *excerpt);
    judgement_.propose(std::move(*memory), {.clauses = extract::ids_of_clauses(
                                                squeeze(proposal.quote), excerpt->turn, chunker_.rules()),
                                            .supersedes = old && !is_history ? old->id : "",
                                            .retracts = proposal.action == Action::kRetract});
  }

  memory::Judgement finish() && {
    for (const Excerpt& excerpt : question_.excerpts) {
      for (const Memory& note : excerpt.notes) {
        if (const auto keeps = keeps_.find(&note); keeps != keeps_.end())
          judgement_.rule(note.evidence.front(),
                          keeps->second ? Verdict::Ruling::kKeep : Verdict::Ruling::kDrop);
      }
    }
    return std::move(judgement_);
  }

 private:
  // Whether the note remains a memory: the model kept it, or it was active and the model gave no ruling.
  bool remains_a_memory(const Memory& note) const {
    const auto keeps = keeps_.find(&note);
    return keeps != keeps_.end() ? keeps->second : note.status == Status::kActive;
  }

  void replace_notes(const Memory& memory, const Excerpt& excerpt) {
    for (const Memory& note : excerpt.notes) {
      if (!remains_a_memory(note) && extract::share_words(note.evidence.front(), memory.evidence.front()))
        keeps_[&note] = false;
    }
  }

  std::optional<Memory> memory_of(const Proposal& proposal, const Excerpt& excerpt,
                                  const std::optional<Memory>& old) const {
    const Turn& turn = excerpt.turn;
    const std::string quote = squeeze(proposal.quote);
    const bool is_users = is_quoted(quote, excerpt.words, turn.user);
    const bool is_fix = proposal.category == Category::kGotcha && proposal.action == Action::kAdd &&
                        is_quoted(quote, excerpt.reply, turn.assistant);
    if (!is_users && !is_fix) return std::nullopt;
    const bool is_sure = proposal.confidence >= kSureConfidence;
    // A suggestion is displayed as its quote, so the quote must be a statement by the user.
    if (!is_sure &&
        (!is_users || quote.ends_with('?') || turn.unattended || proposal.action == Action::kRetract))
      return std::nullopt;
    const bool in_project =
        !turn.project.empty() &&
        (!is_users || !is_sure || !is_about_the_person(proposal) || (old && !old->project.empty()));
    // A prompt from a script says nothing about the user.
    if (turn.unattended &&
        (!in_project || (is_users && !proposal.about_project) || proposal.category == Category::kIdentity))
      return std::nullopt;

    Memory memory{
        .category =
            !is_sure && proposal.category == Category::kIdentity ? Category::kKnowledge : proposal.category,
        .status = is_sure ? Status::kActive : Status::kSuggested,
        .confidence = std::min(0.95, std::round(100 * proposal.confidence) / 100),
        .project = in_project ? turn.project : "",
        .repo = in_project ? turn.repo : "",
        .profile = turn.profile,
        .updated = ordering_time(turn),
        .evidence = {{turn.id, turn.source, turn.time, std::string(trim(clip(quote, kLongestQuote)))}}};
    memory.text = sentence_of(is_sure ? proposal.text : extract::quotation(quote, *turn.time),
                              extract::project_prefix(memory));
    if (memory.text.empty()) return std::nullopt;
    memory.id = extract::memory_id(memory);
    return memory;
  }

  // The model's "scope" alone cannot make a memory global. The category or the quote must support it.
  bool is_about_the_person(const Proposal& proposal) const {
    if (proposal.about_project) return false;
    return proposal.category == Category::kIdentity ||
           chunker_.rules()["everywhere"].matches(proposal.quote) ||
           chunker_.rules()["first-person"].matches(proposal.quote);
  }

  // Returns "" if no usable text remains.
  std::string sentence_of(std::string text, std::string_view lead) const {
    strip_frames(text);
    chunker_.redactor().redact(text);
    text = squeeze(printable_line(text));
    std::string_view statement = text;
    for (const std::string_view subject : {lead, std::string_view("The user "), std::string_view("User ")})
      consume(statement, subject);
    return contains(text, kRedacted) ? "" : extract::finish_sentence(lead, statement, chunker_.rules());
  }

  // Uses the memory's claims, because edits also change "updated".
  Time last_said(const Memory& memory) const { return known_.claims().about(memory.id).back()->time; }

  bool is_new_information(const Memory& memory, const Excerpt& excerpt, bool ends_one) const {
    const Evidence& said = memory.evidence.front();
    if (const auto same = known_.current(memory.id); same && is_users_own(*same)) return false;
    const std::vector<Memory>& proposed = judgement_.proposals();
    if (std::ranges::count_if(proposed, [&](const Memory& other) { return cites(other, said); }) >=
            kMostPerTurn ||
        std::ranges::any_of(proposed,
                            [&](const Memory& other) { return cites(other, said) && other.id == memory.id; }))
      return false;

    // Lower judges have read the same text. Reject a proposal that duplicates a memory of theirs, or that
    // rewords one which was archived, superseded or edited.
    std::vector<extract::Claim> made;
    for (const extract::Claim* claim : known_.claims().citing(said.source, said.turn)) made.push_back(*claim);
    return std::ranges::none_of(made, [&](const extract::Claim& claim) {
      const Memory& other = claim.memory;
      const auto now = known_.current(other.id);
      if (!now || (claim.is_correction && now->status == Status::kSuggested)) return false;
      const bool same_words = std::ranges::any_of(
          other.evidence, [&](const Evidence& each) { return extract::share_words(each, said); });
      const bool is_current = now->status == Status::kActive || now->status == Status::kSuggested;
      if (same_words && (!is_current || is_users_own(*now) || !claim.is_from_turn())) return true;
      const auto note = std::ranges::find(excerpt.notes, other.id, &Memory::id);
      if (note != excerpt.notes.end() && !remains_a_memory(*note)) return false;
      return !ends_one && (other.id == memory.id || (same_words && adds_little(memory, other)));
    });
  }

  const Question& question_;
  const Chunker& chunker_;
  memory::CortexWriter& known_;
  std::map<const Memory*, bool> keeps_;  // The ruling on each note.
  memory::Judgement judgement_;
};

}  // namespace

memory::Judgement validate_reply(const Reply& reply, const Question& question, std::string_view model,
                                 const Chunker& chunker, memory::CortexWriter& known) {
  ReplyValidator validator(question, model, chunker, known);
  for (const NoteRuling& ruling : reply.rulings) validator.consider(ruling);
  for (const Proposal& proposal : reply.proposals) validator.consider(proposal);
  return std::move(validator).finish();
}

}  // namespace om::llm
