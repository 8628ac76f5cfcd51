#include "tools/om-init/permissions.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/http/base_url.h"
#include "common/base/json/writer.h"
#include "common/base/util/strings.h"
#include "common/mcp/tools.h"
#include "common/store/config/keys.h"

namespace om::init {
namespace {

using setup::Words;

constexpr std::string_view kMark =
    "# Written by om-init, which changes and removes it while this line is here.";

std::optional<BaseUrl> embeddings_server(const Config& config) {
  return BaseUrl::parse(config.text("embeddings.url").value_or(""));
}

}  // namespace

Words read_only_tools() {
  Words names;
  for (const mcp::ToolDefinition& tool : mcp::tool_definitions()) {
    if (tool.effect == mcp::Effect::kReads) names.emplace_back(tool.name);
  }
  return names;
}

Words claude_approvals(std::string server) {
  std::ranges::replace_if(
      server, [](char c) { return !is_alnum(c) && c != '-'; }, '_');
  Words rules = read_only_tools();
  for (std::string& rule : rules) rule = fmt::format("mcp__{}__{}", server, rule);
  return rules;
}

std::string gemini_policy(const std::string& server) {
  // JSON strings and lists are valid TOML. The priority is low, so that any rule of the user's wins.
  return fmt::format(
      "{}\n[[rule]]\nmcpName = {}\ntoolName = {}\ntoolAnnotations = {{ readOnlyHint = true }}\n"
      "decision = \"allow\"\npriority = 1\n",
      kMark, json::Writer().value(server).take(), json::Writer().list(read_only_tools()).take());
}

bool is_our_policy(std::string_view text) { return text.starts_with(kMark); }

Words key_variables(const Config& config) {
  const auto url = embeddings_server(config);
  return url ? Words{url->key_variable()} : Words();
}

Words needed_variables(const Config& config) {
  // These decide what is stored and where, so they are passed on even if they are not set now.
  Words names{"ONEMEMORY_HOME", "ONEMEMORY_PROFILE", "ONEMEMORY_EXCLUDE_PROJECTS",
              "ONEMEMORY_REDACT_PATTERNS"};
  const auto add_if_set = [&](const std::string& name) {
    if (environment(name) && std::ranges::count(names, name) == 0) names.push_back(name);
  };
  for (const Key& key : known_keys()) add_if_set(variable_for(key.path));
  if (const auto url = embeddings_server(config)) {
    names.push_back(url->key_variable());
    for (const char* name : {"OPENAI_BASE_URL", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy",
                             "SSL_CERT_FILE", "SSL_CERT_DIR", "CURL_CA_BUNDLE"})
      add_if_set(name);
  }
  return names;
}

}  // namespace om::init
