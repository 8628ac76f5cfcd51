#include "tools/om-browser/host.h"

#include <fmt/core.h>

#include "common/base/text/frame.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/capture/site_activity.h"
#include "common/cli/tool.h"
#include "common/search/query/briefing.h"
#include "common/store/files/uses.h"
#include "tools/om-browser/refusal.h"
#include "tools/om-browser/selection.h"

namespace om::browser {
namespace {

constexpr int kProtocol = 1;
constexpr std::size_t kLongestId = 128;
constexpr std::size_t kLongestDraft = 4 * kKiB;

// Returns the JSON of the request's id.
std::string id_of(json::Value request) {
  const json::Value id = request["id"];
  std::string text = id.is_number() || id.is_string() ? id.dump() : "";
  return text.empty() || text.size() > kLongestId ? "null" : text;
}

// Only the start of a frame that is too large is read, so its id is known only if it is the first field.
std::string leading_id(std::string_view start) {
  return id_of(json::Document(std::string(start.substr(0, start.find(','))) + '}').root());
}

std::string sentence_of(const Problem& problem) {
  const std::string cause = problem.file.empty() ? problem.cause : problem.file + ": " + problem.cause;
  return problem.remedy.empty() ? cause : cause + "; " + problem.remedy;
}

// What is typed around a long pasted text is at its start or its end.
std::string typed_in(json::Value request) {
  std::string draft(request["text"].str());
  strip_frames(draft);
  const std::string_view typed = trim(draft);
  if (typed.size() <= kLongestDraft) return std::string(typed);
  return fmt::format("{}\n{}", clip(typed, kLongestDraft / 2),
                     typed.substr(clip(typed, typed.size() - kLongestDraft / 2).size()));
}

}  // namespace

Host::Host(const Store& store, Diagnostics& diagnostics, Send send)
    : store_(store),
      diagnostics_(diagnostics),
      send_(std::move(send)),
      recaller_(store, diagnostics),
      recorder_(store, diagnostics),
      worker_([] {}) {}

Host::~Host() {
  worker_.post([this] {
    try {
      recorder_.finish();
    } catch (const Error& error) {
      diagnostics_.error(error.problem());
    }
  });
}

void Host::handle(const Frame& frame) {
  if (frame.is_too_large)
    return refuse(leading_id(frame.text),
                  Refusal(kTooLarge, "the message is over 8 MiB", "send it in pieces"));
  const json::Document document(frame.text);
  const std::string id = id_of(document.root());
  try {
    if (!document.ok()) throw Refusal(kInvalid, document.problem().cause);
    dispatch(id, document.root(), frame.text.size());
  } catch (const std::exception& error) {
    refuse(id, error);
  }
}

void Host::dispatch(const std::string& id, json::Value request, std::size_t bytes) {
  const auto reply_later = [&](Answer answer) {
    worker_.post([this, id, answer = std::move(answer)] { reply(id, answer); }, bytes);
  };
  const std::string_view type = request["type"].str();
  if (type == "capture") return reply_later(answer_to_capture(request, bytes));
  if (type == "remember") return reply_later(answer_to_remember(request));
  if (type == "status") return reply(id, [&](json::Writer& out) { write_status(out); });
  if (type == "recall") return reply(id, [&](json::Writer& out) { write_offers(request, out); });
  if (type == "frame") return reply(id, [&](json::Writer& out) { write_frame(request, out); });
  throw Refusal(kInvalid, R"("type" must be status, capture, recall, frame or remember)",
                "see om-browser(1)");
}

void Host::reply(const std::string& id, const Answer& answer) try {
  json::Writer out;
  out.begin_object().key("id").raw(id).field("ok", true);
  answer(out);
  const std::string text = out.end_object().take();
  if (text.size() > kLargestReply) throw Refusal(kTooLarge, "the reply would be over 1 MiB", "ask for less");
  send_(text);
} catch (const std::exception& error) {
  refuse(id, error);
}

void Host::refuse(const std::string& id, const std::exception& error) {
  const auto* own = dynamic_cast<const Error*>(&error);
  const auto* refusal = dynamic_cast<const Refusal*>(&error);
  const Problem problem = own != nullptr ? own->problem() : Problem{.cause = error.what()};
  const std::string_view code = refusal != nullptr ? refusal->code() : kFailed;
  if (code == kFailed) diagnostics_.warning(problem);
  json::Writer out;
  out.begin_object().key("id").raw(id).field("ok", false).field("code", code);
  out.field("error", clip(sentence_of(problem), 4 * kKiB));
  if (code == kTooFrequent) out.field("retry_ms", Allowance::kRetry.count());
  send_(out.end_object().take());
}

void Host::write_status(json::Writer& out) {
  recaller_.get().prepare();
  out.field("version", cli::version()).field("protocol", kProtocol).field("home", store_.root().string());
  out.field("paused", capture::current_pause(store_).has_value()).key("sites").begin_array();
  for (const wire::Site& site : wire::kSites) {
    const capture::SiteActivity activity = capture::read_activity(store_, site);
    out.begin_object().field("source", site.source).field("name", site.name).field("origin", site.origin);
    if (activity.last_capture) out.field("last_capture", format_time(*activity.last_capture));
    out.field("understood", activity.unreadable.empty());
    if (!activity.unreadable.empty())
      out.field("problem", sentence_of(capture::unreadable_site_problem(site, activity)));
    out.end_object();
  }
  out.end_array();
}

void Host::write_offers(json::Value request, json::Writer& out) {
  const std::string typed = typed_in(request);
  const std::optional<Url> page = page_of(request);
  out.field("profile", typed.empty()).key("items").begin_array();
  for (const Offer& offer : recaller_.get().recall(typed, page ? std::string(page->path()) : "")) {
    out.begin_object().field("id", offer.id).field("kind", offer.is_memory ? "memory" : "conversation");
    out.field("text", offer.text).field("label", offer.label).optional_field("source", offer.source);
    if (offer.time) out.field("time", format_time(*offer.time));
    out.end_object();
  }
  out.end_array();
}

// Sharing a memory, and not merely seeing it offered, keeps it from fading.
void Host::write_frame(json::Value request, json::Writer& out) const {
  std::string lines;
  std::vector<std::string> used;
  for (const json::Value item : request["items"].items()) {
    const std::string text = squeeze(item["text"].str());
    if (text.empty()) continue;
    const std::optional<Time> time = parse_time(item["time"].str());
    const bool is_dated = item["kind"].str() == "conversation" && time;
    lines += fmt::format("- {}{}\n",
                         is_dated ? "From a chat on " + format_day(*time, Zone::kLocal) + ". " : "", text);
    if (item["kind"].str() == "memory" && is_memory_id(item["id"].str())) used.emplace_back(item["id"].str());
  }
  if (lines.empty()) throw Refusal(kInvalid, R"("items" must have an item with a "text")");
  note_uses(store_, used, now());
  out.field("text", frame(lines));
}

Host::Answer Host::answer_to_capture(json::Value request, std::size_t bytes) {
  CaptureMessage message = read_capture_message(request);
  if (worker_.is_overloaded() || !allowances_[message.site].take(bytes))
    throw Refusal(kTooFrequent, std::string(message.site->name) + " sends more than can be recorded",
                  "send it again later");
  return [this, message = std::move(message)](json::Writer& out) {
    const Recorder::Receipt receipt = recorder_.record(message);
    out.field("turns", receipt.turns).optional_field("note", receipt.note);
    if (receipt.is_held) out.field("held", true);
  };
}

Host::Answer Host::answer_to_remember(json::Value request) {
  return [this, text = std::string(request["text"].str()), page = page_of(request)](json::Writer& out) {
    const Memory memory = remember_selection(text, page, store_, diagnostics_);
    out.key("memory").begin_object().field("id", memory.id).field("text", memory.text);
    out.field("status", name_of(memory.status)).end_object();
    out.field("message",
              memory.status == Status::kSuggested
                  ? fmt::format("It says how to act, so no assistant gets it until you run: om-edit keep {}",
                                memory.id)
                  : fmt::format("Remembered: {}", abbreviate(memory.text, 200)));
  };
}

}  // namespace om::browser
