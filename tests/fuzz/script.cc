#include "tests/fuzz/script.h"

#include "common/base/util/strings.h"
#include "common/wire/exchange.h"
#include "common/wire/services.h"

namespace om::fuzz {
namespace {

std::string script_of(const test::WireCase& given) {
  std::string head = (given.status == 101 ? "SOCKET" : given.request.method) + ' ' + given.url;
  for (const Header& header : given.request.headers) head += '\n' + header.name + ": " + header.value;
  return join(Texts{head, given.request_body, given.response_body}, kPart);
}

void play_one(std::string_view script, bool split_up, wire::SharedState& shared,
              const wire::ResultSink& sink) {
  std::string_view head = take_until(script, kPart);
  const std::string_view method = take_until(head, " ");
  const std::optional<Url> url = Url::parse(take_until(head, "\n"));
  if (!url) return;
  const bool is_socket = method == "SOCKET";
  wire::Request request{std::string(is_socket ? "GET" : method), *url, {}, *parse_time("2026-03-01")};
  while (!head.empty()) {
    std::string_view line = take_until(head, "\n");
    const std::string_view name = take_until(line, ": ");
    request.headers.add(name, line);
  }
  const wire::Endpoint* endpoint = wire::find_endpoint(request);
  if (endpoint == nullptr || wire::is_from_foreign_page(request)) return;

  wire::Exchange exchange(*endpoint, request, shared, sink);
  const auto feed = [&](std::string_view body, void (wire::Exchange::*read)(std::string_view)) {
    const test::Framing framing{.masked = split_up, .fragment = split_up ? 100U : 1U << 20};
    const std::string bytes = is_socket ? test::websocket_frames(body, framing) : std::string(body);
    const auto take = [&](std::string_view piece) { (exchange.*read)(piece); };
    split_up ? in_pieces(bytes, take) : take(bytes);
  };
  if (is_socket) exchange.response_head(101, {});
  feed(take_until(script, kPart), &wire::Exchange::request_data);
  exchange.request_end();
  if (!is_socket) exchange.response_head(200, {});
  feed(script, &wire::Exchange::response_data);
  exchange.finish();
}

Texts findings_of(std::string_view script, bool split_up) {
  wire::SharedState shared;
  std::vector<wire::DecodeResult> results;
  while (!script.empty()) {
    play_one(take_until(script, kNext), split_up, shared,
             [&](wire::DecodeResult each) { results.push_back(std::move(each)); });
  }
  Texts found;
  for (const wire::DecodeResult& finding : results) {
    if (finding.is_turn()) require_record(to_json(finding.turn));
    found.push_back(finding.reason + to_json(finding.turn));
  }
  return found;
}

}  // namespace

Texts scripts_of(bool (*wanted)(const test::WireCase&)) {
  Texts scripts;
  std::string before;
  for (const test::WireCase& given : test::wire_cases()) {
    if (!wanted(given)) continue;
    const std::string script = script_of(given);
    scripts.push_back(script);
    if (!before.empty()) scripts.push_back(join(Texts{before, script}, kNext));
    before = script;
  }
  return scripts;
}

void play(std::string_view script) {
  require(findings_of(script, false) == findings_of(script, true),
          "the same is found however the bytes are cut up");
}

}  // namespace om::fuzz
