// Do not change what these rules take: see secrets.h.
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "common/base/util/strings.h"
#include "common/store/redact/secrets.h"

namespace om {
namespace first {
namespace {

// Tokens that say what they are.
constexpr std::array kProviderTokens = std::to_array<std::string_view>({
    R"(sk-[A-Za-z0-9_-]{20,})",                              // OpenAI, Anthropic, OpenRouter, DeepSeek
    R"((?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,})",     // Stripe
    R"(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})",      // GitHub
    R"(gl(?:pat|rt|dt|ptt)-[\w.-]{19,}[\w-])",               // GitLab
    R"((?:AKIA|ASIA)[A-Z0-9]{16}\b)",                        // AWS
    R"(AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,})",  // Google
    R"((?:xox[a-z]|xapp)-[A-Za-z0-9-]{10,})",                // Slack
    R"(SG\.[\w-]{16,}\.[\w-]{16,})",                         // SendGrid
    R"((?:pypi-AgE|dckr_pat_|hvs\.|tskey-|sntry[su]_|sb_secret_|AGE-SECRET-KEY-1)[\w-]{20,})",
    R"((?:hf|npm|gsk|r8|shp(?:at|ss|ca)|do[opr]_v1|lin_api|ntn|sbp|glsa|pul)_[A-Za-z0-9]{30,})",
    R"((?:xai|pplx|nvapi|tvly)-[\w-]{30,}|dapi[0-9a-f]{32})",
    R"([0-9]{8,10}:AA[\w-]{30,})",         // Telegram
    R"(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)",  // JWT
});

constexpr const char* kProviderCues =
    "sk-|k_live_|k_test_|whsec_|ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|glrt-|gldt-|glptt-|akia|asia|"
    "aiza|"
    "ya00.|gocspx-|xox|xapp-|sg.|pypi-|dckr_|hvs.|tskey-|sntry|sb_secret|age-secret|hf_|npm_|gsk_|r0_|shpat_|"
    "shpss_|shpca_|_v0_|lin_api|ntn_|sbp_|glsa_|pul_|xai-|pplx-|nvapi-|tvly-|dapi|00:aa|eyj";

// The ends of kSecretName. Before a value, one is followed by a blank, a quote, a bracket or the sign itself.
std::string name_cues() {
  std::string cues =
      "passw|passphrase|passcode|secret|credential|authorization|_auth|contrase|senha|de passe";
  for (const std::string_view name : {"pass", "pwd", "pw", "token", "key", "key_base"}) {
    for (const std::string_view next : {":", "=", "\"", "'", "\\", "]", "\t", "  ", " \t", " :", " ="})
      cues.append("|").append(name).append(next);
  }
  return cues;
}

bool any(std::string_view text, bool (*test)(char)) { return std::ranges::any_of(text, test); }

bool is_literal(const Suspect& suspect) { return !is_placeholder(suspect.secret); }

// Not a word or a lower-case name like sk-learn-pipeline-tutorial.
bool is_random(const Suspect& suspect) {
  const std::string_view value = suspect.secret;
  return !is_placeholder(value) && (any(value, is_digit) || any(value.substr(1), is_upper));
}

// In a sentence, "the password is wrong" has the shape of "the password is hunter2".
bool is_no_word(const Suspect& suspect) {
  static const re2::RE2 ordinary(
      R"([\pL'’-]+|(?i:base64|sha-?\d+|md5|argon2\w*|utf-?8|\d{1,3}\+?|\d+-\w+)\S*|)"
      R"([\pL_]+(?:[./][\pL_]+)+|[\pL_.]+\(.*|[A-Z]+(?:_[A-Z]+)+)");
  const std::string_view value = suspect.secret;
  return !is_placeholder(value) && !re2::RE2::FullMatch({value.data(), value.size()}, ordinary);
}

// Between quotes a secret can be any word, but a sentence is a label or a message.
bool is_quoted_secret(const Suspect& suspect) {
  const std::string_view value = suspect.secret;
  const bool sentence = contains(value, " ") && is_upper(value.front()) && !any(value, is_digit);
  // In a lexer or a parser, token = "word".
  const bool lexeme =
      to_lower(suspect.match).starts_with("token") && value.size() < 16 && !any(value, is_digit);
  return !sentence && !lexeme && !is_placeholder(value);
}

// `PASSWORD=swordfish` is a secret. `password=password`, `token = lexer.next()` and `secret: string` are
// code.
bool is_bare_secret(const Suspect& suspect) {
  static const re2::RE2 code(
      R"([A-Za-z_][\w.]*(?:[(\[<]|::|->).*|[A-Za-z_]+(?:\.[A-Za-z_]\w*)+|[&*(\[=>].*|~?(?:/[a-z_.-][\w.-]*)+/?)");
  const std::string_view value = suspect.secret;
  if (is_placeholder(value) || re2::RE2::FullMatch({value.data(), value.size()}, code)) return false;
  const std::string_view name = suspect.match.substr(0, suspect.match.size() - value.size());
  if (name.starts_with("PWD=") && value.starts_with('/')) return false;
  const bool variable = !any(name, is_lower) && !contains(name, " =");
  return variable || is_no_word(suspect) ||
         (contains(to_lower(name), "pass") && name.ends_with('=') && !names_a_secret(value));
}

}  // namespace

bool is_placeholder(std::string_view value) {
  static const re2::RE2 pattern(
      R"(\$[{(].*|\$[A-Za-z_]+|\$[A-Z0-9_]+|[<{].*|%.*|\[REDACTED.*|[*xX.•…_-]+|)"
      R"((?i:(?:your|my|the|insert)[_ -].*(?:key|token|secret|password|here)|null|nil|none|true|false|undefined|)"
      R"(str|string|bearer|basic|password|secret|token|required|optional|include|same-origin|omit))");
  return re2::RE2::FullMatch({value.data(), value.size()}, pattern);
}

bool is_card_number(const Suspect& suspect) {
  const std::string_view value = suspect.secret;
  int sum = 0;
  int digits = 0;
  for (std::size_t at = value.size(); at-- > 0;) {
    if (!is_digit(value[at])) continue;
    const int digit = (value[at] - '0') * (digits++ % 2 + 1);
    sum += digit / 10 + digit % 10;
  }
  return sum % 10 == 0;
}

}  // namespace first

std::vector<SecretRule> first_rules() {
  using namespace first;
  constexpr auto kText = SecretRule::Reach::kText;
  const std::string name(kSecretName);
  const std::string quoted(kQuoted);
  const std::string argument = "(?:" + quoted + R"(|([^\s"'`-][^\s"'`]*)))";
  // Stops short of the punctuation that ends a sentence or a list.
  const std::string word = R"(([^\s"'`]{3,}[^\s"'`.,;:)\]}?]))";
  const std::string password =
      "(?i:pass(?:word|phrase|code|wort)|\\bpw|\\bpin(?: code)?|api key|access token|"
      "secret key|contraseña|senha|mot de passe)";
  const std::string said = password + R"((?i:(?: (?:for|to|of|on)(?: \S+){1,4}?)?)" +
                           R"((?: (?:is|was|ist|lautet|es|est|é|to)(?: now| still| just)?|'s):? +))";
  const std::string said_cues =
      "passwor|passphrase|passcode|pw |pw'|pin |pin'|api key|access token|secret key|contrase|senha|de passe";
  std::vector<SecretRule> rules{
      {"<private>", R"((?is)(<private>.*?(?:</private>|$)))", nullptr, kText},
      // A key that was pasted without its end goes as far as its base64 does.
      {"private key",
       R"((-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?:(?:\s|\\n)+[A-Z][\w-]+: [^\n\\]*)*)"
       R"((?:(?:\s|\\[nr])*[A-Za-z0-9+/=]{16,})*(?:[\s\\A-Za-z0-9+/=]{0,64}-----END [A-Z0-9 ]*-----)?))",
       nullptr, kText},
      {kProviderCues, R"((?:\b|\\n)()" + join(kProviderTokens, "|") + ")", is_random},
      {"hooks.slack|/webhooks/",
       R"(https://(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,}))"},
      {"://", R"(://[^\s/:@]*:([^\s/]+)@)", is_literal},
      {"://", R"(https?://([\w-]{20,})@)", is_random},
      {"key=|sig=|signature=|auth=|code=",
       R"((?i:[?&](?:key|sig|signature|x-amz-signature|auth|code))=([\w%.~+/-]{16,}))", is_random},
      {"authorization", R"((?i:authorization)["']?[ \t]*[:=][ \t]*["']?[A-Za-z-]+ +([\w.~+/=-]{8,}))",
       is_random},
      {"bearer ", R"(\b(?i:bearer) +([\w.~+/=-]{16,}))", is_random},
      {"cookie:", R"((?i:cookie): *([\w.-]+=[^\n"']{8,}))"},
      {name_cues(), name + R"(\\?["']?\]?(?:: *\w+)?[ \t]*(?::=|=>|[:=])[ \t]*(?:)" + quoted + ")",
       is_quoted_secret},
      {name_cues(), name + R"([ \t]*[:=][ \t]*([^\s"'`,;]{3,}[^\s"'`,;.)}]))", is_bare_secret},
      {"-pass|-token |-apikey |-api-key |-secret ",
       R"(--(?:[a-z]+-)*(?:password|passphrase|pass|token|api-?key|secret) +)" + argument, is_no_word},
      {"mysql|mariadb", R"(\b(?:mysql\w*|mariadb)\b[^\n|;]*? -p)" + argument, is_literal},
      {"sshpass|docker login|mongo",
       R"(\b(?:sshpass|docker login[^\n|;]*?|mongo(?:sh)? [^\n|;]*?) -p ?)" + argument, is_literal},
      {"redis-cli", R"(\bredis-cli\b[^\n|;]*? -a )" + argument, is_literal},
      {"curl", R"(\bcurl\b[^|;]*? (?:-u ?|--user[ =])["']?[^\s:"']+:([^\s"']+))", is_literal, kText},
      {"identified |password '",
       R"((?:(?i:identified (?:with \w+ )?by|with (?:encrypted )?password)|PASSWORD) '([^'\n]+)')",
       is_literal},
      {said_cues, said + "(?:" + quoted + ")", is_literal},
      {said_cues, said + word, is_no_word},
      {"密码|密碼|パスワード", R"((?:密码|密碼|パスワード)(?:是|为|は|：|:) *([!-~]{4,}))", is_literal},
      {"00000000|0000 0000|0000-0000",
       R"((?:^|[^\w.-])((?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|6011|65\d\d)(?:[ -]?\d{4}){3}|3[47]\d\d[ -]?\d{6}[ -]?\d{5})\b)",
       is_card_number},
  };
  for (SecretRule& rule : rules) rule.since = Edition::kFirst;
  return rules;
}

bool names_a_secret(std::string_view name) {
  static const re2::RE2 pattern("(?:" + std::string(first::kSecretName) + "|(?i:cookies?))$");
  return finds(name, pattern);
}

}  // namespace om
