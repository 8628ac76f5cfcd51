#include "common/store/config/keys.h"

#include "common/base/util/strings.h"
#include "common/store/records/sources.h"

namespace om {
namespace {

using enum Key::Type;

#define OM_WORD(name, ...) " " #name
constexpr std::string_view kSourceNames = std::string_view(OM_PARSED_SOURCES(OM_WORD)).substr(1);
#undef OM_WORD
constexpr std::string_view kFadingNames =
    "preference knowledge learning project_context gotcha workflow suggested";

constexpr Key kKeys[] = {
    {.path = "profile", .is_private = true},
    {.path = "context_budget", .type = kNumber, .most = 1e6},
    {.path = "hide_commands_in", .type = kTexts},
    {.path = "exclude_projects", .type = kTexts, .is_private = true},
    {.path = "fade_days.*", .type = kNumber, .names = kFadingNames},
    {.path = "redact.patterns", .type = kTexts, .is_private = true},
    {.path = "sources.*", .type = kFlag, .is_private = true, .names = kSourceNames},
    {.path = "sources.*.enabled", .type = kFlag, .is_private = true, .names = kSourceNames},
    {.path = "sources.*.paths", .type = kTexts, .is_private = true, .names = kSourceNames},
    {.path = "sources.*.min_messages", .type = kCount, .most = 1e9, .names = kSourceNames},
    {.path = "parse.min_messages", .type = kCount, .most = 1e9},
    {.path = "capture.listen"},
    {.path = "capture.routes.*"},
    {.path = "capture.spool_mib", .type = kNumber, .least = 1, .most = 1e6},
    {.path = "capture.temporary_chats", .type = kFlag, .is_private = true},
    {.path = "capture.tunnel", .type = kTexts, .is_private = true},
    {.path = "capture.upstream_ca", .type = kTexts},
    {.path = "capture.upstream_proxy"},
    {.path = "mcp.name"},
    {.path = "mcp.profiles", .type = kTexts},
    {.path = "mcp.wait", .type = kNumber, .most = 600},
    {.path = "profiles.*", .type = kTexts, .is_private = true},
    {.path = "hooks.memories", .type = kCount, .most = 20},
    {.path = "hooks.wait", .type = kNumber, .most = 600},
    {.path = "parse.on_demand", .type = kFlag},
    {.path = "dream.on_demand", .type = kFlag},
    {.path = "search.deep", .type = kFlag},
    {.path = "embeddings.model"},
    {.path = "embeddings.url"},
    {.path = "embeddings.wait", .type = kNumber, .least = 0.01, .most = 600},
    {.path = "embeddings.dream_seconds", .type = kNumber, .most = 86400},
    {.path = "embeddings.background", .type = kFlag},
    {.path = "judge.local", .type = kFlag},
    {.path = "judge.assistant", .choices = "claude codex gemini ollama"},
    {.path = "judge.model"},
    {.path = "judge.sources", .type = kTexts},
    {.path = "model.url"},
    {.path = "model.name"},
    {.path = "model.command"},
    {.path = "model.context", .type = kCount, .least = 2048, .most = 1e6},
    {.path = "model.daily_tokens", .type = kCount, .most = 1e12},
    {.path = "model.min_salience", .type = kNumber, .most = 1},
    {.path = "model.timeout", .type = kNumber, .least = 0.1, .most = 3600},
    {.path = "model.input_price", .type = kNumber, .most = 1e6},
    {.path = "model.output_price", .type = kNumber, .most = 1e6},
    {.path = "export.directory"},
    {.path = "backup.directory"},
    {.path = "backup.keep_days", .type = kNumber},
    {.path = "serve.listen"},
    {.path = "serve.timeout", .type = kNumber, .least = 0.1, .most = 3600},
    {.path = "schedule.every_minutes", .type = kCount, .most = 60},
    {.path = "schedule.backup", .type = kFlag},
    {.path = "schedule.backup_hour", .type = kCount, .most = 23},
    {.path = "log.level", .choices = "off error warning info"},
    {.path = "log.size_kib", .type = kCount, .least = 16, .most = 1e6},
    {.path = "status.ignore", .type = kTexts},
};

}  // namespace

std::span<const Key> known_keys() { return kKeys; }

std::vector<std::string_view> words_in(std::string_view list) {
  return list.empty() ? std::vector<std::string_view>() : split(list, ' ');
}

}  // namespace om
