#include "tools/om-capture/setup/shell.h"

#include <algorithm>
#include <array>

#include "common/base/os/files.h"
#include "common/base/util/shell.h"
#include "common/base/util/strings.h"
#include "common/store/files/capture_files.h"
#include "tools/om-capture/setup/roots.h"

namespace om::capture {
namespace {

// The first three replace a program's roots, so their bundle includes the system's. The others add roots.
constexpr std::array kReplacingVariables{"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"};
constexpr std::array kAddingVariables{"NODE_EXTRA_CA_CERTS", "CODEX_CA_CERTIFICATE"};

// Writes the system's roots, those that the shell's variables already name, and our CA. Each appears once, so
// a second run changes nothing. Returns whether the bundle is complete enough to replace a program's roots.
bool write_bundle(const Store& store, const Settings& settings) {
  Certificates all = system_roots();
  bool is_whole = !all.empty();
  for (const char* name : kReplacingVariables) {
    all.merge(certificates_at(environment(name).value_or("")));
    is_whole |= environment(name).has_value();
  }
  for (const char* name : kAddingVariables) all.merge(certificates_at(environment(name).value_or("")));
  for (const std::string& file : settings.upstream_roots) all.merge(certificates_at(file));
  all.merge(certificates_at(ca_certificate_path(store)));
  replace_file(bundle_path(store), join(all, ""));
  return is_whole;
}

std::string unproxied_hosts() {
  const std::string given = environment("NO_PROXY").value_or(environment("no_proxy").value_or(""));
  std::vector<std::string_view> hosts = split(given, ',');
  std::erase(hosts, "");
  for (const std::string_view host : {"localhost", "127.0.0.1", "::1"}) {
    if (std::ranges::count(hosts, host) == 0) hosts.push_back(host);
  }
  return join(hosts, ",");
}

}  // namespace

std::string shell_exports(const Store& store, const Settings& settings, Diagnostics& diagnostics) {
  if (!write_bundle(store, settings)) {
    throw Error(
        "the system's root certificates were not found, and without them this shell would trust no other "
        "site",
        "install ca-certificates, or name their file in SSL_CERT_FILE");
  }
  const std::string proxy = "http://" + settings.listen->text();
  const std::string bundle = std::filesystem::absolute(bundle_path(store));
  const std::string certificate = std::filesystem::absolute(ca_certificate_path(store));
  std::string lines;
  const auto set = [&](std::string_view name, std::string_view value) {
    lines.append("export ").append(name).append("=").append(shell_word(value)).append("\n");
  };

  const std::string earlier = environment("HTTPS_PROXY").value_or(environment("https_proxy").value_or(proxy));
  if (earlier != proxy && !settings.upstream_proxy) {
    diagnostics.warning({.cause = "HTTPS_PROXY named another proxy, which this shell will no longer use",
                         .remedy = "if your network needs it, start om-capture with --upstream-proxy URL"});
  }
  for (const char* name : {"HTTPS_PROXY", "https_proxy"}) set(name, proxy);
  for (const char* name : {"NO_PROXY", "no_proxy"}) set(name, unproxied_hosts());
  set("NODE_USE_ENV_PROXY", "1");
  for (const char* name : kReplacingVariables) set(name, bundle);
  for (const char* name : kAddingVariables)
    set(name, environment(name).value_or(certificate) == certificate ? certificate : bundle);

  // Anthropic's and Google's clients already use HTTPS_PROXY, and with a base URL they sign in differently or
  // turn features off. A base URL that names another server is not changed, because that server's key would
  // then be sent to OpenAI.
  if (const auto given = environment("OPENAI_BASE_URL"); given.value_or(proxy).starts_with(proxy)) {
    set("OPENAI_BASE_URL", given.value_or(proxy + "/openai/v1"));
  }
  for (const char* name : {"ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "GOOGLE_GEMINI_BASE_URL"}) {
    if (environment(name).value_or(proxy).starts_with(proxy)) continue;
    diagnostics.warning({.cause = std::string(name) + " names another server and is left as it is",
                         .remedy = "to record that server, add it to capture.routes; see om-capture(1)"});
  }
  return lines;
}

}  // namespace om::capture
