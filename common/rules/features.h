// What a classifier sees of a text. A feature is a name of several parts, such as "pair I live". The table of
// weights spells names out; at run time only their hashes are made.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace om {

class Features {
 public:
  // Holds no blank, tab or line break. A word's hash is made once, and a literal's by the compiler.
  struct Part {
    constexpr explicit Part(std::string_view spelling) : text(spelling) {
      for (const char c : text) hashed = (hashed ^ static_cast<unsigned char>(c)) * 0x100000001B3;  // FNV-1a.
    }
    consteval Part(const char* literal) : Part(std::string_view(literal)) {}

    std::string_view text;
    std::uint64_t hashed = 0xCBF29CE484222325;
  };

  Features() { hashes_.reserve(256); }
  // For training: each name is also appended to `names`, and a line break after it.
  explicit Features(std::string& names) : names_(&names) {}

  void add(std::initializer_list<Part> parts) {
    std::uint64_t hashed = 0;
    for (const Part& part : parts) hashed = extend(hashed, part);
    hashes_.push_back(hashed);
    if (names_ != nullptr) spell(parts);
  }

  std::span<const std::uint64_t> hashes() const { return hashes_; }
  static std::uint64_t hash_of(std::string_view name);

 private:
  static std::uint64_t extend(std::uint64_t hashed, const Part& part) {
    hashed = (hashed ^ part.hashed) * 0x9E3779B97F4A7C15;
    return hashed ^ hashed >> 32;
  }
  void spell(std::initializer_list<Part> parts);

  std::vector<std::uint64_t> hashes_;
  std::string* names_ = nullptr;
};

}  // namespace om
