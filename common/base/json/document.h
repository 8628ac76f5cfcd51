// The one place where JSON is parsed. No input can crash it or come out as invalid UTF-8: bad bytes and
// lone surrogates become U+FFFD, a byte order mark is skipped, and nesting is limited to kMaxNesting.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/json/value.h"
#include "common/base/util/error.h"

namespace om::json {

// Owns a copy of the text. Reuse one for a stream of records, and it stops allocating. Moving it keeps
// its Values valid.
class Document {
 public:
  Document() = default;
  explicit Document(std::string_view text) { parse(text); }
  Document(Document&&) = default;
  Document& operator=(Document&&) = default;

  // Returns root(). Values from the last parse become invalid, though `text` may be one of their strings
  // only if it comes from another Document.
  Value parse(std::string_view text);

  bool ok() const { return !nodes_.empty(); }

  // Absent unless ok().
  Value root() const { return ok() ? Value(nodes_.data()) : Value(); }

  // Why the last parse failed, with the line within the text; it quotes none of it.
  const Problem& problem() const { return problem_; }

 private:
  bool parse_as_it_is(std::string_view text);

  std::vector<char> text_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> open_;  // The containers that are not closed yet.
  Problem problem_;
};

}  // namespace om::json
