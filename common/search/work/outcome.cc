#include "common/search/work/outcome.h"

#include <algorithm>

#include "common/base/text/phrases.h"
#include "common/base/text/words.h"
#include "common/base/util/strings.h"

namespace om::search {
namespace {

// A prompt made only of these says nothing about the task.
constexpr Phrases kFollowUpWords{
    // Answers.
    "y|yes|yeah|yep|yup|ya|ok|okay|k|sure|no|nope|n|right|correct|exactly|agreed|approved|approve|confirm|"
    "confirmed|fine|good|great|perfect|nice|cool|awesome|excellent|lgtm|looks|sounds|makes "
    "sense|works|worked|"
    "thanks|thank|thx|ty|please|pls|plz|done|alright|always|hi|hello|hey|option|a|b|c|one|first|second|both|"
    // Urging on.
    "go|ahead|on|continue|proceed|resume|carry|keep|going|working|next|step|steps|try|again|retry|do|make|"
    "apply|implement|finish|start|fix|run|stop|wait|where were we|where was i|where did we leave off|pick up|"
    "where|left off|stopped|plan|work|task|rest|remaining|suggested|recommended|as|specified|still|failing|"
    "broken|not|does|doesnt|didnt|isnt|fails|same|error|issue|agent|"
    // Putting the work away.
    "commit|push|stage|amend|merge|ship|git|open|create|pr|pull request|changes|change|everything|main|"
    "master|origin|remote|branch|clear|compact|exit|"
    // Words between those.
    "and|then|now|so|also|just|too|it|its|that|thats|this|these|those|them|the|all|of|to|for|with|from|up|"
    "i|me|my|we|us|you|your|lets|let|s|can|could|is"};

}  // namespace

bool is_request(const Turn& turn) {
  constexpr std::size_t kLongestFollowUp = 120;
  if (turn.user.size() > kLongestFollowUp) return true;
  const std::string flat = flatten(turn.user);
  std::string_view rest = kFollowUpWords.skip_in(flat);
  // A single digit picks from a list.
  while (rest.size() > 2 && is_digit(rest[1]) && rest[2] == ' ')
    rest = kFollowUpWords.skip_in(rest.substr(2));
  return !trim(rest).empty();
}

}  // namespace om::search
