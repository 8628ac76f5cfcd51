// The table of services.
#pragma once

#include <string>
#include <vector>

#include "common/base/util/error.h"
#include "common/wire/decoder.h"

namespace om::wire {

// The endpoint whose decoder reads this request, or null. Queries play no part.
const Endpoint* find_endpoint(const Request& request);

// Every host that has an endpoint, sorted. These and no others are worth decrypting.
const std::vector<std::string>& chat_hosts();
bool is_chat_host(std::string_view host);

// Whether a web page other than a chat site or one served from this machine sent the request. Any page can
// call a model API with a key of its own, and what it says there is not the user's.
bool is_from_foreign_page(const Request& request);

// Whether a response is a bot check in place of the answer.
inline bool is_challenge(const Headers& response) { return response.get("cf-mitigated") == "challenge"; }

constexpr std::uint16_t kOllamaPort = 11434;

// Some Gemini accounts chat through it, in a format that no decoder reads.
constexpr std::string_view kUnreadHost = "geminiweb-pa.clients6.google.com";

// Why chats go unrecorded: through that host, and where a finding may be temporary.
Problem unread_host_problem();
Problem doubtful_format_problem();

}  // namespace om::wire
