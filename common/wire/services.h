// The table of services.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "common/base/util/error.h"
#include "common/wire/decoder.h"

namespace om::wire {

// Returns the endpoint whose decoder reads this request, or null.
const Endpoint* find_endpoint(const Request& request);

// A chat site, which a person uses in a browser.
struct Site {
  std::string_view source;
  std::string_view name;
  std::string_view origin;
};
constexpr auto kSites = std::to_array<Site>({{"chatgpt", "ChatGPT", "https://chatgpt.com"},
                                             {"claude_ai", "Claude", "https://claude.ai"},
                                             {"gemini_web", "Gemini", "https://gemini.google.com"},
                                             {"perplexity", "Perplexity", "https://www.perplexity.ai"},
                                             {"grok", "Grok", "https://grok.com"}});

// Returns the endpoints that the site's own pages call. All of them give turns of the site's source.
std::vector<const Endpoint*> endpoints_of(const Site& site);

// Returns every host that has an endpoint, sorted. Only traffic to these needs to be decrypted.
const std::vector<std::string>& chat_hosts();
bool is_chat_host(std::string_view host);

// Whether the request came from a web page that is neither a chat site nor served from this machine. Any page
// can call a model API with its own key, and its prompts are not the user's words.
bool is_from_foreign_page(const Request& request);

// Whether a response is a bot check in place of the answer.
inline bool is_challenge(const Headers& response) { return response.get("cf-mitigated") == "challenge"; }

constexpr std::uint16_t kOllamaPort = 11434;

// Some Gemini accounts chat through this host, in a format that no decoder reads.
constexpr std::string_view kUnreadHost = "geminiweb-pa.clients6.google.com";

// Explain why chats are not recorded: they go through that host, or they may be temporary chats.
Problem unread_host_problem();
Problem unmarked_incognito_problem();

}  // namespace om::wire
