#include "common/search/vectors/last_error.h"

#include "common/base/http/failure.h"
#include "common/base/json/document.h"
#include "common/base/json/writer.h"
#include "common/base/os/files.h"

namespace om::vectors {
namespace {

Path error_file(const Store& store) { return store.local() / "embeddings.json"; }

}  // namespace

std::optional<LastError> read_last_error(const Store& store) try {
  const json::Document document(read_file_if_exists(error_file(store)).value_or(""));
  const auto text = [&](std::string_view name) { return std::string(document.root()[name].str()); };
  const auto time = parse_time(text("time"));
  if (!time) return std::nullopt;
  return LastError{*time,
                   {.file = text("file"), .cause = text("cause"), .remedy = text("remedy")},
                   document.root()["timed_out"].is_true()};
} catch (const SystemError&) {
  return std::nullopt;
}

void save_last_error(const Store& store, const Error& error) try {
  if (!stamp_of(store.local())) return;
  const auto* const failed = dynamic_cast<const EndpointError*>(&error);
  json::Writer out;
  out.begin_object().field("time", format_time(now())).optional_field("file", error.problem().file);
  out.field("cause", error.problem().cause).optional_field("remedy", error.problem().remedy);
  out.field("timed_out", failed != nullptr && failed->failure() == Failure::kTimeout);
  replace_file(error_file(store), out.end_object().take() + '\n', Durability::kCache);
} catch (const SystemError&) {
  return;
}

void clear_last_error(const Store& store) {
  std::error_code ignored;
  std::filesystem::remove(error_file(store), ignored);
}

}  // namespace om::vectors
