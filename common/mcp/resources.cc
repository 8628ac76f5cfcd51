#include "common/mcp/resources.h"

#include "common/base/text/frame.h"
#include "common/base/text/percent.h"
#include "common/base/util/strings.h"
#include "common/mcp/answers.h"
#include "common/search/query/briefing.h"
#include "common/search/query/hidden_facts.h"

namespace om::mcp {
namespace {

constexpr std::string_view kScheme = "memory://";
constexpr std::string_view kRecent = "memory://recent";
constexpr std::string_view kAboutProfile = "Who the user is, how they like things, and their projects.";
constexpr std::size_t kProfileBudget = 2000;

std::string recent_text(const search::SearchContext& context, const std::string& profile) {
  std::string memories;
  std::string conversations;
  for (const search::Hit& hit :
       search::search(context, {.filter = {.turns = false, .profile = profile}, .limit = 10}))
    memories += "- " + describe_hit(hit) + '\n';
  for (const search::Conversation& conversation :
       search::quotable_conversations(context, {.profile = profile}, 5))
    conversations += "- " + describe_conversation(conversation) + '\n';
  const std::string body = (memories.empty() ? "" : "Latest memories:\n" + memories + '\n') +
                           (conversations.empty() ? "" : "Latest conversations:\n" + conversations);
  return body.empty() ? "" : frame(body);
}

}  // namespace

std::vector<Resource> resources(const Session& session) {
  return {{std::string(kRecent), "recent", "The latest memories and conversations, from all assistants."},
          {std::string(kScheme) + percent_encode(session.scope().profile), "profile", kAboutProfile}};
}

std::vector<Resource> resource_templates() { return {{"memory://{user_id}", "profile", kAboutProfile}}; }

std::optional<std::string> resource_text(Session& session, std::string_view uri) {
  const bool is_recent = uri == kRecent;
  if (!consume(uri, kScheme)) return std::nullopt;
  const std::string own = session.scope().profile;
  const std::string profile = is_recent ? own : percent_decode(uri);
  if (!session.serves(profile)) return std::nullopt;
  const std::string_view note = session.refresh();
  std::string text = session.recall().read([&](const search::SearchContext& context) {
    return is_recent ? recent_text(context, profile)
                     : search::brief(context, {.filter = {.profile = profile}}, kProfileBudget).text;
  });
  if (text.empty() && profile != own) return std::nullopt;
  if (text.empty()) text = "Nothing is known about the user yet.";
  return text.append(note);
}

}  // namespace om::mcp
