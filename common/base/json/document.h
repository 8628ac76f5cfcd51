// The JSON parser. No input can crash it or produce invalid UTF-8: bad bytes and lone surrogates become
// U+FFFD, a byte order mark is skipped, and nesting is limited to kMaxNesting.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/json/value.h"
#include "common/base/util/error.h"

namespace om::json {

// Owns a copy of the text. Reuse one Document for a stream of records to avoid allocations. Moving it keeps
// its Values valid.
class Document {
 public:
  Document() = default;
  explicit Document(std::string_view text) { parse(text); }
  Document(Document&&) = default;
  Document& operator=(Document&&) = default;

  // Returns root(), and invalidates the Values of the previous parse. `text` must not point into this
  // Document.
  Value parse(std::string_view text);

  bool ok() const { return !nodes_.empty(); }

  // Returns an absent Value unless ok().
  Value root() const { return ok() ? Value(nodes_.data()) : Value(); }

  // Why the last parse failed, and on which line. The message never quotes the text.
  const Problem& problem() const { return problem_; }

 private:
  bool try_parse(std::string_view text);

  std::vector<char> text_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> open_;  // The containers that are not closed yet.
  Problem problem_;
};

}  // namespace om::json
