#include "tools/om-capture/setup/trust.h"

#include <openssl/pem.h>

#include "tests/support/test.h"
#include "tests/tools/om-capture/rig.h"

namespace om::test {
namespace {

// Runs `openssl verify -x509_strict` on a certificate that the sandbox's CA issues for `host`.
Result verify_signed_for(const Sandbox& sandbox, const std::string& host) {
  const std::string root(trim(sandbox.quietly("om-capture --ca-path")));
  capture::Authority authority{Store(sandbox.store())};
  const Path leaf = sandbox.home() / "leaf.pem";
  PEM_write_bio_X509(capture::Owned<BIO>(BIO_new_file(leaf.c_str(), "w")).get(),
                     authority.identity_for(host).certificate.get());
  return sandbox.run({"openssl", "verify", "-x509_strict", "-purpose", "sslserver", "-CAfile", root, leaf});
}

}  // namespace

TEST_CASE("a certificate from the CA for another host or an IP address fails verification") {
  const Sandbox sandbox;
  CHECK(verify_signed_for(sandbox, "chatgpt.com").status == 0);
  for (const char* host : {"bank.example", "google.com", "notchatgpt.com", "chatgpt.com.example"}) {
    CHECK_THAT(verify_signed_for(sandbox, host).err, has("permitted subtree violation"));
  }
  for (const char* address : {"127.0.0.1", "::1"}) {
    CHECK_THAT(verify_signed_for(sandbox, address).err, has("excluded subtree violation"));
  }
  CHECK_THAT(sandbox.quietly("openssl x509 -noout -text -in \"$(om-capture --ca-path)\""),
             has("Name Constraints: critical"));
}

TEST_CASE("each store has a CA of its own with a private key") {
  const Sandbox sandbox;
  const std::string print = "cat \"$(om-capture --ca-path)\"";
  const std::string first = sandbox.quietly(print);
  CHECK(sandbox.quietly(print) == first);
  CHECK(Sandbox().quietly(print) != first);
  const Path key = sandbox.store() / "local/capture/ca.key";
  CHECK(std::filesystem::status(key).permissions() == std::filesystem::perms{0600});
  std::filesystem::permissions(key, std::filesystem::perms{0644});
  CHECK_THAT(sandbox.run({"om-capture", "--ca-path"}).err, has("chmod 600"));
  remove_file(key);
  CHECK_THAT(sandbox.run({"om-capture", "--ca-path"}).err, has("make a new CA"));
}

TEST_CASE("a host that is not a chat host or is named by --tunnel is not decrypted") {
  const std::string host = GENERATE("ab.chatgpt.com", "chatgpt.com");
  Rig rig(host);
  rig.start({"--tunnel", "chatgpt.com", "--verbose"});
  WireCase given = wire_case("chatgpt-v1-basic");
  given.url = "https://" + host + given.request.url.target;
  // curl trusts only the server's own root, so it would reject a certificate from the proxy.
  rig.chat(given, {"--cacert", rig.server.root()});
  const Result result = rig.stop();
  CHECK(result.out.empty());
  CHECK(result.err == "om-capture: CONNECT " + host + ":443: tunnelled\n");
}

TEST_CASE("a server with the wrong name or an unknown root gets no request") {
  const bool knows_root = GENERATE(true, false);
  bool reached = false;
  Rig rig(knows_root ? "claude.ai" : "api.anthropic.com", Protocol::kHttp2,
          [&](Loop&, const auto&) { reached = true; });
  Words command = rig.command();
  if (!knows_root) command.erase(command.begin() + 3, command.begin() + 5);
  rig.adopt(rig.sandbox.start(command));
  CHECK(rig.ask(wire_case("anthropic-json"), {"-o", "/dev/null", "-w", "%{http_code}"}).finish().out ==
        "502");
  CHECK_THAT(rig.stop().err, has("refused the certificate of api.anthropic.com") && has("--upstream-ca"));
  CHECK_FALSE(reached);
}

TEST_CASE("a web page cannot use the proxy's own paths even after DNS rebinding") {
  Rig rig("api.anthropic.com", Protocol::kHttp2,
          [](Loop&, const auto& call) { respond(*call->stream, 200, ""); });
  rig.start();
  const auto status_with = [&](const std::string& header, const std::string& path) {
    return rig.curl({"--noproxy", "*", "-H", header, "-o", "/dev/null", "-w", "%{http_code}", rig.url(path)})
        .finish()
        .out;
  };
  for (const char* path : {"/anthropic/v1/models", "/proxy.pac"}) {
    CHECK(status_with("Host: localhost:1", path) == "200");
    CHECK(status_with("Sec-Fetch-Mode: cors", path) == "200");  // Node's fetch sends it.
    for (const char* header : {"Origin: https://page.example", "Origin: null", "Sec-Fetch-Site: cross-site",
                               "Host: page.example:8080", "Host: 127.0.0.1.page.example", "Host:"}) {
      CAPTURE(path, header);
      CHECK(status_with(header, path) == "403");
    }
  }
}

TEST_CASE("an API request from another site's page is relayed but not recorded") {
  Rig rig("api.anthropic.com");
  rig.start();
  rig.chat(wire_case("anthropic-json"), {"-H", "Origin: https://page.example"});
  rig.chat(wire_case("anthropic-stream"), {"-H", "Origin: http://localhost:3000"});
  CHECK(summaries(turns_in(rig.stop().out)) == summaries(wire_case("anthropic-stream").expected));
}

TEST_CASE("bad flags and settings are refused with their cause") {
  const Sandbox sandbox;
  const auto complaint = [&](Words flags) {
    flags.insert(flags.begin(), {"om-capture", "--env"});
    const Result result = sandbox.run(flags);
    return result.status == 2 && result.out.empty() ? result.err : "accepted";
  };
  for (const char* address : {"0.0.0.0:8080", "[::]:8080", "192.0.2.1:8080"})
    CHECK_THAT(complaint({"--listen", address}), has("only a loopback"));
  CHECK_THAT(complaint({"--listen", "127.0.0.1:99999"}), has("such as"));
  CHECK_THAT(complaint({"--connect-to", "a:1:b"}), has("HOST:PORT:ADDR:PORT"));
  CHECK_THAT(complaint({"--upstream-proxy", "socks5://a:1"}), has("an HTTP proxy"));
  CHECK_THAT(complaint({"--tunnel", "chatgtp.com"}), has("chatgpt.com"));
  CHECK_THAT(complaint({"--resume"}), has("one at a time"));
  CHECK_THAT(sandbox.run({"om-capture", "--pause", "10"}).err, has("such as 20m"));
  sandbox.write(".onememory/config.json", R"({"capture":{"routes":{"x":"localhost:1"}}})");
  CHECK_THAT(complaint({}), has("capture.routes"));
  sandbox.write(".onememory/config.json", R"({"capture":{"upstream_proxy":"http://me:hush@a:1"}})");
  CHECK_THAT(complaint({}), has("ONEMEMORY_CAPTURE_UPSTREAM_PROXY") && !has("hush"));
}

TEST_CASE("a shell is set up for the running proxy and keeps its own settings") {
  Rig rig("claude.ai", Protocol::kHttp2,
          [](Loop&, const auto& call) { respond(*call->stream, 200, "reached"); });
  rig.sandbox.environment["ONEMEMORY_HOME"] = rig.sandbox.home() / "it's a $store";
  rig.start();
  CHECK(
      rig.sandbox.quietly(
          R"sh(eval "$(om-capture --env)" && [ -n "$https_proxy" ] && curl -sS https://claude.ai/ && echo " $ANTHROPIC_BASE_URL$GOOGLE_GEMINI_BASE_URL$OPENAI_BASE_URL")sh") ==
      "reached " + rig.url("/openai/v1\n"));
  CHECK(rig.sandbox.quietly(R"sh(eval "$(om-capture --env)"; om-capture --env)sh") ==
        rig.sandbox.quietly("om-capture --env"));

  rig.sandbox.environment.insert({{"OPENAI_BASE_URL", "https://gateway.example"},
                                  {"no_proxy", "intranet"},
                                  {"NODE_EXTRA_CA_CERTS", rig.server.root()}});
  const Result result = rig.sandbox.shell(
      R"sh(eval "$(om-capture --env)"; echo "$OPENAI_BASE_URL $NO_PROXY"; cat "$NODE_EXTRA_CA_CERTS")sh");
  CHECK(result.out.starts_with("https://gateway.example intranet,localhost,127.0.0.1,::1\n"));
  CHECK(contains(result.out, read_file(rig.server.root())));
  CHECK_THAT(result.err, has("OPENAI_BASE_URL names another server"));
}

TEST_CASE("trust stores are changed only on consent") {
  Sandbox sandbox;
  sandbox.environment["PATH"] = write_stand_ins(
      sandbox, {"certutil", "install", "mkdir", "rm", "security", "sudo", "update-ca-certificates"});
  sandbox.write(".mozilla/firefox/my profile/cert9.db", "");
  const auto commands = [&] { return read_file_if_exists(sandbox.home() / "commands").value_or(""); };
  for (const char* answer : {"", "n\n", "\n"}) {
    CHECK_THAT(sandbox.run({"om-capture", "--trust"}, answer).out,
               has("Chrome") && has("Firefox") && has("macOS") && has("Nothing was changed"));
  }
  CHECK(commands().empty());
  CHECK(sandbox.run({"om-capture", "--trust"}, "y\n").status == 0);
  CHECK_THAT(commands(), has("firefox/my profile -A -t C,, -n OneMemory CA") &&
                             has(kIsMacOs ? "add-trusted-cert" : "update-ca-certificates"));
  CHECK_THAT(sandbox.run({"om-capture", "--trusted"}).out, has("Firefox, profile my profile\n"));
  CHECK(sandbox.run({"om-capture", "--untrust", "--yes"}).status == 0);
  CHECK_THAT(commands(), has("firefox/my profile -D -n OneMemory CA"));

  remove_file(sandbox.home() / "stand-ins/certutil");
  const Result result = sandbox.run({"om-capture", "--trust", "--yes"});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, has("libnss3-tools"));
}

TEST_CASE("on macOS the CA goes into the keychain by sudo") {
  const Sandbox sandbox;
  const auto steps = capture::trust_steps(
      {.is_macos = true, .home = sandbox.home(), .certificate = "/ca.pem", .name = "CA"});
  CHECK(
      join(steps.back().commands.at(0), " ") ==
      "sudo security add-trusted-cert -d -r trustRoot -p ssl -k /Library/Keychains/System.keychain /ca.pem");
}

}  // namespace om::test
