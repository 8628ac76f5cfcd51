// Rules for <private> spans, private keys, providers' tokens, and secrets in URLs and HTTP headers.
#include <algorithm>
#include <array>

#include "common/base/util/strings.h"
#include "common/store/redact/bare_tokens.h"
#include "common/store/redact/rule_parts.h"
#include "common/store/redact/rules.h"
#include "common/store/redact/value_checks.h"

namespace om::secret {
namespace {

// Tokens with a recognisable prefix or format.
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

constexpr const char* kProviderKeywords =
    "sk-|k_live_|k_test_|whsec_|ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|glpat-|glrt-|gldt-|glptt-|akia|asia|"
    "aiza|"
    "ya00.|gocspx-|xox|xapp-|sg.|pypi-|dckr_|hvs.|tskey-|sntry|sb_secret|age-secret|hf_|npm_|gsk_|r0_|shpat_|"
    "shpss_|shpca_|_v0_|lin_api|ntn_|sbp_|glsa_|pul_|xai-|pplx-|nvapi-|tvly-|dapi|00:aa|eyj";

struct TokenFormat {
  std::string_view keywords;
  std::string_view pattern;
};

// clang-format off
constexpr auto kMoreProviderTokens = std::to_array<TokenFormat>({
    {"sq0atp-|sq0csp-|eaaa", R"(sq0(?:atp|csp)-[\w-]{22,}|EAAA[\w-]{56,})"},                    // Square
    {"eaab|eaac|eaag", R"(EAA[BCG][A-Za-z0-9]{80,})"},                                          // Meta
    {"atatt0|atctt0|atbb", R"(AT[AC]TT3[\w=-]{40,}|ATBB\w{28,})"},                              // Atlassian
    {"key-|-us0", R"(key-[0-9a-f]{32}\b|[0-9a-f]{32}-us\d{1,2}\b)"},                            // Mailgun, Mailchimp
    {"xkeysib-|xsmtpsib-|pmak-|nrak-|cfpat-|ltai", R"((?:xkeysib|xsmtpsib|PMAK|NRAK|CFPAT)-[\w-]{24,}|LTAI\w{16,20}\b)"},
    {"0//0|0q~", R"(1//0[\w-]{38,}|[\w~.-]{3}\dQ~[\w~.-]{30,33}[\w~-])"},                       // Google, Azure
    {"dp.st.|dp.pt.|dp.sa.|hvb.|atlasv0.", R"((?:dp\.(?:st|pt|sa)|hvb|\w{14}\.atlasv1)\.[\w.=-]{30,}[\w=-])"},
    {"sk.eyj|ops_eyj|glc_|fm0_|fo0_", R"((?:sk\.eyJ|ops_eyJ|glc_|fm[12]_|fo1_)[\w.+/=-]{30,}[\w=-])"},
    {"pscale_|pcsk_|lsv0_|figd_|napi_|rnd_|nfp_|vcp_|phx_|rpa_|jina_|fw_|re_|sk_|secret_|rubygems_|shppa_|"
     "sgp_|sqp_|squ_|ccipat_|bkua_|hrku-|csk-|fc-|pat-|gloas-|glcbt-|glsoat-|glagent-|cmvmdgtu|akcp",
     R"((?:(?:pscale_[a-z]+|pcsk|lsv2_[a-z]{2}|figd|napi|rnd|nfp|vcp|phx|rpa|jina|fw|re|sk|secret|rubygems|shppa|)"
     R"(sgp|sq[pu]|CCIPAT|bkua)_|(?:HRKU|csk|fc|pat-[a-z]{2}\d|gl(?:oas|cbt|soat|agent))-|cmVmdGtu|AKCp)[\w-]{24,})"},
    {" mt| nt| od| ot|=mt|\"mt|'mt", R"([MNO][TDjz][\w-]{22,24}\.[\w-]{6}\.[\w-]{27,40})"},    // Discord
    {"airtable|nsec0|sl.", R"(pat[A-Za-z0-9]{14}\.[0-9a-f]{64}|nsec1[a-z0-9]{58}|sl\.[\w.-]{100,}[\w-])"},  // Airtable, Nostr, Dropbox
    {"xprv|ls0tls0c", R"(xprv\w{100,}|LS0tLS1CRUdJTi(?:BS|BQUkl|BFQy|BPUEV|BFTk)[\w+/=]{40,})"},  // Encoded keys
});
// clang-format on

// Rejects lower-case names such as sk-learn-pipeline-tutorial.
bool has_digit_or_capital(const SecretCandidate& candidate) {
  const std::string_view value = candidate.secret;
  return !check::is_simple_placeholder(value) &&
         (has_any(value, is_digit) || has_any(value.substr(1), is_upper));
}

bool is_generated_but_not_hex(const SecretCandidate& candidate) {
  return !heuristic::is_hexadecimal(candidate.secret) && check::looks_generated(candidate.secret);
}

bool is_mostly_base64(const SecretCandidate& candidate) {
  std::size_t in_runs = 0;
  std::size_t run = 0;
  for (const char c : candidate.secret) {
    run = is_alnum(c) || c == '+' || c == '/' ? run + 1 : 0;
    in_runs += run == 24 ? run : run > 24 ? 1 : 0;
  }
  return 3 * in_runs > candidate.secret.size();
}

// Recognises Rust's PKey<Private>, which would otherwise open a span that runs to the end of the text.
bool is_type_argument(const SecretCandidate& candidate) {
  return !candidate.before.empty() && is_alnum(candidate.before.back()) &&
         candidate.secret.starts_with("<Private>") && !contains(candidate.secret, "<private>") &&
         !contains(to_lower(candidate.secret), "</private>");
}

bool is_header_alone(const SecretCandidate& candidate) {
  return candidate.secret.ends_with("-----") && !contains(candidate.secret, "END");
}

}  // namespace

std::vector<SecretRule> whole_key_rules() {
  using enum SecretRule::Reach;
  return {
      // A private key with extra characters on each line, as when quoted in an e-mail, a diff or a string
      // literal.
      {"private key",
       R"((?s)(-{4,5} ?BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-{4,5}.*?-{4,5} ?END [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-{4,5}))",
       is_mostly_base64, kText},
      {"glsa_", R"(\bglsa_\w{32}_[0-9a-f]{8}\b)"},
      {"akia|asia",
       R"(\bA[KS]IA[A-Z0-9]{16}\b[^\n]{0,24}?\n?[^\n]{0,24}?(?:[^\w+/]|\b)([A-Za-z0-9+/]{40})(?:[^\w+/=]|$))",
       is_generated_key, kNextLine},
  };
}

RuleGroups token_rules() {
  using enum SecretRule::Reach;
  std::vector<std::string_view> keywords;
  std::vector<std::string_view> patterns;
  for (const TokenFormat& token : kMoreProviderTokens) {
    keywords.push_back(token.keywords);
    patterns.push_back(token.pattern);
  }
  RuleGroups rules;
  rules.id_mask = {
      {"<private>", R"((?is)(<private>.*?(?:</private>|$)))", nullptr, kText, is_type_argument},
      // If the END line is missing, the key extends to the end of its base64.
      {"private key",
       R"((-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?:(?:\s|\\n)+[A-Z][\w-]+: [^\n\\]*)*)"
       R"((?:(?:\s|\\[nr])*[A-Za-z0-9+/=]{16,})*(?:[\s\\A-Za-z0-9+/=]{0,64}-----END [A-Z0-9 ]*-----)?))",
       nullptr, kText, is_header_alone},
      {kProviderKeywords, R"((?:\b|\\n)()" + join(kProviderTokens, "|") + ")", has_digit_or_capital},
      {"hooks.slack|/webhooks/",
       R"(https://(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,}))"},
      {"://", R"(://[^\s/:@]*:([^\s/]+)@)", is_not_simple_placeholder},
      {"://", R"(https?://([\w-]{20,})@)", has_digit_or_capital},
      {"key=|sig=|signature=|auth=|code=",
       R"((?i:[?&](?:key|sig|signature|x-amz-signature|auth|code))=([\w%.~+/-]{16,}))", has_digit_or_capital},
      {"authorization", R"((?i:authorization)["']?[ \t]*[:=][ \t]*["']?[A-Za-z-]+ +([\w.~+/=-]{8,}))",
       has_digit_or_capital},
      {"bearer ", R"(\b(?i:bearer) +([\w.~+/=-]{16,}))", has_digit_or_capital},
      {"cookie:", R"((?i:cookie): *([\w.-]+=[^\n"']{8,}))"},
  };
  rules.frozen = {
      // The rest of an outer <private> span, after a nested span has been redacted.
      {"[redacted]", R"((?is)(\[REDACTED\].*</private>))", nullptr, kText},
      {"<private ", R"((?is)(<private [^<>]*>.*?</private>))", nullptr, kText},
      {"private-lines:", R"(Private-Lines: \d+\s+((?:[\w+/=]+\r?\n)*[\w+/=]+)(?m:\r?$))", nullptr, kText},
      {join(keywords, "|"), R"((?:\b|\\n)()" + join(patterns, "|") + ")", is_generated_key},
      {"/bot0|/webhookb0/|/hooks/catch/|hooks.slack|/with/key/|alchemy.com|infura.io",
       R"((?:/bot\d{8,10}:|office\.com/webhookb2/|zapier\.com/hooks/catch/|slack\.com/(?:workflows|triggers)/|)"
       R"(/with/key/|alchemy\.com/v2/|infura\.io/v3/)([\w@/-]{12,}))",
       is_not_placeholder},
      {"appid=|apikey=|sas=|jwt=|sessionid=|access_key=",
       R"((?i)[?&;](?:appid|\w*apikey|sas|jwt|j?sessionid|access_key)=([\w%.~+/-]{16,}))", is_generated_key},
      // Connection strings without a scheme, or with a slash in the password.
      {"@tcp(|thin:|sqlplus ", R"(\w:([^\s:@"']+)@tcp\(|(?:oracle:thin:|sqlplus (?:-\w )?)\w+/([^\s@]+))",
       is_not_placeholder},
      {"sql://|gres://|db://|srv://|redis://|amqp://|amqps://|smtp://|ftp://",
       R"((?:sql|gres|db|srv|redis|amqps?|smtp|ftp)://[\w.-]*:([^\s@\d]\S*|\d+[^\s@\d/]\S*)@[\w.-]+)",
       is_not_placeholder},
      // Basic authentication, the private part of a JSON Web Key, and the account keys in a contract's
      // deployment config.
      {"basic |\"d\":|accounts:",
       R"re(\bBasic ([A-Za-z0-9+/]{14,}={0,2})|"d": ?"([\w-]{43,})"|\baccounts: *\[["'](0x[0-9a-fA-F]{64})\b)re",
       is_generated_key},
  };
  rules.editable = {
      // A webhook URL is a secret, because anyone who has it can post to it.
      {"hook/|hooks/|/hooks.", R"((?i:https?://[^\s"']*hook)[^\s"'?]*/([\w-]{20,})(?:[^\w./-]|\.?$))",
       is_generated_but_not_hex},
      // Twilio's token follows the account's id.
      {"\"ac|'ac", R"(\bAC[0-9a-f]{32}["'],\s*["']([0-9a-f]{32})\b)", nullptr, kNextLine},
  };
  return rules;
}

}  // namespace om::secret
