// From a word to the term that stands for all its forms: "running", "runs" and "ran" are "run".
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct sb_stemmer;

namespace om {

// English words that say nothing of the subject. They are not indexed.
bool is_stop_word(std::string_view folded_word);

// The base form of an irregular English verb or noun; any other word unchanged.
std::string_view regular_form(std::string_view folded_word);

// For one thread.
class Stemmer {
 public:
  Stemmer();

  // Valid until the next call, and no longer than `folded_word` is.
  std::string_view term(std::string_view folded_word);

  // The terms of a text in order, without stop words and without the joined forms of compounds.
  std::vector<std::string> terms(std::string_view text);

  // Changes whenever a text could give other terms, as when the stemmer or Unicode is upgraded.
  std::uint64_t fingerprint();

 private:
  struct Delete {
    void operator()(sb_stemmer* stemmer) const;
  };
  std::unique_ptr<sb_stemmer, Delete> stemmer_;
};

}  // namespace om
