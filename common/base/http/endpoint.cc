#include "common/base/http/endpoint.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/base/os/platform.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om {
namespace {

std::string key_for(const BaseUrl& url) {
  const std::string variable = url.key_variable();
  std::string key(trim(environment(variable).value_or("")));
  if (key.empty() && url.is_openai()) {
    throw EndpointError(Failure::kKey, fmt::format("{} is not set, and {} needs it", variable, url.origin),
                        "set it wherever the tools run, the schedule included");
  }
  if (!std::ranges::all_of(key, [](char c) { return c > ' ' && c <= '~'; })) {
    throw EndpointError(Failure::kKey, fmt::format("{} holds characters that no key has", variable),
                        "set it to the key alone");
  }
  if (!key.empty() && !url.secure && !url.is_loopback()) {
    throw EndpointError(Failure::kKey, fmt::format("{} would go to {} unencrypted", variable, url.origin),
                        "use https, or unset the variable");
  }
  return key;
}

// Removes the key from an error message. Some servers quote the request's headers there.
std::string without_key(std::string text, std::string_view key) {
  if (key.empty()) return text;
  for (std::size_t at = 0; (at = text.find(key, at)) != std::string::npos;) text.erase(at, key.size());
  return text;
}

}  // namespace

Endpoint::Endpoint(BaseUrl url, Limits limits) : url_(std::move(url)), limits_(limits), key_(key_for(url_)) {}

json::Document Endpoint::post(std::string_view path, std::string_view json) {
  if (!transport_) transport_.emplace();
  HttpRequest request{.url = url_.text().append(path),
                      .headers = {"Content-Type: application/json"},
                      .body = json,
                      .timeout = limits_.timeout};
  if (!key_.empty()) request.headers.push_back("Authorization: Bearer " + key_);

  std::string body;
  with_retries(limits_.retries, [&](HttpHead& head) {
    body.clear();
    head = transport_->exchange(request, [&](const HttpHead&, std::string_view bytes) {
      if (body.size() + bytes.size() > kMaxRecordBytes) {
        throw EndpointError(Failure::kMalformed, fmt::format("the reply of {} is over the limit of {} MiB",
                                                             url_.origin, kMaxRecordBytes / kMiB));
      }
      body += bytes;
    });
    if (head.ok()) return;
    throw failure_of(url_.origin, head.status, without_key(std::string(clip(body, 64 * kKiB)), key_),
                     url_.key_variable());
  });

  json::Document reply(body);
  if (!reply.root().is_object()) {
    throw EndpointError(Failure::kMalformed, fmt::format("the reply of {} is not a JSON object", url_.origin),
                        "check the URL, which usually ends in /v1");
  }
  return reply;
}

}  // namespace om
