#include "tools/om-capture/setup/shell.h"

#include <openssl/x509.h>

#include <algorithm>
#include <array>
#include <set>

#include "common/base/shell.h"
#include "common/base/strings.h"
#include "common/os/files.h"
#include "common/store/capture_files.h"

namespace om::capture {
namespace {

// The first three replace a program's roots, so they get a bundle with the system's. The others add to them.
constexpr std::array kReplacingVariables{"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"};
constexpr std::array kAddingVariables{"NODE_EXTRA_CA_CERTS", "CODEX_CA_CERTIFICATE"};

// The system's roots, those that the shell already names, such as a company's, and ours: each once, so that
// running it again changes nothing.
void write_bundle(const Store& store, const Settings& settings) {
  std::vector<std::string> files{X509_get_default_cert_file()};
  for (const char* name : kReplacingVariables) files.push_back(environment(name).value_or(""));
  for (const char* name : kAddingVariables) files.push_back(environment(name).value_or(""));
  files.insert(files.end(), settings.upstream_roots.begin(), settings.upstream_roots.end());
  files.push_back(ca_certificate_path(store));

  constexpr std::string_view kBegin = "-----BEGIN CERTIFICATE-----";
  constexpr std::string_view kEnd = "-----END CERTIFICATE-----";
  std::set<std::string> certificates;
  for (const std::string& file : files) {
    const std::string text = read_file_if_exists(file).value_or("");
    for (std::size_t begin = text.find(kBegin); begin != std::string::npos;
         begin = text.find(kBegin, begin + 1)) {
      const std::size_t end = text.find(kEnd, begin);
      if (end != std::string::npos) certificates.insert(text.substr(begin, end + kEnd.size() - begin));
    }
  }
  replace_file(bundle_path(store), join(certificates, "\n") + "\n");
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
  write_bundle(store, settings);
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

  for (const auto& [name, path] : {std::pair{"ANTHROPIC_BASE_URL", "/anthropic"},
                                   {"OPENAI_BASE_URL", "/openai/v1"},
                                   {"GOOGLE_GEMINI_BASE_URL", "/gemini"}}) {
    // Pointing it at the maker instead would send that server's key to the maker.
    if (environment(name).value_or(proxy).starts_with(proxy)) {
      set(name, environment(name).value_or(proxy + path));
    } else {
      diagnostics.warning({.cause = std::string(name) + " names another server and is left as it is",
                           .remedy = "to record that server, add it to capture.routes; see om-capture(1)"});
    }
  }
  return lines;
}

}  // namespace om::capture
