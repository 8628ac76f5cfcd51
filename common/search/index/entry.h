// The data that a table stores for each document, apart from its terms and keys.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/base/util/time.h"

namespace om::index {

// The fields that ranking reads for many documents. They are small and stored in a column of their own.
struct DocStats {
  std::uint32_t thread = 0;  // A hash of the conversation's id; 0 for none.
  std::uint16_t length = 0;  // The number of terms.
  std::uint8_t merit = 0;    // Salience or confidence, in hundredths.
  std::uint8_t asks = 0;     // 1 if the turn ends with a question, so the next turn is probably an answer.
};

// The position of a record in its file, with a checksum to detect that it has changed.
struct Place {
  std::uint64_t offset = 0;
  std::uint32_t size = 0;
  std::uint32_t check = 0;
  // Breaks ties between documents with the same time. For a document that was hidden when it was added, this
  // is instead the number of the document that is shown for it.
  std::uint32_t order = 0;
  std::uint32_t label = 0;  // Set by the table: the offset of the label in its segment.
};

struct Entry {
  Time time;
  DocStats stats;
  Place place;
  std::string_view label;  // The file's name, or any other text. Empty once the document is erased.
};

// A field that searches can filter on. It is indexed as a term that starts with a control character, so it
// cannot collide with a word.
enum class Facet : char {
  kSource = 1,
  kProject,
  kProfile,
  kCategory,
  kStatus,
  kConversation,
  kEntity,
  kFlag,
  kIdStart,
  kUnknownField,
  kSignatureTerm
};

inline std::string facet_term(Facet facet, std::string_view value = "") {
  return static_cast<char>(facet) + std::string(value);
}

}  // namespace om::index
