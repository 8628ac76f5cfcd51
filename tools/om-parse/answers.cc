#include "tools/om-parse/answers.h"

#include "tools/om-parse/text.h"

namespace om::parse {
namespace {

// Removes a label from either end of a list of choices. Returns whether it was there.
bool take_label(std::string_view& choices, const std::string& label) {
  if (choices == label) {
    choices = {};
  } else if (choices.ends_with(", " + label)) {
    choices.remove_suffix(label.size() + 2);
  } else if (!consume(choices, label + ", ")) {
    return false;
  }
  return true;
}

}  // namespace

std::string_view refusal_reason(std::string_view error) {
  // The client's sentence must come first: a tool's own output may quote it.
  consume(error, "Error: ");
  if (!starts_with_any(error, {"The user doesn't want to ", "The user rejected ", "The user declined ",
                               "Permission for this tool use was denied."})) {
    return {};
  }
  const std::string_view first_line = text_before(error, "\n");
  for (const std::string_view mark : {"he user said:", "reason for the rejection:", "following feedback:"}) {
    if (contains(first_line, mark))
      return trim(text_before(text_after(error, mark), "Note: The user's next message may contain"));
  }
  return {};
}

std::string typed_answer(json::Value answer, json::Value question) {
  const bool allows_several = question["multiSelect"].is_true();
  std::string typed;
  const auto add = [&](std::string_view choices) {
    const auto take = [&](json::Value option) {
      const std::string label(option["label"].str(option.str()));
      // With a single choice, "No, use the staging one" is typed even if "No" is an option.
      return !label.empty() && (allows_several || choices == label) &&
             (take_label(choices, label) || take_label(choices, option["label"].dump()));
    };
    while (std::ranges::any_of(question["options"].items(), take)) continue;
    consume(choices, "user_note: ");
    if (!is_one_of(choices, {"(notes only)", "None of the above", "Other"})) add_paragraph(typed, choices);
  };
  add(answer.str());
  for (const json::Value choice : answer.items()) add(choice.str());
  return typed;
}

}  // namespace om::parse
