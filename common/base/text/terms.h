// Stemming: maps all forms of a word to one search term, such as "running", "runs" and "ran" to "run".
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct sb_stemmer;

namespace om {

// Stop words are common English words, such as "the", that are not indexed.
bool is_stop_word(std::string_view folded_word);

// Returns the base form of an irregular English verb or noun, and any other word unchanged.
std::string_view regular_form(std::string_view folded_word);

// Not thread-safe.
class Stemmer {
 public:
  Stemmer();

  // The result is valid until the next call, and may point into `folded_word`.
  std::string_view term(std::string_view folded_word);

  // Returns the terms of a text in order, without stop words and without the joined forms of compounds.
  std::vector<std::string> terms(std::string_view text);

  // Changes whenever the same text could give different terms, as after an upgrade of Snowball or Unicode.
  std::uint64_t fingerprint();

 private:
  struct Delete {
    void operator()(sb_stemmer* stemmer) const;
  };
  std::unique_ptr<sb_stemmer, Delete> stemmer_;
};

}  // namespace om
