#include "common/base/http/base_url.h"

#include <algorithm>

#include "common/base/os/platform.h"
#include "common/base/util/strings.h"

namespace om {

std::optional<BaseUrl> BaseUrl::parse(std::string_view text) {
  while (text.ends_with('/')) text.remove_suffix(1);
  const std::optional<Url> url = Url::parse(text);
  const auto is_plain = [](char c) { return is_alnum(c) || contains("/.-_~%:@+", {&c, 1}); };
  if (!url || !text.starts_with("http") || contains(text, "#") || !std::ranges::all_of(url->target, is_plain))
    return std::nullopt;
  return BaseUrl{url->secure, url->address.host, url->origin(), url->target};
}

std::string BaseUrl::key_variable() const {
  const auto named = parse(environment("OPENAI_BASE_URL").value_or(""));
  if (is_openai() || (named && named->origin == origin)) return "OPENAI_API_KEY";
  std::string name = "ONEMEMORY_KEY_";
  for (const char c : contains(host, ":") ? '[' + host + ']' : host) {
    // A hyphen gives two underscores, so that llm-example.org does not get the key of llm.example.org.
    if (c == '-') name += '_';
    name += is_alnum(c) ? to_upper(c) : '_';
  }
  return name;
}

}  // namespace om
