#include "common/store/records/edit.h"

#include "common/base/util/error.h"

namespace om {

Edit read_edit(json::Value object) {
  const auto member = [&](std::string_view name) { return json::Member{name, object[name]}; };
  const auto time = field::time(member("time"));
  Edit edit{.memory = field::identifier(member("memory")), .time = time.value_or(Time())};
  if (!time || !is_memory_id(edit.memory))
    throw Error(R"(an edit needs "memory" and "time")", "see onememory-store(5)");
  if (object["by"]) edit.by = parse_author(field::text(member("by")));
  if (!object["text"].str().empty()) edit.text = field::text(member("text"));
  if (object["category"]) edit.category = parse_category(field::text(member("category")));
  if (object["status"]) edit.status = parse_status(field::text(member("status")));
  if (object["project"]) edit.project = field::text(member("project"));
  edit.superseded_by = field::text(member("superseded_by"));
  edit.pinned = field::flag(member("pinned"));
  edit.undoes = field::time(member("undoes"));
  edit.created = field::time(member("created"));
  if (object["spares"]) edit.spares = field::texts(member("spares"));
  const json::Value anchor = object["anchor"];
  edit.anchor = {field::text({"text", anchor["text"]}), read_evidence({"evidence", anchor["evidence"]}),
                 field::texts({"beside", anchor["beside"]})};
  return edit;
}

void write_json(json::Writer& out, const Edit& edit) {
  begin_record(out, "edit");
  out.field("memory", edit.memory).field("time", format_time(edit.time)).field("by", name_of(edit.by));
  if (edit.text) out.field("text", *edit.text);
  if (edit.category) out.field("category", name_of(*edit.category));
  if (edit.status) out.field("status", name_of(*edit.status));
  if (edit.pinned) out.field("pinned", *edit.pinned);
  if (edit.project) out.field("project", *edit.project);
  out.optional_field("superseded_by", edit.superseded_by);
  write_time(out, "undoes", edit.undoes);
  write_time(out, "created", edit.created);
  if (edit.spares) out.key("spares").list(*edit.spares);
  if (!edit.anchor.evidence.empty()) {
    out.key("anchor").begin_object().field("text", edit.anchor.text);
    write_texts(out, "beside", edit.anchor.beside);
    out.key("evidence").begin_array();
    for (const Evidence& evidence : edit.anchor.evidence) write_json(out, evidence);
    out.end_array().end_object();
  }
  out.end_object();
}

}  // namespace om
