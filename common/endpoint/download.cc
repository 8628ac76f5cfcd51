#include "common/endpoint/download.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "common/os/files.h"

namespace om {
namespace {

constexpr int kMostRedirects = 10;

HttpHead follow(const std::string& url, const Transport::Receiver& receive) {
  Transport transport;
  HttpRequest request{.url = url};
  for (int redirects = 0; redirects <= kMostRedirects; ++redirects) {
    HttpHead head = transport.exchange(request, receive);
    if (head.redirect.empty()) return head;
    if (request.url.starts_with("https:") && !head.redirect.starts_with("https:"))
      throw EndpointError(Failure::kRejected, fmt::format("{} leads to an address without https", url));
    request.url = head.redirect;
  }
  throw EndpointError(Failure::kRejected, fmt::format("{} leads through too many redirects", url));
}

}  // namespace

std::uint64_t download(const std::string& url, const Path& path, std::uint64_t most_bytes,
                       const Retries& retries) {
  const Path folder = std::filesystem::absolute(path).parent_path();
  const Path draft = folder / fmt::format(".{}.{}-0.tmp", path.filename().string(), ::getpid());
  make_directories(folder);
  std::uint64_t size = 0;
  try {
    with_retries(retries, [&](HttpHead& head) {
      File file(draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW);
      size = 0;
      head = follow(url, [&](const HttpHead& from, std::string_view bytes) {
        size += bytes.size();
        if (size > most_bytes) {
          throw EndpointError(Failure::kMalformed,
                              fmt::format("{} is over the limit of {} bytes", url, most_bytes));
        }
        if (from.ok()) file.write(bytes);
      });
      if (!head.ok()) throw failure_of(url, head.status, "");
      file.sync();
      size = file.stamp().size;
    });
    if (std::rename(draft.c_str(), path.c_str()) != 0) throw SystemError(path, "write");
  } catch (const Error&) {
    ::unlink(draft.c_str());
    throw;
  }
  sync_directory(folder);
  return size;
}

}  // namespace om
