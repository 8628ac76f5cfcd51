// Reads the JSON objects of a file one at a time. They may be one on each line, indented over many lines, or
// the items of one huge array.
//
// Most bytes of a transcript are tool output that we do not need, so an entry can be read as an outline, in
// which long strings are skipped and appear empty. A source looks at the outline, and calls whole() for the
// few entries that matter.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "common/base/json/document.h"
#include "tools/om-parse/input.h"

namespace om::parse {

struct Position {
  std::uint64_t offset = 0;
  std::uint64_t line = 1;
};

enum class Damage : std::uint8_t {
  kEntry,     // One entry was skipped.
  kPrompt,    // The skipped entry looks like a message from the user.
  kCutShort,  // The file ends inside a document. An unfinished last line is not damage: it may be growing.
};

class Entries {
 public:
  // Called for each damaged entry. It may throw.
  using Complaint = std::function<void(Damage, Problem)>;

  // `line` is the number of the line that `input` is at.
  Entries(Input& input, Complaint complain, std::uint64_t line = 1);

  // At the end these return an absent Value. A Value is valid until any of the three is called again.
  json::Value next() { return advance(false); }
  json::Value next_outline() { return advance(true); }
  json::Value whole();

  // Where the current entry starts.
  Position position() const { return position_; }
  // The current entry, as the file has it.
  std::string_view text() const { return text_; }
  // Whether the file has one entry on each line, so that a later run can resume at position().
  bool by_lines() const { return by_lines_; }

 private:
  json::Value advance(bool in_outline);
  bool take_line();
  bool take_value();
  bool skip_separators();
  void pass(std::size_t size);
  void overflow();
  Damage damage() const;
  json::Value parse(bool in_outline);

  Input& input_;
  Complaint complain_;
  bool by_lines_;
  std::uint64_t line_;
  std::int64_t open_arrays_ = 0;

  Position position_;
  std::string_view text_;
  bool too_long_ = false;
  std::string head_;  // The start of an entry that is so long that `text_` holds only its end.
  bool finished_ = true;
  bool outlined_ = false;
  std::string outline_;
  json::Document document_;
};

}  // namespace om::parse
