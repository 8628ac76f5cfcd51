#include "tools/om-parse/html.h"

#include <map>

#include "common/base/util/utf8.h"
#include "tools/om-parse/text.h"

namespace om::parse {
namespace {

// "amp", "#39" or "#x1F338"; 0 for an unknown one.
char32_t character_named(std::string_view name) {
  static const std::map<std::string_view, char32_t> named{
      {"amp", '&'},    {"lt", '<'},     {"gt", '>'},     {"quot", '"'},    {"apos", '\''},
      {"nbsp", ' '},   {"ndash", U'–'}, {"mdash", U'—'}, {"hellip", U'…'}, {"lsquo", U'‘'},
      {"rsquo", U'’'}, {"ldquo", U'“'}, {"rdquo", U'”'}};
  if (!consume(name, "#")) return named.contains(name) ? named.at(name) : 0;
  const int base = consume(name, "x") || consume(name, "X") ? 16 : 10;
  const std::uint32_t code = parse_integer<std::uint32_t>(name, base).value_or(0);
  return code > 0x10FFFF || (code >= 0xD800 && code < 0xE000) ? kReplacementCharacter : code;
}

class Page {
 public:
  explicit Page(std::string_view html) {
    while (!html.empty()) {
      if (!take_tag(html) && !take_entity(html)) {
        put(html.front());
        html.remove_prefix(1);
      }
    }
  }

  std::string text() const { return std::string(trim(text_)); }

 private:
  bool take_tag(std::string_view& html) {
    if (html.size() < 2 || html[0] != '<' || !(is_alpha(html[1]) || html[1] == '/' || html[1] == '!'))
      return false;
    std::string_view tag = html.substr(1, html.find('>') - 1);
    html.remove_prefix(std::min(tag.size() + 2, html.size()));
    const bool closes = consume(tag, "/");
    const std::string name = to_lower(tag.substr(0, tag.find_first_of(" \n\t/")));
    if ((name == "script" || name == "style") && !closes) {
      html.remove_prefix(std::min(html.find("</" + name), html.size()));
    } else if (name == "li") {
      end_line(1);
      in_item_ = !closes;
      if (in_item_) text_ += "- ";
    } else if (name == "br") {
      text_ += '\n';
    } else if (name == "tr") {
      end_line(1);
    } else if ((name == "td" || name == "th") && !closes && !text_.empty() && !text_.ends_with('\n')) {
      put(' ');
      text_ += "| ";
    } else if (name == "pre") {
      end_line(closes ? 1 : 2);
      text_ += closes ? "```\n\n" : "```\n";
      in_code_ = !closes;
    } else if (is_one_of(name, {"p", "div", "ul", "ol", "table", "blockquote", "hr", "h1", "h2", "h3", "h4",
                                "h5", "h6"}) &&
               !text_.ends_with("- ")) {
      end_line(in_item_ && name == "p" ? 1 : 2);
    }
    return true;
  }

  bool take_entity(std::string_view& html) {
    const std::size_t end = html[0] == '&' ? html.substr(0, 12).find(';') : std::string_view::npos;
    const char32_t character = end == std::string_view::npos ? 0 : character_named(html.substr(1, end - 1));
    if (character == 0) return false;
    append_character(text_, character);
    html.remove_prefix(end + 1);
    return true;
  }

  void put(char c) {
    if (in_code_ || !is_space(c)) {
      text_ += c;
    } else if (!text_.empty() && !is_space(text_.back())) {
      text_ += ' ';
    }
  }

  void end_line(std::size_t newlines) {
    if (text_.ends_with("\n\n") && !in_code_) return;
    while (!text_.empty() && is_space(text_.back())) text_.pop_back();
    text_.append(newlines, '\n');
  }

  std::string text_;
  bool in_code_ = false;
  bool in_item_ = false;
};

}  // namespace

std::string text_of_html(std::string_view html) { return Page(html).text(); }

}  // namespace om::parse
