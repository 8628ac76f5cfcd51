// The URL of a model server, and which key belongs to it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace om {

struct BaseUrl {
  bool secure = false;
  std::string host;    // Lower case; an IPv6 address keeps its brackets.
  std::string origin;  // Scheme, host and any port.
  std::string path;    // Without a final slash.

  // Takes only http[s]://HOST[:PORT][/PATH] in plain characters: no password, no query, and nothing that
  // libcurl could read as another host than we do.
  static std::optional<BaseUrl> parse(std::string_view text);

  std::string text() const { return origin + path; }
  bool is_loopback() const;
  bool is_openai() const { return origin == "https://api.openai.com"; }

  // The variable that holds this host's key: OPENAI_API_KEY for OpenAI and for the server that
  // OPENAI_BASE_URL names, else as ONEMEMORY_KEY_LLM_EXAMPLE_ORG is for llm.example.org. The name follows
  // from the host, so no change to a config file can send a key elsewhere.
  std::string key_variable() const;
};

}  // namespace om
