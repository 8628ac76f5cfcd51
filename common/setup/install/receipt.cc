#include "common/setup/install/receipt.h"

#include "common/base/json/writer.h"
#include "common/base/os/files.h"

namespace om::setup {
namespace {

Path receipt_file(const Store& store) { return store.local() / "init.json"; }

Words strings_in(json::Value list) {
  Words words;
  for (const json::Value word : list.items()) words.emplace_back(word.str());
  return words;
}

Addition read_addition(json::Value saved) {
  Addition addition{.client = std::string(saved["client"].str()),
                    .time = parse_time(saved["time"].str()).value_or(Time()),
                    .made_file = saved["made_file"].is_true(),
                    .is_plugin = saved["plugin"].is_true()};
  for (const json::Value pointer : saved["made"].items()) addition.made.push_back(strings_in(pointer));
  for (const json::Value pointer : saved["were_null"].items())
    addition.were_null.push_back(strings_in(pointer));
  if (const json::Value server = saved["server"]) {
    addition.server = {std::string(server["name"].str()), strings_in(server["command"])};
  }
  for (const auto [event, command] : saved["hooks"].members()) addition.hooks.emplace(event, command.str());
  addition.approvals = strings_in(saved["approvals"]);
  return addition;
}

void write_addition(json::Writer& out, const Addition& addition) {
  out.begin_object().field("client", addition.client).field("time", format_time(addition.time));
  if (addition.is_plugin) out.field("plugin", true);
  out.field("made_file", addition.made_file).key("made").begin_array();
  for (const Pointer& pointer : addition.made) out.list(pointer);
  out.end_array().key("were_null").begin_array();
  for (const Pointer& pointer : addition.were_null) out.list(pointer);
  out.end_array();
  if (const auto& server = addition.server) {
    out.key("server")
        .begin_object()
        .field("name", server->name)
        .key("command")
        .list(server->command)
        .end_object();
  }
  out.key("hooks").begin_object();
  for (const auto& [event, command] : addition.hooks) out.field(event, command);
  out.end_object().key("approvals").list(addition.approvals).end_object();
}

std::string text_of(const Receipt& receipt) {
  json::Writer out(json::Layout::kIndented);
  out.begin_object().field("v", 1).key("files").begin_object();
  for (const auto& [file, addition] : receipt.additions) write_addition(out.key(file.native()), addition);
  out.end_object().key("made_folders").begin_array();
  for (const Path& folder : receipt.made_folders) out.value(folder.native());
  out.end_array().field("made_config", receipt.made_config);
  out.optional_field("scheduled_store", receipt.scheduled_store.native());
  if (receipt.trust != Receipt::Trust::kUntouched) {
    out.field("trust", receipt.trust == Receipt::Trust::kGiven ? "given" : "tried");
  }
  out.optional_field("pac", receipt.pac).key("earlier_routes").begin_array();
  for (const Route& route : receipt.earlier_routes) {
    out.begin_object()
        .field("service", route.service)
        .field("url", route.url)
        .field("mode", route.mode)
        .end_object();
  }
  return out.end_array().end_object().take() + '\n';
}

}  // namespace

std::optional<Path> Receipt::moved_from(const Store& store) const {
  if (scheduled_store.empty() || scheduled_store == store.root()) return std::nullopt;
  std::error_code unknown;
  const bool is_copy = (std::filesystem::exists(receipt_file(Store(scheduled_store)), unknown) || unknown) &&
                       !std::filesystem::equivalent(scheduled_store, store.root(), unknown);
  return is_copy ? std::nullopt : std::optional(scheduled_store);
}

Receipt Receipt::load(const Store& store) {
  const auto text = read_file_if_exists(receipt_file(store));
  if (!text) return {};
  const json::Document document(*text);
  const json::Value saved = document.root();
  if (saved["v"].integer() != 1) {
    throw Error(
        {.file = receipt_file(store),
         .cause = "is damaged, or from a newer OneMemory",
         .remedy = "delete it; om-init --undo then leaves the assistants' entries for you to remove"});
  }
  const std::string_view trust = saved["trust"].str();
  Receipt receipt{.made_config = saved["made_config"].is_true(),
                  .scheduled_store = saved["scheduled_store"].str(),
                  .trust = trust.empty()      ? Trust::kUntouched
                           : trust == "given" ? Trust::kGiven
                                              : Trust::kTried,
                  .pac = std::string(saved["pac"].str())};
  for (const auto [file, addition] : saved["files"].members())
    receipt.additions[file] = read_addition(addition);
  for (const json::Value folder : saved["made_folders"].items())
    receipt.made_folders.emplace_back(folder.str());
  for (const json::Value route : saved["earlier_routes"].items()) {
    receipt.earlier_routes.push_back({std::string(route["service"].str()), std::string(route["url"].str()),
                                      std::string(route["mode"].str())});
  }
  return receipt;
}

void Receipt::save(const Store& store) const {
  const std::string text = text_of(*this);
  if (text != text_of({})) return replace_file(receipt_file(store), text);
  if (!stamp_of(receipt_file(store))) return;
  // Make the deletion of config.json durable before deleting the receipt that lists it.
  sync_directory(store.root());
  remove_file(receipt_file(store));
  sync_directory(store.local());
}

}  // namespace om::setup
