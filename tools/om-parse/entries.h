// The JSON objects of a file, one at a time, however they are laid out: a line each, indented over many
// lines, or as the items of one huge array.
//
// Most bytes of a transcript are tool output that nobody wants, so an entry can be read in outline: its long
// strings are passed over unparsed, and appear empty. A reader looks at the outline, and asks
// for the whole of the few entries that matter.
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
  kPrompt,    // One was skipped that looks like a message from the user.
  kCutShort,  // The file ends inside a document. An unfinished last line is not damage: it may be growing.
};

class Entries {
 public:
  // Told of all damage. It may throw.
  using Complaint = std::function<void(Damage, Problem)>;

  // `line` is the number of the line that `input` is at.
  Entries(Input& input, Complaint complain, std::uint64_t line = 1);

  // Absent at the end. A Value lives until the next call of any of the three.
  json::Value next() { return advance(false); }
  json::Value next_outline() { return advance(true); }
  json::Value whole();

  // Of the current entry.
  Position position() const { return position_; }
  // Whether reading could begin again at position().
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
  std::string head_;  // Of an entry so long that `text_` has only its end.
  bool finished_ = true;
  bool outlined_ = false;
  std::string outline_;
  json::Document document_;
};

}  // namespace om::parse
