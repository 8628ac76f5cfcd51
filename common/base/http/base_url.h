// The base URL of a model server, and the environment variable that holds its API key.
#pragma once

#include "common/base/http/url.h"

namespace om {

struct BaseUrl {
  bool secure = false;
  std::string host;    // As in an Address.
  std::string origin;  // Scheme, host and any port.
  std::string path;    // Without a final slash.

  // Accepts only http[s]://HOST[:PORT][/PATH], with no password, query or fragment.
  static std::optional<BaseUrl> parse(std::string_view text);

  std::string text() const { return origin + path; }
  bool is_loopback() const { return om::is_loopback(host); }
  bool is_openai() const { return origin == "https://api.openai.com"; }

  // Returns OPENAI_API_KEY for OpenAI and for the server that OPENAI_BASE_URL names. Other servers each have
  // their own variable, such as ONEMEMORY_KEY_LLM_EXAMPLE_ORG for llm.example.org. The name is derived from
  // the host, so editing a config file cannot send a key to another server.
  std::string key_variable() const;
};

}  // namespace om
