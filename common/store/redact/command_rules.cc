// Rules for secrets that are arguments of a shell command, an SQL statement or a call.
#include "common/store/redact/password_likeness.h"
#include "common/store/redact/rule_parts.h"
#include "common/store/redact/rules.h"

namespace om::secret {
namespace {

bool resembles_password(const SecretCandidate& candidate) {
  return heuristic::likeness_of(candidate.secret) != heuristic::Likeness::kNone;
}

}  // namespace

RuleGroups command_rules(const Fragments& parts) {
  using enum SecretRule::Reach;
  // Each pattern that skips over other arguments is a separate rule. As one alternative of a larger pattern,
  // it would scan to the end of the line again for every match of another alternative.
  const auto after_others = [&](const char* keywords, const std::string& command, const char* flag) {
    return SecretRule{keywords, R"(\b(?:)" + command + R"()\b[^\n|;]*?)" + flag + parts.argument,
                      is_not_placeholder};
  };
  RuleGroups rules;
  rules.id_mask = {
      {"-pass|-token |-apikey |-api-key |-secret ",
       R"(--(?:[a-z]+-)*(?:password|passphrase|pass|token|api-?key|secret) +)" + parts.argument,
       is_not_ordinary_word},
      {"mysql|mariadb", R"(\b(?:mysql\w*|mariadb)\b[^\n|;]*? -p)" + parts.argument,
       is_not_simple_placeholder},
      {"sshpass|docker login|mongo",
       R"(\b(?:sshpass|docker login[^\n|;]*?|mongo(?:sh)? [^\n|;]*?) -p ?)" + parts.argument,
       is_not_simple_placeholder},
      {"redis-cli", R"(\bredis-cli\b[^\n|;]*? -a )" + parts.argument, is_not_simple_placeholder},
      {"curl", R"(\bcurl\b[^|;]*? (?:-u ?|--user[ =])["']?[^\s:"']+:([^\s"']+))", is_not_simple_placeholder,
       kText},
      {"identified |password '",
       R"((?:(?i:identified (?:with \w+ )?by|with (?:encrypted )?password)|PASSWORD) '([^'\n]+)')",
       is_not_simple_placeholder},
  };
  rules.frozen = {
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
           parts.argument,
       is_not_placeholder},
      {"echo |printf ",
       R"(\b(?:echo|printf)(?: -n)? +["']?(?:[\w.-]+:)?([^\s"'|]{3,})["']? *\| *)"
       R"((?:sudo -S|(?:sudo )?chpasswd|[^\n|]*--(?:password-stdin|with-token|stdin)))",
       is_not_placeholder},
      {"-password |-pass |-token |-secret |-key |vault login",
       R"((?: --?[A-Za-z-]*(?i:password|pass|token|secret|(?:api|access|account|auth|private)-?key)|vault login) +)" +
           parts.argument,
       is_distinctive_password},
  };
  rules.editable = {
      // The argument after a user name, in a call or on a command line.
      {"connect(|connection(|pdo(|mysqli(|wifi.begin(|credential(|authenticate(|signin(",
       R"((?i:connect|connection|pdo|mysqli|wifi\.begin|credential|authenticate|signin)\((?:[^()\n,]*, *)??["'][^"'\n]*["'], *)"
       R"((?:["'][a-z_]*["'], *)?["']([^"'\s]+)["'])",
       resembles_password},
      {" -a | -u |-auth |-user |openssl enc",
       R"((?: (?:-[au]|--auth|--user) [\w.@-]+:|\bopenssl enc [^\n|;]*?-k )["']?([^\s"']+))",
       resembles_password},
  };
  return rules;
}

}  // namespace om::secret
