#include "common/wire/services.h"

#include <algorithm>
#include <array>
#include <set>

#include "common/base/util/strings.h"
#include "common/wire/markup.h"

namespace om::wire {

// Each is defined in the file of that name in services/.
Endpoints anthropic(), chatgpt(), chatgpt_guest(), claude_ai(), claude_ai_timeline(), gemini_api(),
    gemini_web(), grok(), grok_history(), ollama(), openai_chat(), openai_responses(), perplexity();

namespace {

struct Service {
  Endpoints (*endpoints)();
  std::string_view site;  // The source of the site that it is a part of. Empty for an API.
};

constexpr auto kServices = std::to_array<Service>({{anthropic},
                                                   {chatgpt, "chatgpt"},
                                                   {chatgpt_guest, "chatgpt"},
                                                   {claude_ai, "claude_ai"},
                                                   {claude_ai_timeline, "claude_ai"},
                                                   {gemini_api},
                                                   {gemini_web, "gemini_web"},
                                                   {grok, "grok"},
                                                   {grok_history, "grok"},
                                                   {ollama},
                                                   {openai_chat},
                                                   {openai_responses},
                                                   {perplexity, "perplexity"}});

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

bool query_matches(std::string_view wanted, const Url& url) {
  if (wanted.empty()) return true;
  const std::size_t equals = wanted.find('=');
  const std::string list = form_field(text_after(url.target, "?"), wanted.substr(0, equals));
  return std::ranges::count(split(list, ','), wanted.substr(equals + 1)) > 0;
}

}  // namespace

const Endpoint* find_endpoint(const Request& request) {
  const Address& server = request.url.address;
  const bool compatible = request.compatible || (server.port == kOllamaPort && is_loopback(server.host));
  for (const Service& service : kServices) {
    for (const Endpoint& endpoint : service.endpoints()) {
      const bool is_host = endpoint.host == kCompatibleHost ? compatible : endpoint.host == server.host;
      if (is_host && endpoint.method == request.method && path_matches(endpoint.path, request.url.path()) &&
          query_matches(endpoint.query, request.url)) {
        return &endpoint;
      }
    }
  }
  return nullptr;
}

std::vector<const Endpoint*> endpoints_of(const Site& site) {
  const std::string host = Url::parse(site.origin)->address.host;
  std::vector<const Endpoint*> found;
  for (const Service& service : kServices) {
    if (service.site != site.source) continue;
    for (const Endpoint& endpoint : service.endpoints()) {
      if (endpoint.host == host || endpoint.host.ends_with('.' + host)) found.push_back(&endpoint);
    }
  }
  return found;
}

const std::vector<std::string>& chat_hosts() {
  static const std::vector<std::string> hosts = [] {
    std::set<std::string_view> sorted;
    for (const Service& service : kServices) {
      for (const Endpoint& endpoint : service.endpoints()) sorted.insert(endpoint.host);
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
