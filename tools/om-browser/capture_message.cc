#include "tools/om-browser/capture_message.h"

#include <algorithm>

#include "common/wire/base64.h"
#include "common/wire/markup.h"
#include "tools/om-browser/refusal.h"

namespace om::browser {
namespace {

constexpr std::size_t kLongestExchangeName = 128;
constexpr std::size_t kLongestUrl = 2048;

[[noreturn]] void refuse_field(std::string_view name, std::string_view wanted) {
  throw Refusal(kInvalid, std::string("\"").append(name).append("\" must be ").append(wanted),
                "see om-browser(1)");
}

// A page cannot date a turn in the future.
std::optional<Time> time_of(json::Value given) {
  const std::optional<double> number = given.number();
  const std::optional<Time> time = number ? from_unix_time(*number) : std::nullopt;
  return time ? std::min(*time, now()) : time;
}

// ChatGPT, claude.ai and Grok show a temporary chat in the tab's address.
bool is_temporary_page(std::string_view page) {
  const Form query = parse_form(wire::text_after(wire::text_before(page, "#"), "?"));
  const auto has_mark = [&](std::string_view name) {
    return find_field(query, name).value_or("false") != "false";
  };
  return has_mark("temporary-chat") || has_mark("incognito") || page.ends_with("#private");
}

const wire::Site& site_at(std::string_view origin) {
  const auto* const site = std::ranges::find(wire::kSites, origin, &wire::Site::origin);
  if (site == wire::kSites.end()) throw Refusal(kForbidden, "that origin is not one of the chat sites");
  return *site;
}

CaptureMessage::Head read_head(json::Value request, const wire::Site& site) {
  const std::string_view address = request["url"].str();
  const std::optional<Url> url = address.size() > kLongestUrl ? std::nullopt : Url::parse(address);
  if (!url) refuse_field("url", "an absolute URL");
  const std::int64_t status = request["status"].integer().value_or(0);
  if (status < 100 || status > 599) refuse_field("status", "an HTTP status");

  CaptureMessage::Head head{.request = {.method = std::string(request["method"].str()),
                                        .url = *url,
                                        .time = time_of(request["time"]).value_or(now())},
                            .status = static_cast<int>(status),
                            .lacks_start = request["gap"].is_true()};
  head.endpoint = wire::find_endpoint(head.request);
  if (std::ranges::count(wire::endpoints_of(site), head.endpoint) == 0)
    throw Refusal(kForbidden, "that is not a chat request of " + std::string(site.name));
  head.request.url.target.resize(url->path().size());  // A query may hold a token.
  return head;
}

CaptureMessage::Event read_event(json::Value given) {
  const std::string_view from = given["from"].str();
  if (from != "page" && from != "site") refuse_field("from", R"("page" or "site")");
  CaptureMessage::Event event{from == "page", time_of(given["time"]), std::string(given["text"].str())};
  if (given["text"].is_string()) return event;
  std::optional<std::string> bytes = wire::decode_base64(given["base64"].str());
  if (!given["base64"].is_string() || !bytes) refuse_field("base64", R"(base64, unless there is a "text")");
  event.bytes = *std::move(bytes);
  return event;
}

}  // namespace

std::optional<Url> page_of(json::Value request) {
  return Url::parse(wire::text_before(request["page"].str(), "#"));
}

CaptureMessage read_capture_message(json::Value request) {
  CaptureMessage message{.site = &site_at(request["origin"].str()),
                         .exchange = std::string(request["exchange"].str()),
                         .page = page_of(request),
                         .is_on_temporary_page = is_temporary_page(request["page"].str()),
                         .is_last = request["end"].is_true(),
                         .is_paused = request["paused"].is_true()};
  if (message.exchange.empty() || message.exchange.size() > kLongestExchangeName)
    refuse_field("exchange", "a string of 1 to 128 bytes");
  const std::int64_t offset = request["offset"] ? request["offset"].integer().value_or(-1) : 0;
  if (offset < 0) refuse_field("offset", "a count");
  message.offset = static_cast<std::size_t>(offset);
  if (offset == 0) message.head = read_head(request, *message.site);
  if (request["events"] && !request["events"].is_array()) refuse_field("events", "an array");
  for (const json::Value event : request["events"].items()) message.events.push_back(read_event(event));
  for (const json::Value given : request["paused_times"].items()) {
    const std::optional<Time> time = time_of(given);
    if (!time) refuse_field("paused_times", "an array of times");
    message.paused_times.push_back(*time);
  }
  return message;
}

}  // namespace om::browser
