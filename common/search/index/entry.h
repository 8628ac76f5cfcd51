// What a table keeps about a document, apart from its terms and keys.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/base/util/time.h"

namespace om::index {

// What ranking reads for many documents, so it is small and has a column of its own.
struct Brief {
  std::uint32_t thread = 0;  // A hash of the conversation; 0 for none.
  std::uint16_t length = 0;  // In terms.
  std::uint8_t merit = 0;    // Salience or confidence, in hundredths.
  std::uint8_t asks = 0;     // 1 if the turn ends on a question, which the next one then answers.
};

// Where the record is, and how to tell that it is still the same.
struct Place {
  std::uint64_t offset = 0;
  std::uint32_t size = 0;
  std::uint32_t check = 0;
  // Among documents of the same time. Of one that was hidden from the start: the one shown in its place.
  std::uint32_t order = 0;
  std::uint32_t label = 0;  // Set by the table: where the label is in its segment.
};

struct Entry {
  Time time;
  Brief brief;
  Place place;
  std::string_view label;  // The file's name, or any other text. Empty once the document is erased.
};

// A field that searches filter on. It is indexed as a term that no word can spell.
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
  kGist
};

inline std::string facet_term(Facet facet, std::string_view value = "") {
  return static_cast<char>(facet) + std::string(value);
}

}  // namespace om::index
