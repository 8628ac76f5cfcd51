#include "common/embedding/sha256.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace om::embedding {
namespace {

constexpr std::size_t kBlockBytes = 64;
using State = std::array<std::uint32_t, 8>;
using Schedule = std::array<std::uint32_t, 64>;

// FIPS 180-4 takes its constants from the fractions of the first primes' roots.
template <typename Words, typename Root>
Words from_primes(Root root) {
  Words words{};
  unsigned prime = 1;
  for (std::uint32_t& word : words) {
    for (unsigned divisor = 0; divisor != prime;) {
      ++prime;
      for (divisor = 2; prime % divisor != 0;) ++divisor;
    }
    word = static_cast<std::uint32_t>(std::ldexp(std::fmod(root(prime), 1), 32));
  }
  return words;
}

void add_block(State& state, std::string_view block) {
  using std::rotr;
  static const auto constants = from_primes<Schedule>([](double prime) { return std::cbrt(prime); });
  Schedule w{};
  for (std::size_t at = 0; at < kBlockBytes; ++at)
    w[at / 4] = w[at / 4] << 8U | static_cast<unsigned char>(block[at]);
  for (std::size_t at = 16; at < w.size(); ++at) {
    w[at] = w[at - 16] + (rotr(w[at - 15], 7) ^ rotr(w[at - 15], 18) ^ w[at - 15] >> 3U) + w[at - 7] +
            (rotr(w[at - 2], 17) ^ rotr(w[at - 2], 19) ^ w[at - 2] >> 10U);
  }
  State next = state;
  for (std::size_t at = 0; at < w.size(); ++at) {
    const auto [a, b, c, d, e, f, g, h] = next;
    const std::uint32_t first =
        h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) + constants[at] + w[at];
    const std::uint32_t second = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    next = {first + second, a, b, c, d + first, e, f, g};
  }
  for (std::size_t at = 0; at < state.size(); ++at) state[at] += next[at];
}

}  // namespace

std::string sha256(std::string_view bytes) {
  std::string tail = std::string(bytes.substr(bytes.size() - bytes.size() % kBlockBytes)) + '\x80';
  while ((tail.size() + 8) % kBlockBytes != 0) tail += '\0';
  for (unsigned shift = 64; shift > 0;)
    tail += static_cast<char>(8 * std::uint64_t{bytes.size()} >> (shift -= 8));

  auto state = from_primes<State>([](double prime) { return std::sqrt(prime); });
  for (std::string_view rest : {bytes, std::string_view(tail)}) {
    for (; rest.size() >= kBlockBytes; rest.remove_prefix(kBlockBytes)) add_block(state, rest);
  }
  std::string digits;
  for (const std::uint32_t word : state) digits += fmt::format("{:08x}", word);
  return digits;
}

}  // namespace om::embedding
