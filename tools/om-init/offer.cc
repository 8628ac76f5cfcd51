#include "tools/om-init/offer.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/util/strings.h"
#include "common/memory/llm/estimate.h"
#include "common/memory/llm/ollama_library.h"
#include "common/search/query/filter.h"
#include "common/search/query/recall.h"
#include "common/setup/health/report.h"
#include "common/store/config/device_approval.h"

namespace om::init {
namespace {

llm::AssistantChoice choice_of(const Config& config, const llm::Assistant& assistant,
                               const std::string& model) {
  // judge.model and judge.sources apply only to the assistant for which they were set.
  if (config.text("judge.assistant").value_or(std::string(assistant.name)) != assistant.name)
    return {&assistant, model};
  return {&assistant, model.empty() ? config.text("judge.model").value_or("") : model,
          config.texts("judge.sources").value_or(std::vector<std::string>())};
}

void count_turns(Offer& offer, const index::TurnIndex& turns) {
  const llm::Settings& settings = offer.settings;
  offer.sent = offer.unsent = {};
  for (const std::string& source : search::facet_values(turns.table(), index::Facet::kSource)) {
    for (const index::Doc doc : turns.table().visible_with(facet_term(index::Facet::kSource, source))) {
      const bool is_sent =
          settings.reads_everything() || (settings.reads_source(source) && settings.reads(turns.load(doc)));
      ++(is_sent ? offer.sent : offer.unsent)[source];
    }
  }
}

std::string listed(const Offer::TurnsBySource& turns) {
  std::vector<std::string> parts;
  for (const auto& [source, count] : turns) parts.push_back(fmt::format("{} {}", source, count));
  return parts.empty() ? "none" : join(parts, ", ");
}

std::string recipient_of(const Offer& offer) {
  if (!offer.assistant().is_ollama()) return std::string(offer.assistant().vendor);
  if (is_cloud_model(offer.model)) return "Ollama's cloud, off this machine";
  const auto host = llm::remote_ollama_host();
  return host ? *host + " (OLLAMA_HOST), off this machine" : "Ollama, on this machine";
}

std::string turns_read_by(const Offer& offer) {
  if (offer.settings.reads_everything()) return "every source";
  const llm::Assistant& assistant = offer.assistant();
  const std::vector<std::string>& more = offer.settings.judge->sources;
  return fmt::format("{}, {} and {} that {} has seen already{}", assistant.agent_source,
                     assistant.site_source, assistant.api_source, assistant.vendor,
                     more.empty() ? "" : ", and all of " + join(more, ", ") + " (judge.sources)");
}

std::string cost_of(const llm::Estimate& estimate, std::uint64_t daily_tokens) {
  std::string budget = fmt::format("at most {} tokens a day (model.daily_tokens)", daily_tokens);
  if (estimate.turns == 0 || daily_tokens == 0) return budget;
  const std::uint64_t tokens = estimate.usage.tokens();
  const std::uint64_t later = tokens - std::min(tokens, estimate.tokens_left_today);
  return fmt::format(
      "about {} tokens for the {} worth reading; {}, so {}", (tokens + 999) / 1000 * 1000,
      counted(estimate.turns, "turn"), budget,
      later == 0 ? "done today" : counted(1 + (later + daily_tokens - 1) / daily_tokens, "day"));
}

}  // namespace

Offer offer_of(cli::Tool& tool, const Config& config, const llm::Assistant& assistant,
               const std::string& model) {
  const auto where = llm::ProgramLocation::find(assistant);
  Offer offer{llm::Settings::of(config, choice_of(config, assistant, model))};
  const llm::AssistantChoice& choice = *offer.settings.judge;
  offer.model =
      assistant.is_ollama() ? installed_ollama_model(where, choice.model) : choice.model_or_cheapest();
  search::Recall(tool.store(), config, tool.diagnostics()).read([&](const search::SearchContext& context) {
    count_turns(offer, context.turns);
  });
  return offer;
}

std::optional<Offer> best_offer(cli::Tool& tool, const Config& config, const Options& options) {
  std::optional<Offer> best;
  for (const llm::Assistant& assistant : llm::all_assistants()) {
    if (options.skipped.contains(std::string(assistant.agent_source))) continue;
    if (assistant.is_ollama() && llm::remote_ollama_host()) continue;
    try {
      Offer offer = offer_of(tool, config, assistant, "");
      if (offer.sent.empty() && !offer.unsent.empty()) continue;
      if (!best || health::total(offer.sent) > health::total(best->sent)) best = std::move(offer);
    } catch (const Error&) {
      continue;  // It is not installed, or not running.
    }
  }
  return best;
}

std::vector<std::string> describe(const Offer& offer, cli::Tool& tool, const Config& config) {
  const llm::Assistant& assistant = offer.assistant();
  std::vector<std::string> lines{
      fmt::format("{} would be the judge, with the model {} and no tools.", assistant.title, offer.model),
      "  Sent to:   " + recipient_of(offer),
      "  What:      your own words, the ends of each reply and related memories, redacted",
      "  Turns of:  " + turns_read_by(offer) + ", now and from now on", "  Stored:    " + listed(offer.sent)};
  if (!offer.unsent.empty()) lines.push_back("  Not sent:  " + listed(offer.unsent));
  lines.push_back("  Cost:      " +
                  cost_of(estimate(offer.settings, tool.store(), config, tool.diagnostics()),
                          offer.settings.daily_tokens));
  if (!assistant.is_ollama() && environment(std::string(assistant.key_variable))) {
    lines.push_back(fmt::format("  The schedule does not get {} from your shell; see onememory-models(7).",
                                assistant.key_variable));
  }
  return lines;
}

}  // namespace om::init
