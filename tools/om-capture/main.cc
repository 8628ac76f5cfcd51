// om-capture: relays the user's own AI traffic, and prints each chat turn in it.
#include "common/base/util/utf8.h"
#include "common/capture/privacy.h"
#include "common/cli/tool.h"
#include "common/store/files/capture_files.h"
#include "tools/om-capture/serve.h"
#include "tools/om-capture/settings.h"
#include "tools/om-capture/setup/authority.h"
#include "tools/om-capture/setup/shell.h"
#include "tools/om-capture/setup/trust.h"

namespace {

using namespace om;
using namespace om::capture;

void start_pause(cli::Tool& tool, const std::string& duration) {
  const Pause made = pause_recording(
      tool.store(), duration.empty() ? std::nullopt : std::optional(parse_duration(duration)));
  tool.output().line("Chats are relayed but not recorded until " +
                     (made.until ? format_time(*made.until) : "om-capture --resume") + ".");
}

void print_exports(cli::Tool& tool, Settings settings) {
  if (!settings.listen) settings.listen = Address::parse(running_address(tool.store()));
  settings.complete(tool.config());
  tool.output().write(shell_exports(tool.store(), settings, tool.diagnostics()));
}

void print_trust(cli::Tool& tool) {
  const std::vector<std::string> titles = trusted_by(tool.store());
  for (const std::string& title : titles) tool.output().line(printable_line(title));
  if (titles.empty()) tool.set_status(1);
}

}  // namespace

int main(int argc, char** argv) {
  cli::Tool tool({.name = "om-capture",
                  .summary = "Relay your own AI traffic, and print each chat turn in it as a line of JSON.",
                  .operands = "[--pause [DURATION]]",
                  .examples = R"sh(
om-capture | om-score
eval "$(om-capture --env)"
ANTHROPIC_BASE_URL=http://127.0.0.1:8080/anthropic claude
om-capture --trust && chromium --proxy-pac-url=http://127.0.0.1:8080/proxy.pac
om-capture --pause 30m)sh"});
  Settings settings;
  bool ca_path = false, env = false, trust = false, untrust = false, trusted = false, agreed = false,
       pauses = false, resumes = false;
  const auto setter = [&](void (Settings::*set)(std::string_view)) {
    return [&settings, set](const std::string& value) { (settings.*set)(value); };
  };
  tool.option("listen", "ADDR:PORT", "Listen on this loopback address (127.0.0.1:8080)",
              setter(&Settings::set_listen));
  tool.option("tunnel", "HOST", "Leave this AI host encrypted and unrecorded",
              setter(&Settings::add_tunnelled_host));
  tool.flag("temporary-chats", "Record temporary and incognito chats too", settings.records_temporary);
  tool.option("profile", "NAME", "Put the turns in this profile", settings.profile);
  tool.option("upstream-proxy", "URL", "Go out through this HTTP proxy",
              setter(&Settings::set_upstream_proxy));
  tool.option("upstream-ca", "FILE", "Trust these roots too when verifying servers", settings.upstream_roots);
  tool.option("connect-to", "HOST:PORT:ADDR:PORT", "Connect to ADDR:PORT in place of HOST:PORT, as curl does",
              setter(&Settings::add_redirection));
  tool.flag("v,verbose", "Log each request's host, path and outcome", settings.verbose);
  tool.flag("env", "Print the variables that set a shell up", env);
  tool.flag("ca-path", "Print the path of the CA's certificate, creating it if need be", ca_path);
  tool.flag("trust", "Show how browsers and the system come to trust the CA, and offer to do it", trust);
  tool.flag("untrust", "The reverse of --trust", untrust);
  tool.flag("trusted", "List what trusts the CA; exit 1 if nothing does", trusted);
  tool.flag("y,yes", "With --trust or --untrust: do not ask", agreed);
  tool.flag("pause", "Stop recording for DURATION, such as 30m, or until --resume", pauses);
  tool.flag("resume", "Record again", resumes);

  return tool.run(argc, argv, [&] {
    const std::vector<std::string>& operands = tool.operands();
    if (ca_path + env + trust + untrust + trusted + pauses + resumes > 1) {
      throw Error("--env, --ca-path, --trust, --untrust, --trusted, --pause and --resume go one at a time");
    }
    if (operands.size() > (pauses ? 1 : 0)) {
      throw Error("unexpected argument \"" + operands.back() + "\"", "see om-capture --help");
    }
    if (ca_path || env || trust) const Authority created_if_need_be(tool.store());

    if (ca_path)
      return tool.output().line(std::filesystem::absolute(ca_certificate_path(tool.store())).string());
    if (env) return print_exports(tool, settings);
    if (trust || untrust) return change_trust(tool, trust, agreed);
    if (trusted) return print_trust(tool);
    if (pauses) return start_pause(tool, operands.empty() ? "" : operands[0]);
    if (resumes)
      return tool.output().line(resume_recording(tool.store()) ? "Chats are recorded again."
                                                               : "There was no pause.");
    settings.complete(tool.config());
    serve(tool, settings);
  });
}
