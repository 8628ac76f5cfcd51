#include "tools/om-capture/serve.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <optional>

#include "common/base/os/files.h"
#include "common/store/files/capture_files.h"
#include "tools/om-capture/proxy/proxy.h"

namespace om::capture {
namespace {

// Each stream may need two descriptors, and the default limit on macOS is 256.
void allow_many_connections() {
  constexpr rlim_t kWanted = 10240;
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= kWanted) return;
  limit.rlim_cur = std::min(limit.rlim_max, kWanted);
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

Address listen_or_explain(Loop& loop, const Address& address, Loop::Connected accepted) {
  try {
    return loop.listen(address, std::move(accepted));
  } catch (const SystemError& error) {
    const bool is_taken = error.code() == EADDRINUSE;
    throw Error({.file = address.text(),
                 .cause = is_taken ? "cannot listen: the port is already in use" : error.what(),
                 .remedy = std::string(is_taken ? "is om-capture running already? If not, " : "") +
                           "choose another port, as with --listen 127.0.0.1:8081, or set capture.listen"});
  }
}

}  // namespace

void serve(cli::Tool& tool, Settings settings) {
  allow_many_connections();
  const Store& store = tool.store();
  // Exchanges that are open when the loop ends hold taps, so the recorder must outlive the loop. It is
  // constructed only after the port is bound, so that a run that cannot start does not touch the spool.
  std::optional<Recorder> recorder;
  Loop loop;
  std::optional<Proxy> proxy;
  loop.stop_on_signals();
  settings.listen = listen_or_explain(
      loop, *settings.listen, [&](std::shared_ptr<Channel> client, const std::string& failure) {
        if (client)
          return failure.empty() ? proxy->accept(std::move(client))
                                 : proxy->refuse(std::move(client), failure);
        recorder->warn({.cause = "cannot accept a connection: " + failure, .remedy = "raise `ulimit -n`"});
      });
  Authority authority(store);
  recorder.emplace(store, tool.config(), settings, tool.diagnostics());
  proxy.emplace(loop, settings, authority, *recorder);

  const std::string address = settings.listen->text();
  const std::optional<Lock> running = Lock::try_acquire(store.lock_file("capture"));
  if (running) replace_file(address_path(store), address + "\n", Durability::kCache);
  tool.diagnostics().note("listening on " + address);
  if (::isatty(STDERR_FILENO) != 0) {
    tool.diagnostics().note(
        fmt::format("in a shell: eval \"$(om-capture --env)\"; in a browser: om-capture --trust, and the PAC "
                    "file http://{}{}",
                    address, kPacPath));
  }
  if (current_pause(store))
    tool.diagnostics().warning({.cause = "recording is paused", .remedy = "om-capture --resume"});
  loop.run(Loop::Wakeups::kBatched);
}

}  // namespace om::capture
