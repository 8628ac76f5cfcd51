// fuzzer --TARGET CORPUS [libFuzzer's flags]: fuzzes a target, after adding its seeds to the folder CORPUS.
#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <random>

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "tests/fuzz/target.h"

namespace om::fuzz {
namespace {

const Target* chosen = nullptr;

// The JSON value after the first name at or after `from`, as far as brackets and quotes can tell.
std::string_view value_after(std::string_view text, std::size_t from) {
  const std::size_t colon = text.find("\":", from);
  if (colon == std::string_view::npos) return {};
  text.remove_prefix(colon + 2);
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (in_string && c == '\\') ++at;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (depth == 0 && (c == ',' || c == ']' || c == '}')) return text.substr(0, at);
    depth += static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
  }
  return {};
}

// Random byte changes usually just make JSON invalid. This replaces one value with another value from the
// text or with an awkward one, to reach the code behind the parser. Returns "" if it finds no value.
std::string with_another_value(std::string_view text, std::minstd_rand& random) {
  constexpr auto kAwkward = std::to_array<std::string_view>({"null",
                                                             "true",
                                                             "false",
                                                             "0",
                                                             "-1",
                                                             "1.5",
                                                             "1e300",
                                                             "99999999999999",
                                                             "9223372036854775807",
                                                             "-9223372036854775808",
                                                             "[]",
                                                             "[[]]",
                                                             "[{}]",
                                                             "[null]",
                                                             "{}",
                                                             R"("")",
                                                             R"(" ")",
                                                             R"("/")",
                                                             R"("\u0000")",
                                                             R"("\ud800")",
                                                             R"("0001-01-01T00:00:00Z")",
                                                             R"("9999-12-31T23:59:59.999Z")"});
  const std::string_view old = value_after(text, random() % (text.size() + 1));
  const std::string_view other = random() % 2 == 0 ? kAwkward.at(random() % kAwkward.size())
                                                   : value_after(text, random() % (text.size() + 1));
  if (old.empty() || other.empty()) return {};
  return std::string(text).replace(static_cast<std::size_t>(old.data() - text.data()), old.size(), other);
}

}  // namespace
}  // namespace om::fuzz

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer's interface.
extern "C" {

std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

int LLVMFuzzerInitialize(int* argc, char*** argv) {
  using namespace om;
  fuzz::scratch();
  std::string_view name = *argc > 2 ? (*argv)[1] : "";
  consume(name, "--");
  fuzz::chosen = &fuzz::target_named(name);
  if (const Path corpus = (*argv)[2]; std::filesystem::is_directory(corpus)) {
    for (const std::string& seed : fuzz::chosen->seeds())
      replace_file(corpus / to_hex(hash(seed)), seed, Durability::kCache);
  }
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most, unsigned seed) {
  std::minstd_rand random(seed);
  const std::string changed = random() % 3 == 0 ? om::fuzz::with_another_value({data, size}, random) : "";
  return changed.empty() || changed.size() > most ? LLVMFuzzerMutate(data, size, most)
                                                  : changed.copy(data, most);
}

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    om::fuzz::chosen->run({data, size});
  } catch (const om::fuzz::Violation& violation) {
    fmt::print(stderr, "invariant violated: {}\n", violation.invariant);
    std::abort();
  }
  return 0;
}
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
