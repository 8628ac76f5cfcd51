// Do not change what these rules take, nor the shapes that they go by: see secrets.h.
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "common/base/util/strings.h"
#include "common/store/redact/redact.h"
#include "common/store/redact/secrets.h"
#include "common/store/redact/shapes.h"

namespace om {
namespace later {
namespace {

using enum SecretRule::Reach;

struct Token {
  std::string_view cues;
  std::string_view pattern;
};

// clang-format off
constexpr auto kTokens = std::to_array<Token>({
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

constexpr const char* kNameCues = "passw|passphrase|_pass|pwd|secret|token|_key|-key|apikey|credential";

// The part of the match before the secret.
std::string_view lead_of(const Suspect& suspect) {
  return {suspect.match.data(), static_cast<std::size_t>(suspect.secret.data() - suspect.match.data())};
}

std::string_view last_of(std::string_view text, std::size_t bytes) {
  return text.substr(text.size() - std::min(text.size(), bytes));
}

// The last name before the secret, other than the words that bring a value in.
std::string_view name_before(const Suspect& suspect) {
  std::string_view text = last_of(suspect.before, 160);
  const auto is_in_name = [](char c) { return is_alnum(c) || c == '_' || c == '-' || c == '.'; };
  for (;;) {
    while (!text.empty() && !is_alnum(text.back())) text.remove_suffix(1);
    const auto start = std::find_if_not(text.rbegin(), text.rend(), is_in_name).base();
    const std::string_view name(start, text.end());
    if (to_lower(name) != "value" && name != "--body" && name != "--value") return name;
    text.remove_suffix(name.size());
  }
}

bool is_given(const Suspect& suspect) { return !shape::is_stand_in(suspect.secret); }
bool is_key(const Suspect& suspect) { return shape::is_generated(suspect.secret); }

// Passes of a test or a compiler, the tokens of a lexer or a model, and those for paging.
bool is_namesake(const Suspect& suspect) {
  static const re2::RE2 name(
      R"((?i:(?:first|second|single|multi|forward|render|num|proxy|fastcgi|uwsgi|grpc|eos|bos|pad|unk|sep|cls|)"
      R"(mask|start|end|stop|next|page|current|last|prev|cancel|cancellation|max)[_.-]?(?:pass|token))$)");
  const std::string_view called = name_before(suspect);
  if (called == "PASS") return trim(suspect.before).ends_with(':');
  return finds(called, name) && (contains(to_lower(called), "page") || !is_key(suspect));
}

// AWS's "arn:...:secret:prod/db" says where a secret is kept.
bool is_in_resource_name(const Suspect& suspect) {
  static const re2::RE2 start(R"(\barn:[\w:-]+$)");
  return finds(last_of(suspect.before, 80), start);
}

bool is_password(const Suspect& suspect) {
  return shape::is_distinctive(suspect.secret) && !is_namesake(suspect);
}

bool is_named_secret(const Suspect& suspect) {
  const std::string_view name = name_before(suspect);
  if (is_namesake(suspect) || is_in_resource_name(suspect)) return false;
  return names_a_secret(name) ? is_password(suspect) : shape::is_secret_by_name(name, suspect.secret);
}

// Where nothing but a secret can follow its name, a plain word is a password too.
bool is_named_value(const Suspect& suspect) {
  // The next in a list of names is no value.
  static const re2::RE2 listed(R"(["'], *["'][\w.-]+["'], *["']$)");
  if (finds(last_of(suspect.before, 80), listed)) return false;
  const bool is_word = is_given(suspect) && !contains(suspect.secret, " ") &&
                       !names_a_secret(suspect.secret) && !shape::is_description(suspect.secret);
  const std::string_view name = name_before(suspect);
  return is_named_secret(suspect) || (is_word && names_a_secret(name) && contains(to_lower(name), "pass"));
}

bool is_strong_literal(const Suspect& suspect) {
  const std::string_view lead = lead_of(suspect);
  const bool is_enclosed = contains("\"'>", last_of(lead, 1));
  const std::string_view name = lead.substr(0, lead.find_first_of(" \"'(>"));
  const bool is_of_secret = names_a_secret(name) || to_lower(name) == "key" || to_lower(name) == "pass";
  const bool is_long_enough = suspect.secret.size() >= 16 || contains(to_lower(name), "pass");
  return is_enclosed && is_of_secret && is_long_enough && shape::is_strong(suspect.secret);
}

bool is_plain_password(const Suspect& suspect) {
  return is_given(suspect) && !contains(suspect.secret, " ") && !shape::is_description(suspect.secret);
}

// "The key" may be that of a cache or a table, and those are hashes and UUIDs.
bool is_key_in_prose(const Suspect& suspect) {
  static const re2::RE2 other(
      R"((?i)commit|sha|hash|digest|checksum|\bid\b|_id|uuid|public|cache|idempot|primary|foreign|finger|ssh-|)"
      R"(address|contract|revision|gpg|\btx|request|trace|partition|duplicate|etag|page|/)");
  static const re2::RE2 sure(
      R"((?i)(?:api|access|secret|private|auth|license|bot)[ _-]?(?:key|token)|secret|)"
      R"((?:token|\b(?:my|our) (?:\S+ ){0,2}key|\.(?:ai|io|com) key)\W+(?:is\W+)?$)");
  // A cache's key may be words before a hash.
  static const re2::RE2 labelled_hash(R"(^(?:[a-zA-Z]+-){2,}[0-9a-f]+$)");
  const std::string_view lead = last_of(suspect.before, lead_of(suspect).size() + 28);
  const bool is_hex = suspect.secret.find_first_not_of("0123456789abcdefABCDEFx-") == std::string_view::npos;
  return is_key(suspect) && !is_in_resource_name(suspect) &&
         !finds(last_of(lead, lead_of(suspect).size() + 14), other) &&
         !finds(suspect.secret, labelled_hash) && (!is_hex || finds(lead, sure));
}

bool is_mostly_base64(const Suspect& suspect) {
  std::size_t in_runs = 0;
  std::size_t run = 0;
  for (const char c : suspect.secret) {
    run = is_alnum(c) || c == '+' || c == '/' ? run + 1 : 0;
    in_runs += run == 24 ? run : run > 24 ? 1 : 0;
  }
  return 3 * in_runs > suspect.secret.size();
}

// Rust's PKey<Private>, which would take the rest of the text along.
bool is_type_argument(const Suspect& suspect) {
  return !suspect.before.empty() && is_alnum(suspect.before.back()) &&
         suspect.secret.starts_with("<Private>") && !contains(suspect.secret, "<private>") &&
         !contains(to_lower(suspect.secret), "</private>");
}

bool is_header_alone(const Suspect& suspect) {
  return suspect.secret.ends_with("-----") && !contains(suspect.secret, "END");
}

// Code and examples that the first rules take for a secret.
bool is_harmless(const Suspect& suspect) {
  static const re2::RE2 value(
      R"(^(?:[a-z]+_)+[a-z]+$|^[A-Z]+(?:_[A-Z]+)+$|^(?i:yes|no|on|off)\)?$|^[A-Z][a-z]+(?:Str|String)\b)");
  static const re2::RE2 naming(R"((?i)pass|pw|secret|token|key|cred|auth|^(?:yes|no|on|off)\b|str)");
  const std::string_view secret = suspect.secret;
  const std::string_view called = name_before(suspect);
  static const re2::RE2 message(R"((?i)^(?:must|should|cannot|is|please|invalid|enter) \w+ )");
  if (shape::is_stand_in(secret) || is_namesake(suspect) || finds(secret, message) ||
      is_in_resource_name(suspect)) {
    return true;
  }
  if (secret == called && contains(secret, "_")) return true;
  // password=hashed_password is an argument; PASSWORD=my_secret_password is not.
  return std::ranges::any_of(called, is_lower) && finds(secret, value) && finds(secret, naming) &&
         (is_upper(secret.front()) || (!suspect.before.ends_with('"') && !suspect.before.ends_with('\'') &&
                                       contains(lead_of(suspect), "=")));
}

bool is_other_number(const Suspect& suspect) {
  static const re2::RE2 label(
      R"((?i)(?:\b|_)(?:id|ids|order|tracking|timestamp|seed|nonce|offset|size|serial|inode|trace|span|imei|status)\W{1,5}$)");
  return finds(last_of(suspect.before, 20), label);
}

struct Phrases {
  std::string quoted{first::kQuoted};
  std::string argument = "(?:" + quoted + R"(|([^\s"'`-][^\s"'`]*)))";
  // One with a digit, a sign or a capital within. It stops short of the punctuation that ends a sentence.
  std::string word =
      R"([*"'`]*((?:(?:[^\s"'`*][^\s"'`]*)?[\d!@#$%&^]|[A-Za-z]*[a-z][A-Z])(?:[^\s"'`]*[^\s"'`*.,;:)\]}?])?))";
  std::string name = R"((?i:pass|pwd|secret|token|key|credential)[\w.-]*)";
  std::string password =
      R"((?i:\bpass(?:word|wd|phrase|code|wort)?|\bpwd?|kennwort|wachtwoord|contraseña|senha|)"
      R"(mot de passe|mdp|hasło|lösenord|şifrem?|(?:п|П)ароль|비밀번호))";
  std::string password_cues =
      "passw|passphrase|passcode|pass:|pass is|pw |pw:|pwd|kennwort|wachtwoord|contrase|senha|de "
      "passe|mdp|hasło|"
      "lösenord|şifre|ароль|비밀번호";
};

// These go first, since a first rule would take only a part of their secret, or the words that they go by.
std::vector<SecretRule> wider_rules() {
  return {
      // Quoted in a mail, in a diff or in a string of code.
      {"private key",
       R"((?s)(-{4,5} ?BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-{4,5}.*?-{4,5} ?END [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-{4,5}))",
       is_mostly_base64, kText},
      {"glsa_", R"(\bglsa_\w{32}_[0-9a-f]{8}\b)"},
      {"akia|asia",
       R"(\bA[KS]IA[A-Z0-9]{16}\b[^\n]{0,24}?\n?[^\n]{0,24}?(?:[^\w+/]|\b)([A-Za-z0-9+/]{40})(?:[^\w+/=]|$))",
       is_key, kNextLine},
  };
}

std::vector<SecretRule> token_rules() {
  std::vector<std::string_view> cues;
  std::vector<std::string_view> patterns;
  for (const Token& token : kTokens) {
    cues.push_back(token.cues);
    patterns.push_back(token.pattern);
  }
  return {
      // What is left of spans within a span.
      {"[redacted]", R"((?is)(\[REDACTED\].*</private>))", nullptr, kText},
      {"<private ", R"((?is)(<private [^<>]*>.*?</private>))", nullptr, kText},
      {"private-lines:", R"(Private-Lines: \d+\s+((?:[\w+/=]+\r?\n)*[\w+/=]+)(?m:\r?$))", nullptr, kText},
      {join(cues, "|"), R"((?:\b|\\n)()" + join(patterns, "|") + ")", is_key},
      {"/bot0|/webhookb0/|/hooks/catch/|hooks.slack|/with/key/|alchemy.com|infura.io",
       R"((?:/bot\d{8,10}:|office\.com/webhookb2/|zapier\.com/hooks/catch/|slack\.com/(?:workflows|triggers)/|)"
       R"(/with/key/|alchemy\.com/v2/|infura\.io/v3/)([\w@/-]{12,}))",
       is_given},
      {"appid=|apikey=|sas=|jwt=|sessionid=|access_key=",
       R"((?i)[?&;](?:appid|\w*apikey|sas|jwt|j?sessionid|access_key)=([\w%.~+/-]{16,}))", is_key},
      // Without a scheme, or with a slash in the password.
      {"@tcp(|thin:|sqlplus ", R"(\w:([^\s:@"']+)@tcp\(|(?:oracle:thin:|sqlplus (?:-\w )?)\w+/([^\s@]+))",
       is_given},
      {"sql://|gres://|db://|srv://|redis://|amqp://|amqps://|smtp://|ftp://",
       R"((?:sql|gres|db|srv|redis|amqps?|smtp|ftp)://[\w.-]*:([^\s@\d]\S*|\d+[^\s@\d/]\S*)@[\w.-]+)",
       is_given},
      // The last two are the private part of a JSON Web Key, and the accounts that deploy a contract.
      {"basic |\"d\":|accounts:",
       R"re(\bBasic ([A-Za-z0-9+/]{14,}={0,2})|"d": ?"([\w-]{43,})"|\baccounts: *\[["'](0x[0-9a-fA-F]{64})\b)re",
       is_key},
  };
}

std::vector<SecretRule> assignment_rules(const Phrases& p) {
  const std::string bare = R"(([^\s"'`,;<\\]{2,}[^\s"'`,;<\\.)}]))";
  return {
      // Any name with a telling part, also in Markdown and in JSON within a string.
      {std::string(kNameCues) + "|key:|key=|key =|key\"|auth\"|auth:|auth=|_pat|salt|psk|signing|hmac",
       R"((?i:pass|pwd|secret|token|key|credential|auth|_pat|salt|psk|signing|hmac)[\w.-]*[\\"'`*\]]* *(?:[:=]|=>|:=|\?=|\| ))"
       R"([ *]*(?:[bru]?[\\"'`]+)?)" +
           bare,
       is_named_secret},
      // <password>, <add key= value=>, define("PASSWORD", ...), a default of getenv(), and name: with value:.
      {kNameCues,
       p.name + R"((?:>([^\s<]{3,})</|["']?,?\s+(?:- )?["']?[Vv]alue["']?[ \t]*[:=] *)" + p.argument +
           R"(|["'](?:, *|\)? *(?:\|\||\?\?|or) )(?:)" + p.quoted + R"()|\((?:)" + p.quoted + R"()\)))",
       is_named_value, kNextLine},
      // Whatever the syntax: #define, a default on the next line, what a test types into a field.
      {"passw|_pass|secret|token|_key|apikey",
       p.name + R"([^\n]{0,24}?(?:\n[^\n"']{0,16})?[ (>]["']?([^\s"'<>]{8,64})["'<])", is_strong_literal,
       kNextLine},
      {"passw|secret|token|_key", p.name + R"( +(?:\|\||\?\?) +(?:)" + p.quoted + ")", is_named_value},
      {"auth=(|auth(|login(|credential(|credentials(",
       R"((?i:auth=?|login|credentials?)\((?:"[^"\n]*"|'[^'\n]*'|\w+), *(?:)" + p.quoted + ")",
       is_plain_password},
      // A blank for the sign: ENV, setx, aws configure set, gh secret set, and many a .conf.
      {"env |set |setx |set -|setenv ",
       R"(\b(?:ENV|setx|setenv|set(?: -\w+)*) +\S*)" + p.name + " +(?:--body |--value )?" + p.argument,
       is_named_value},
      {"requirepass|masterauth|login |rootpw|bindpw|auth_pass",
       R"((?m:(?:^[ \t]*(?:requirepass|masterauth|rootpw|bindpw|auth_pass)|--requirepass|)"
       R"((?:machine \S+\s+|^[ \t]*)login \S+\s+password) +))" +
           p.argument,
       is_plain_password, kNextLine},
  };
}

// Each that skips over other arguments is a rule of its own. As one of several choices, it would read to the
// end of the line again for every match of another.
std::vector<SecretRule> command_rules(const Phrases& p) {
  const auto after_others = [&](const char* cues, const std::string& command, const char* flag) {
    return SecretRule{cues, R"(\b(?:)" + command + R"()\b[^\n|;]*?)" + flag + p.argument, is_given};
  };
  return {
      after_others("sqlcmd|bcp |zip |mosquitto_|ipmitool", R"(sqlcmd|bcp|zip|unzip|mosquitto_\w+|ipmitool)",
                   " -P ?"),
      after_others("az login|oc login|podman login|registry login|cqlsh|0z |mongodump|mongorestore",
                   "(?:az|oc|podman|registry) login|cqlsh|7z|mongodump|mongorestore", " -p ?"),
      after_others("ldap", R"(ldap\w+)", " -w ?"),
      after_others("wifi connect", "wifi connect", " password "),
      after_others("smbclient", "smbclient", R"( -U ?[^\s%]+%)"),
      after_others("lftp|snmp|ssh-keygen|freerdp", R"(lftp|snmp\w+|ssh-keygen|[xw]l?freerdp\d?)",
                   R"( (?:-u [\w.@-]+,|-[AXNP] |/p:))"),
      {"storepass|keypass|pass:|htpasswd|wpa_passphrase|securestring|add_user|net user|authtoken|--cookie",
       R"((?:-(?:\w*storepass|keypass) |-pass(?:in|out|word)? pass:|\bhtpasswd -\w*b\w* \S+ \S+ |)"
       R"(\bwpa_passphrase (?:"[^"\n]*"|\S+) |ConvertTo-SecureString (?:-String )?|)"
       R"(rabbitmqctl add_user \S+ |\bnet user \w+ |add-authtoken |--cookie ))" +
           p.argument,
       is_given},
      {"echo |printf ",
       R"(\b(?:echo|printf)(?: -n)? +["']?(?:[\w.-]+:)?([^\s"'|]{3,})["']? *\| *)"
       R"((?:sudo -S|(?:sudo )?chpasswd|[^\n|]*--(?:password-stdin|with-token|stdin)))",
       is_given},
      {"-password |-pass |-token |-secret |-key |vault login",
       R"((?: --?[A-Za-z-]*(?i:password|pass|token|secret|(?:api|access|account|auth|private)-?key)|vault login) +)" +
           p.argument,
       is_password},
  };
}

std::vector<SecretRule> prose_rules(const Phrases& p) {
  const std::string mine =
      R"((?i:\b(?:my|our|his|her|their|wi-?fi|admin|root|sudo|new|temp|temporary) (?:[\w-]+ ){0,2})";
  return {
      // "password Tr0ub4dor", "the password should be ...", and the same on a line of its own.
      {p.password_cues, p.password + R"((?:는|은)?[*:=,-]*\s+)" + p.word, is_password, kNextLine},
      {p.password_cues,
       p.password +
           R"((?:,? [^\s.]+){0,10}?(?::|,| (?i:is|was|be|to|as|it's|its|try|use|now|=|-|->|—|ist|es|est|è|é|är))\s+)" +
           p.word,
       is_password, kNextLine},
      {"passw", p.word + R"((?i: (?:is|as|for) (?:my|the|our|a) (?:[\w-]+ ){0,2}password\b))", is_password},
      // One that nothing else looks like, anywhere in the sentence or after an address.
      {p.password_cues + "| / ",
       R"((?:^|\s)["'`]?(\S*[!@#$%&*]\S*[^\s"'`.,;:)?])\S*(?: \S+){0,8}? )" + p.password + "|" + p.password +
           R"((?: [^\s!@#$%&*]+){0,12} ["'`]?(\S*[!@#$%&*]\S*[^\s"'`.,;:)?])|@[\w.-]+ / (\S*[^\s.,;:)?]))",
       [](const Suspect& s) { return shape::is_strong(s.secret); }},
      // A plain word, if the sentence ends with it.
      {"password|passphrase",
       mine +
           R"(pass(?:word|phrase)(?: (?:for|to|on)(?: \S+){1,3}?)?(?: (?:is|was)(?: now| still| just)?:?|:) +))" +
           R"(([A-Za-z]{4,})(?m:[.,;!]? *$|[.,;!] | (?:btw|if|and|but|so)\b))",
       is_plain_password},
      {"login|log in|logged in|sign in|creds|credentials",
       R"((?i:\b(?:log ?in|logged in|sign in|creds|credentials)\b)[^\n./]{0,40}?[ :][\w.@+-]+(?: / |/|:))" +
           p.word,
       is_password},
      {"key |key:|token |token:|token,|key,|secret |secret:|clé|clave|chave|schlüssel|ключ|密钥|キー",
       R"((?:(?i:(?:\b|_)(?:key|token|secret|clave|chave))\b|clé|chlüssel|ключ|密钥|キー))"
       R"([^\n]{0,48}?(?:\n(?:```\w*)?|[ :"'`(])((?:0x)?[\w+/-]{20,}={0,2})(?:[^\w.(/-]|\.\s|\.?$))",
       is_key_in_prose, kNextLine},
      {"pin |pin:|pin=|cvv|cvc|security code|passcode|door code|gate code|alarm code",
       R"((?i:\b(?:pin(?: code| number)?|cv[vc]2?|(?:security|door|gate|alarm) code|passcode))(?: for(?: \w+){1,3})?(?:[:=] *| is | )(\d{3,8})\b)",
       [](const Suspect& s) { return s.secret.size() > 3 || !to_lower(s.match).starts_with("pin"); }},
      {"seed phrase|recovery phrase|mnemonic|seed words|app password",
       R"((?i:app password)[^\n:]{0,24}(?::| is) +(\w{4}(?: \w{4}){3})(?m:[.,]|$)|)"
       R"((?i:seed phrase|recovery phrase|mnemonic|seed words)(?: is:?|"? *[:=])\s*["']?((?:[a-z]{3,8},? ){11,23}[a-z]{3,8})\b)",
       nullptr, kNextLine},
      // Diners, JCB, UnionPay and Maestro, and groups that are parted otherwise.
      {"00000000|0000 0000|0000-0000",
       R"((?:^|[^\w.-])((?:35|62|64|50|5[6-8]|67)\d\d(?:[ -]\d{4}){3}(?:[ -]\d{3}\b)?|3[0689]\d\d[ -]\d{6}[ -]\d{4})\b)",
       first::is_card_number},
      {"card", R"((?i:card)[^\n\d]{0,24}((?:\d[ .-]?){12,18}\d)\b)", first::is_card_number},
  };
}

SecretRule::Test second_thoughts_on(const SecretRule& rule) {
  if (rule.cues == "<private>") return is_type_argument;
  if (rule.cues == "private key") return is_header_alone;
  return rule.confirms == first::is_card_number ? is_other_number : is_harmless;
}

}  // namespace
}  // namespace later

std::vector<SecretRule> later_rules() {
  std::vector<SecretRule> rules = later::wider_rules();
  for (SecretRule& rule : first_rules()) {
    rule.spares = later::second_thoughts_on(rule);
    rules.push_back(std::move(rule));
  }
  const later::Phrases phrases;
  for (const std::vector<SecretRule>& more : {later::token_rules(), later::assignment_rules(phrases),
                                              later::command_rules(phrases), later::prose_rules(phrases)}) {
    rules.insert(rules.end(), more.begin(), more.end());
  }
  return rules;
}

}  // namespace om
