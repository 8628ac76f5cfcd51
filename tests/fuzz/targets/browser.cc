// The browser's port to om-browser. The input is read as a stream of frames, and then each line as a request.
#include <mutex>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "tests/fuzz/sample_store.h"
#include "tests/fuzz/target.h"
#include "tests/wire/history.h"
#include "tools/om-browser/host.h"

namespace om::fuzz {
namespace {

void check_frames(std::string_view input) {
  const Path path = scratch().write("port", input);
  File port = File::open_to_read(path);
  std::string frames;
  try {
    while (const auto frame = browser::read_frame(port)) frames += browser::framed(frame->text);
    require(frames == input, "the frames make up the input");
  } catch (const Error&) {
    require(frames.size() < input.size() && input.starts_with(frames), "only the last frame is cut off");
  }
}

void run_browser(std::string_view input) {
  check_frames(input);
  // Captures make the store grow, so recreate it regularly.
  static std::optional<SampleStore> sample;
  static int inputs = 0;
  if (inputs++ % 2000 == 0) sample.emplace("browser");

  std::mutex mutex;
  Texts replies;
  const std::vector<std::string_view> requests = split(input, '\n');
  {
    browser::Host host(sample->store, sample->diagnostics, [&](std::string_view reply) {
      const std::lock_guard lock(mutex);
      replies.emplace_back(reply);
    });
    for (const std::string_view request : requests) host.handle({std::string(request)});
  }
  require(replies.size() == requests.size(), "each request gets one reply");
  for (const std::string& reply : replies) {
    const json::Document document(reply);
    require(document.root()["ok"].is_bool() && reply.size() <= browser::kLargestReply,
            "a reply is JSON that a browser accepts");
    require(document.root()["code"].str() != "failed", "no request causes an internal error");
  }
}

Texts browser_seeds() {
  Texts seeds{browser::framed("{}") + browser::framed(""), R"({"id":1,"type":"status"})",
              R"({"id":"a","type":"recall","text":"pnpm","page":"https://chatgpt.com/c/chat1"})",
              R"({"type":"frame","items":[{"kind":"conversation","text":"Tea","time":"2026-03-01"}]})",
              R"({"type":"remember","text":"Likes tea.","page":"https://example.org/"})"};
  const std::string grok_messages = test::kGrokPrompt + ',' + test::kGrokReply;
  for (const test::WireCase& given :
       {test::wire_case("chatgpt-v1-basic"), test::gemini_page(test::kGeminiTurn), test::perplexity_page(),
        test::grok_page("load-responses", grok_messages)}) {
    json::Writer out;
    out.begin_object()
        .field("type", "capture")
        .field("exchange", "x")
        .field("origin", given.request.url.origin());
    out.field("method", given.request.method).field("url", given.url).field("status", 200).field("end", true);
    out.key("events").begin_array();
    out.begin_object()
        .field("from", "page")
        .field("base64", test::base64_of(given.request_body))
        .end_object();
    out.begin_object().field("from", "site").field("text", given.response_body).end_object();
    seeds.push_back(out.end_array().end_object().take());
  }
  return seeds;
}

}  // namespace

extern constexpr Target kBrowser{"browser", run_browser, browser_seeds};

}  // namespace om::fuzz
