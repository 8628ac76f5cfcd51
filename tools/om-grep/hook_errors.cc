#include "tools/om-grep/hook_errors.h"

#include "common/base/text/frame.h"
#include "common/base/util/hash.h"
#include "common/search/work/command_line.h"
#include "common/search/work/seen_errors.h"

namespace om {
namespace {

constexpr std::size_t kMostErrorsLookedUp = 10'000;
constexpr std::size_t kMostErrorsTold = 2;

std::vector<StatedError> errors_of(const cli::HookEvent& event) {
  if (event.is_prompt()) {
    std::string prompt = event.prompt;
    strip_frames(prompt);
    return errors_in(prompt, kMostErrorsLookedUp);
  }
  if (!event.failed) return {};
  // An error that `cat` or `grep` prints is only being read.
  const bool only_looks = search::read_command_line(event.failed->run, "").kind == search::CommandKind::kLook;
  if (only_looks && !event.failed->is_certain) return {};
  return errors_in(event.failed->output, kMostErrorsLookedUp);
}

// Stands for one fix among the ids that a session was told. It must hold nothing of the turn's text, because
// forgetting does not rewrite the sessions' files.
std::string mark_of(const search::Resolution& resolution) {
  return "fix-" + to_hex(hash_fields(
                      {resolution.turn.source, resolution.turn.id, std::to_string(resolution.passed_at)}));
}

}  // namespace

HookErrors::HookErrors(const cli::HookEvent& event) : event_(event), errors_(errors_of(event)) {}

std::string HookErrors::seen_before(const search::SearchContext& context,
                                    const search::SearchRequest& request, search::Told& told,
                                    search::Given& given, std::size_t room) const {
  std::vector<search::SeenError> found = search::seen_errors(context, request, errors_, event_.session);
  // An agent at work is interrupted only with a fix.
  if (event_.failed)
    std::erase_if(found, [](const search::SeenError& seen) { return !seen.resolution.is_solved(); });
  // Cut the list before dropping what was told, so that repeating a prompt brings nothing new.
  found.resize(std::min(found.size(), kMostErrorsTold));

  const auto framed = [](const std::string& body) { return frame("Seen before:\n" + body); };
  std::string body;
  for (const search::SeenError& seen : found) {
    const std::string lines = search::describe_for_model(seen);
    if (framed(body + lines).size() > room || !told.memories.insert(mark_of(seen.resolution)).second)
      continue;
    body += lines;
    given.turns.push_back(identity_key(seen.resolution.turn.source, seen.resolution.turn.id));
  }
  return body.empty() ? "" : framed(body);
}

}  // namespace om
