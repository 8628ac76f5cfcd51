#include "tools/om-parse/html.h"

#include <gumbo.h>

#include <memory>

#include "tools/om-parse/text.h"

namespace om::parse {
namespace {

// Gumbo reads `text` as the content of a <textarea>, where references are decoded and tags are not special.
// It never sees the tags, because deeply nested ones would overflow its stack.
std::string decode_references(std::string_view text) {
  GumboOptions options = kGumboDefaultOptions;
  options.fragment_context = GUMBO_TAG_TEXTAREA;
  options.max_errors = 0;
  const auto destroy = [&](GumboOutput* output) { gumbo_destroy_output(&options, output); };
  const std::unique_ptr<GumboOutput, decltype(destroy)> output(
      gumbo_parse_with_options(&options, text.data(), text.size()), destroy);
  const GumboVector& nodes = output->root->v.element.children;
  return nodes.length == 0 ? "" : static_cast<const GumboNode*>(nodes.data[0])->v.text.text;
}

class Page {
 public:
  explicit Page(std::string_view html) {
    while (!html.empty()) {
      if (!take_tag(html)) take_text(html);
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

  // Takes everything up to the next "<".
  void take_text(std::string_view& html) {
    const std::string_view source = html.substr(0, html.find('<', 1));
    html.remove_prefix(source.size());
    const std::string decoded = contains(source, "&") ? decode_references(source) : std::string(source);
    for (std::string_view rest = decoded; !rest.empty();) {
      if (consume(rest, "\u00A0")) {
        text_ += ' ';  // Non-breaking spaces are not collapsed.
      } else {
        put(rest.front());
        rest.remove_prefix(1);
      }
    }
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
