// Reads turns on stdin, and prints each turn's candidate sentences as JSON in the local judge's input format.
#include <iostream>
#include <string>

#include "common/base/json/document.h"
#include "common/base/json/writer.h"
#include "common/memory/judge/classifier.h"

int main() {
  const om::extract::Rulebook rules;
  om::json::Document document;
  for (std::string line; std::getline(std::cin, line);) {
    const om::Turn turn = om::read_turn(document.parse(line));
    om::json::Writer out;
    out.begin_array();
    for (const om::extract::Candidate& candidate : om::extract::candidates_of(turn, rules)) {
      const om::judge::Input input = om::judge::input_of(candidate, om::extract::is_coding_turn(turn, rules));
      out.begin_object()
          .field("sentence", candidate.sentence)
          .field("doubt", static_cast<int>(candidate.doubt));
      out.field("text", input.text).field("context", input.context).end_object();
    }
    std::cout << out.end_array().take() << '\n';
  }
}
