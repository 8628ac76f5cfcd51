#include "tests/support/secret_set.h"

#include <algorithm>
#include <map>
#include <random>

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "tests/support/sandbox.h"

namespace om::test {
namespace {

class SecretGenerator {
 public:
  explicit SecretGenerator(std::uint64_t seed) : random_(seed) {}

  std::string make(std::string_view spec) {
    if (spec.empty()) return {};
    if (spec == "g") return uuid();
    if (consume(spec, "k")) return card(std::string(spec));
    return draw(spec.substr(0, 1), parse_integer<std::size_t>(spec.substr(1)).value());
  }

 private:
  std::string draw(std::string_view alphabet, std::size_t size) {
    static const std::string digits = "0123456789";
    static const std::string small = "abcdefghijklmnopqrstuvwxyz";
    static const std::string capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    static const std::string all = small + capitals + digits;
    static const std::map<std::string_view, std::string> alphabets{{"a", all},
                                                                   {"u", capitals + digits},
                                                                   {"l", small + digits},
                                                                   {"c", small + capitals},
                                                                   {"d", digits},
                                                                   {"h", digits + "abcdef"},
                                                                   {"b", all + "+/"},
                                                                   {"w", all + "-_"},
                                                                   {"p", all + digits + "!#$%&*@^"}};
    const std::string& letters = alphabets.at(alphabet);
    std::string text(size, ' ');
    for (char& c : text) c = letters[random_() % letters.size()];
    return text;
  }

  std::string uuid() {
    std::string text = draw("h", 36);
    for (const std::size_t at : {8, 13, 18, 23}) text[at] = '-';
    return text;
  }

  std::string card(std::string number) {
    int sum = 0;
    int place = 1;
    for (auto c = number.rbegin() + 1; c != number.rend(); ++c) {
      if (*c == '#') *c = draw("d", 1).front();
      if (!is_digit(*c)) continue;
      const int digit = (*c - '0') * (place++ % 2 + 1);
      sum += digit / 10 + digit % 10;
    }
    number.back() = static_cast<char>('0' + (10 - sum % 10) % 10);
    return number;
  }

  std::mt19937_64 random_;
};

SecretCase make_case(const std::string& kind, std::string_view form, std::uint64_t variant) {
  SecretGenerator generator(hash(form, variant));
  SecretCase made{kind, std::string(form)};
  bool in_secret = false;
  while (!form.empty()) {
    std::string piece;
    if (consume(form, "«")) {
      in_secret = true;
      made.secrets.emplace_back();
    } else if (consume(form, "»")) {
      in_secret = false;
    } else if (consume(form, "⏎")) {
      piece = "\n";
    } else if (consume(form, "‹")) {
      piece = generator.make(form.substr(0, form.find("›")));
      form.remove_prefix(form.find("›") + std::string_view("›").size());
    } else {
      piece = form.substr(0, 1);
      form.remove_prefix(1);
    }
    made.text += piece;
    (in_secret ? made.secrets.back() : made.surroundings) += piece;
  }
  return made;
}

}  // namespace

bool SecretCase::passes_with(const Redactor& redactor) const {
  std::string result = text;
  redactor.redact(result);
  for (const std::string_view secret : secrets) {
    const std::size_t size = std::min<std::size_t>(secret.size(), 5);
    for (std::size_t at = 0; at + size <= secret.size(); ++at) {
      const std::string_view piece = secret.substr(at, size);
      if (contains(result, piece) && !contains(surroundings, piece)) return false;
    }
  }
  return secrets.empty() == (result == text);
}

std::vector<SecretCase> secret_cases(const std::string& set) {
  constexpr std::uint64_t kVariants = 10;
  const std::string lines = read_file(source_directory() / "tests/store/secret-sets" / (set + ".txt"));
  std::vector<SecretCase> cases;
  std::string kind;
  for (std::string_view line : split(trim(lines), '\n')) {
    if (consume(line, "## ")) {
      kind = line;
      continue;
    }
    for (std::uint64_t variant = 0; variant < kVariants; ++variant)
      cases.push_back(make_case(kind, line, variant));
  }
  return cases;
}

}  // namespace om::test
