// train_classifier EXAMPLES OUTPUT: fits both classifiers to EXAMPLES/*.tsv, and writes OUTPUT/*.weights.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "common/base/strings.h"
#include "common/extract/classifier.h"
#include "common/rules/features.h"
#include "common/rules/weights.h"
#include "tests/classifier/examples.h"
#include "tests/classifier/regression.h"

namespace om::training {
namespace {

using Messages = std::vector<LabelledMessage>;

// `label` gives a clause's answer, or nothing where the question does not arise.
template <typename Label>
std::vector<Example> clause_examples(const Messages& messages, Label label) {
  std::vector<Example> examples;
  for (const LabelledMessage& message : messages) {
    for (const LabelledClause& clause : message.clauses) {
      if (const std::optional<bool> yes = label(clause)) examples.push_back({clause.features, *yes});
    }
  }
  return examples;
}

// Fits four fifths, and prints how the last fifth fares at several thresholds.
void report(std::string_view name, const std::vector<Example>& examples) {
  constexpr std::size_t kRun = 20;  // Neighbours may be clauses of one message, and stay together.
  std::vector<Example> seen;
  std::vector<Example> unseen;
  for (std::size_t at = 0; at < examples.size(); ++at)
    (at / kRun % 5 == 0 ? unseen : seen).push_back(examples[at]);
  const std::string table = as_table({fit(seen)});
  const Weights weights(table);
  fmt::print("{}: {} examples; threshold, precision and recall on a fifth held out:", name, examples.size());
  for (const int threshold : {-100, 0, 100, 200}) {
    double chosen = 0;
    double wanted = 0;
    double right = 0;
    for (const Example& example : unseen) {
      std::vector<std::uint64_t> features;
      for (const std::string_view feature : split(example.features, '\n'))
        features.push_back(Features::hash_of(feature));
      const bool yes = weights.sum(features).front() > threshold;
      chosen += yes;
      wanted += example.yes;
      right += yes && example.yes;
    }
    fmt::print("  {} {:.2f} {:.2f}", threshold, right / chosen, right / wanted);
  }
  fmt::print("\n");
}

void write_weights(const Path& file, std::string_view heading, const std::vector<Column>& columns) {
  replace_file(file, fmt::format("# Written by `make classifier`. Log odds in hundredths.\n# feature\t{}\n{}",
                                 heading, as_table(columns)));
}

void train_clauses(const Messages& messages, const Path& file) {
  const auto lasting =
      clause_examples(messages, [](const LabelledClause& c) { return c.category.has_value(); });
  report("lasts", lasting);
  std::vector<Column> columns(kFirstCategory);
  columns[kLasts] = fit(lasting);
  columns[kContinues] = fit(clause_examples(messages, [](const LabelledClause& c) { return c.continues; }));
  for (const std::string_view name : kCategoryNames) {
    columns.push_back(fit(clause_examples(messages, [&](const LabelledClause& c) {
      return c.category ? std::optional(name_of(*c.category) == name) : std::nullopt;
    })));
  }
  write_weights(file, "lasts\tcontinues\t" + join(kCategoryNames, "\t"), columns);
}

void train_role_play(const Messages& messages, const Path& file) {
  std::vector<Example> examples;
  for (const LabelledMessage& message : messages) {
    if (message.role_play) examples.push_back({message.features, *message.role_play});
  }
  report("role-play", examples);
  write_weights(file, "role-play", {fit(examples)});
}

void train(const Path& examples, const Path& output) {
  const Rulebook rules;
  Messages messages;
  for (const std::string& name : list_directory(examples)) {
    if (!name.ends_with(".tsv")) continue;
    for (LabelledMessage& message : read_messages(examples / name, rules))
      messages.push_back(std::move(message));
  }
  if (messages.empty()) throw Error("there are no examples", "name the folder that holds the .tsv files");
  train_clauses(messages, output / "clauses.weights");
  train_role_play(messages, output / "role-play.weights");
}

}  // namespace
}  // namespace om::training

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: train_classifier EXAMPLES OUTPUT");
  om::training::train(argv[1], argv[2]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "train_classifier: %s\n", error.what());
  return 2;
}
