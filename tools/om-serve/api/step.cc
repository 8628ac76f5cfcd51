#include "tools/om-serve/api/step.h"

#include "tools/om-serve/http/message.h"

namespace om::serve {
namespace {

void write_edit_names(json::Writer& out, const std::vector<memory::EditName>& names) {
  out.begin_array();
  for (const auto& [id, time] : names)
    out.begin_object().field("memory", id).field("time", format_time(time)).end_object();
  out.end_array();
}

std::vector<memory::EditName> read_edit_names(json::Value list) {
  std::vector<memory::EditName> names;
  for (const json::Value name : list.items()) {
    const std::optional<Time> time = parse_time(name["time"].str());
    if (!time) throw Refusal(400, R"(the body must be the "undo" of an earlier answer)");
    names.push_back({std::string(name["memory"].str()), *time});
  }
  return names;
}

}  // namespace

void write_undo(json::Writer& out, const Step& step) {
  if (step.edits.empty() && step.reviewed.empty()) return;
  write_edit_names(out.key("undo").begin_object().key("edits"), step.edits);
  write_edit_names(out.key("reviewed"), step.reviewed);
  out.end_object();
}

Step read_undo(json::Value undo) {
  return {read_edit_names(undo["edits"]), read_edit_names(undo["reviewed"])};
}

}  // namespace om::serve
