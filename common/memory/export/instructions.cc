#include "common/memory/export/instructions.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <vector>

#include "common/base/text/frame.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/extract/claims/memory_id.h"
#include "common/memory/export/markdown.h"
#include "common/search/query/attribution.h"

namespace om::memory {
namespace {

enum Part { kAboutUser, kPreferences, kThisProject, kOtherGlobal, kOtherProjects, kParts };

struct PartStyle {
  std::string_view title;
  std::size_t share;  // How many lines the section may add in each round.
};

constexpr std::array<PartStyle, kParts> kPartStyles{{{"Who the user is:\n", 2},
                                                     {"How they like things:\n", 3},
                                                     {"This project:\n", 3},
                                                     {"What they know, and are working on:\n", 1},
                                                     {"Their projects:\n", 1}}};

std::optional<Part> part_for(const Memory& memory, const std::optional<Project>& project) {
  if (memory.status != Status::kActive) return std::nullopt;
  if (memory.project.empty() && memory.repo.empty()) {
    if (memory.category == Category::kIdentity) return kAboutUser;
    return memory.category == Category::kPreference || memory.category == Category::kWorkflow ? kPreferences
                                                                                              : kOtherGlobal;
  }
  if (!project) return kOtherProjects;
  return project->owns(memory) ? std::optional(kThisProject) : std::nullopt;
}

// Returns the length in UTF-16 code units. A four-byte UTF-8 character counts twice.
std::size_t utf16_length(std::string_view text) {
  const auto wide = std::ranges::count_if(text, [](char c) { return static_cast<unsigned char>(c) >= 0xF0; });
  return count_characters(text) + static_cast<std::size_t>(wide);
}

struct Candidate {
  const Memory* memory;
  Part part;
  std::size_t round = 0;
};

std::vector<Candidate> by_priority(std::span<const Memory> memories, const InstructionStyle& style) {
  std::vector<Candidate> candidates;
  for (const Memory& memory : memories) {
    if (const auto part = part_for(memory, style.project)) candidates.push_back({&memory, *part});
  }
  // Each year of age costs 0.2 of confidence. The rank ignores the current time, so that repeating an export
  // does not change the file.
  std::ranges::stable_sort(candidates, std::greater(), [](const Candidate& candidate) {
    const std::chrono::duration<double, std::chrono::years::period> date =
        candidate.memory->updated.value_or(Time()).time_since_epoch();
    return candidate.memory->confidence + date.count() / 5;
  });
  std::array<std::size_t, kParts> before{};
  for (Candidate& candidate : candidates)
    candidate.round = before.at(candidate.part)++ / kPartStyles.at(candidate.part).share;
  std::ranges::stable_sort(candidates, {}, [](const Candidate& candidate) {
    return std::tuple(!candidate.memory->pinned, candidate.part == kOtherProjects, candidate.round);
  });
  return candidates;
}

std::string framed(const std::array<std::string, kParts>& parts) {
  std::string body;
  for (const std::string& part : parts) body += part.empty() ? "" : part + '\n';
  return body.empty() ? "" : frame(body) + '\n';
}

}  // namespace

Instructions fit_instructions(std::span<const Memory> memories, const InstructionStyle& style) {
  Instructions instructions;
  std::array<std::string, kParts> parts;
  std::size_t used = 0;
  for (const auto& [memory, part, round] : by_priority(memories, style)) {
    ++instructions.left_out;
    std::string line = squeeze(printable_line(memory->text)).append(search::attribution_note(*memory));
    if (used + utf16_length(line) > style.characters) continue;
    if (const std::string lead = extract::project_prefix(*memory);
        part == kOtherProjects && !line.starts_with(lead))
      line.insert(0, printable_line(lead));

    std::string& chosen = parts.at(part);
    const std::size_t size = chosen.size();
    if (chosen.empty()) chosen = kPartStyles.at(part).title;
    chosen.append("- ").append(style.markdown ? markdown_text(line) : line).append("\n");
    std::string text = framed(parts);
    if (utf16_length(text) > style.characters) {
      chosen.resize(size);
      continue;
    }
    used = utf16_length(text);
    instructions.text = std::move(text);
    --instructions.left_out;
  }
  return instructions;
}

}  // namespace om::memory
