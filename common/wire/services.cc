#include "common/wire/services.h"

#include <algorithm>
#include <array>
#include <set>

#include "common/base/util/strings.h"

namespace om::wire {

// Each is defined in the file of that name in services/.
Endpoints anthropic(), chatgpt(), chatgpt_guest(), claude_ai(), claude_ai_timeline(), gemini_api(),
    gemini_web(), grok(), ollama(), openai_chat(), openai_responses(), perplexity();

namespace {

constexpr std::array kServices{anthropic,        chatgpt,    chatgpt_guest, claude_ai, claude_ai_timeline,
                               gemini_api,       gemini_web, grok,          ollama,    openai_chat,
                               openai_responses, perplexity};

bool path_matches(std::string_view pattern, std::string_view path) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == path;
  if (!consume(path, pattern.substr(0, star))) return false;
  pattern.remove_prefix(star + 1);
  const std::size_t longest = consume(pattern, "*") ? path.size() : std::min(path.find('/'), path.size());
  for (std::size_t skipped = 0; skipped <= longest; ++skipped) {
    if (path_matches(pattern, path.substr(skipped))) return true;
  }
  return false;
}

}  // namespace

const Endpoint* find_endpoint(const Request& request) {
  const Address& server = request.url.address;
  const bool compatible = request.compatible || (server.port == kOllamaPort && is_loopback(server.host));
  for (const auto service : kServices) {
    for (const Endpoint& endpoint : service()) {
      const bool is_host = endpoint.host == kCompatibleHost ? compatible : endpoint.host == server.host;
      if (is_host && endpoint.method == request.method && path_matches(endpoint.path, request.url.path())) {
        return &endpoint;
      }
    }
  }
  return nullptr;
}

const std::vector<std::string>& chat_hosts() {
  static const std::vector<std::string> hosts = [] {
    std::set<std::string_view> sorted;
    for (const auto service : kServices) {
      for (const Endpoint& endpoint : service()) sorted.insert(endpoint.host);
    }
    sorted.erase(kCompatibleHost);
    return std::vector<std::string>(sorted.begin(), sorted.end());
  }();
  return hosts;
}

bool is_chat_host(std::string_view host) { return std::ranges::count(chat_hosts(), host) != 0; }

bool is_from_foreign_page(const Request& request) {
  const std::string_view origin = request.headers.get("origin");
  // A sandboxed frame sends "null". Desktop apps and extensions use their own URL schemes.
  if (!origin.starts_with("http")) return origin == "null";
  const std::optional<Url> page = Url::parse(origin);
  return !page || !(is_chat_host(page->address.host) || is_loopback(page->address.host));
}

Problem unread_host_problem() {
  return {.cause = "this account's Gemini chats are not recorded: they use a newer format, on " +
                   std::string(kUnreadHost),
          .remedy = "give om-parse their export from Google Takeout"};
}

Problem unmarked_incognito_problem() {
  return {
      .cause =
          "this account's claude.ai chats are not recorded as they happen: their format does not tell which "
          "are incognito",
      .remedy =
          "give om-parse the site's export; or set capture.temporary_chats to record all, incognito or not"};
}

}  // namespace om::wire
