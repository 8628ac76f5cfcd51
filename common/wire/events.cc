#include "common/wire/events.h"

#include <utility>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om::wire {

void EventReader::feed(std::string_view bytes, const Sink& sink) {
  if (framing_ == Framing::kUnknown) {
    while (!bytes.empty() && (is_space(bytes.front()) || contains(kByteOrderMark, bytes.substr(0, 1)))) {
      bytes.remove_prefix(1);
    }
    if (bytes.empty()) return;
    // Google starts JSON with )]}' so that it cannot be loaded as a script.
    framing_ = contains("{[)", bytes.substr(0, 1)) ? Framing::kJson : Framing::kServerSent;
  }
  if (framing_ == Framing::kJson) {
    feed_json(bytes, sink);
  } else {
    feed_server_sent(bytes, sink);
  }
}

void EventReader::feed_server_sent(std::string_view bytes, const Sink& sink) {
  // Most streams have no carriage returns, and searching for one byte is much faster than for either of two.
  const bool has_carriage_return = contains(bytes, "\r");
  while (!bytes.empty()) {
    if (std::exchange(after_carriage_return_, false) && consume(bytes, "\n")) continue;
    const std::size_t end = has_carriage_return ? bytes.find_first_of("\r\n") : bytes.find('\n');
    if (end == std::string_view::npos) break;
    take_line(pending_.empty() ? bytes.substr(0, end) : pending_.append(bytes, 0, end), sink);
    pending_.clear();
    after_carriage_return_ = bytes[end] == '\r';
    bytes.remove_prefix(end + 1);
  }
  pending_ += bytes;
}

void EventReader::take_line(std::string_view line, const Sink& sink) {
  if (line.empty()) {
    if (!data_.empty()) sink(name_, std::string_view(data_).substr(0, data_.size() - 1));
    name_.clear();
    data_.clear();
  } else if (consume(line, "data:")) {
    consume(line, " ");
    data_.append(line).push_back('\n');
  } else if (consume(line, "event:")) {
    name_ = trim(line);
  }
}

void EventReader::feed_json(std::string_view bytes, const Sink& sink) {
  std::size_t start = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const char c = bytes[at];
    if (in_string_ && c == '\n') {
      // A JSON string cannot contain a raw newline, so this line is damaged. Start again at the next one.
      in_string_ = escaped_ = in_array_ = false;
      depth_ = 0;
      pending_.clear();
    } else if (in_string_) {
      if (std::exchange(escaped_, false)) continue;
      escaped_ = c == '\\';
      in_string_ = c != '"';
    } else if (c == '"') {
      in_string_ = true;
    } else if (c == '[' && depth_ == 0 && !in_array_) {
      in_array_ = true;
    } else if (c == '[' || c == '{') {
      if (depth_++ == 0) start = at;
    } else if ((c == ']' || c == '}') && depth_ == 0) {
      in_array_ = false;
    } else if ((c == ']' || c == '}') && --depth_ == 0) {
      const std::string_view rest = bytes.substr(start, at + 1 - start);
      sink("", pending_.empty() ? rest : pending_.append(rest));
      pending_.clear();
    }
  }
  if (depth_ > 0) pending_ += bytes.substr(start);
}

}  // namespace om::wire
