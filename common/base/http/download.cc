#include "common/base/http/download.h"

#include <fmt/core.h>

#include "common/base/os/draft.h"
#include "common/base/os/files.h"
#include "common/base/util/strings.h"

namespace om {
namespace {

constexpr int kMostRedirects = 10;

HttpHead follow(const std::string& url, const Transport::Receiver& receive, HttpHead& first) {
  Transport transport;
  HttpRequest request{.url = url};
  for (int redirects = 0; redirects <= kMostRedirects; ++redirects) {
    HttpHead head = transport.exchange(request, receive);
    if (redirects == 0) first = head;
    if (head.redirect.empty()) return head;
    if (request.url.starts_with("https:") && !head.redirect.starts_with("https:"))
      throw EndpointError(Failure::kRejected, fmt::format("{} leads to an address without https", url));
    request.url = head.redirect;
  }
  throw EndpointError(Failure::kRejected, fmt::format("{} leads through too many redirects", url));
}

}  // namespace

Download download(const std::string& url, const Path& path, std::uint64_t most_bytes, const Retries& retries,
                  const DownloadProgress& progress) {
  make_directories(std::filesystem::absolute(path).parent_path());
  Download result;
  with_retries(retries, [&](HttpHead& head) {
    Draft draft(path);
    std::uint64_t received = 0;
    head = follow(
        url,
        [&](const HttpHead& from, std::string_view bytes) {
          received += bytes.size();
          if (received > most_bytes) {
            throw EndpointError(Failure::kMalformed,
                                fmt::format("{} is over the limit of {} bytes", url, most_bytes));
          }
          if (!from.ok()) return;
          draft.file().write(bytes);
          if (progress)
            progress(received, parse_integer<std::uint64_t>(from.header("content-length")).value_or(0));
        },
        result.head);
    if (!head.ok()) throw failure_of(url, head.status, "");
    result.size = draft.file().stamp().size;
    draft.commit();
  });
  return result;
}

}  // namespace om
