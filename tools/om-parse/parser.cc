#include "tools/om-parse/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <tuple>

#include "common/base/util/hash.h"
#include "common/base/util/limits.h"
#include "common/base/util/utf8.h"
#include "common/cli/hook.h"
#include "common/memory/dream/transcript_trigger.h"
#include "common/store/files/checkpoints.h"
#include "common/store/files/forgotten_checkpoints.h"
#include "tools/om-parse/copies.h"
#include "tools/om-parse/known_profiles.h"
#include "tools/om-parse/progress.h"
#include "tools/om-parse/read.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/workers.h"

namespace om::parse {
namespace {

constexpr std::size_t kMostFilesNamed = 5;

// Returns the first time stamp in the first lines of a log.
Time beginning_of(const Found& file) {
  if (file.size == 0 || !file.path.ends_with(".jsonl")) return Time::min();
  try {
    const std::string head = File::open_to_read(file.path).read_at(0, 4 * kKiB);
    const std::string_view value = between(head, "\"timestamp\":", "Z\"").value_or("");
    return parse_time(value.substr(value.find('"') + 1)).value_or(Time::max());
  } catch (const Error&) {
    return Time::max();  // The error is reported when the file is read.
  }
}

// Only the first copy of a turn is printed, so originals must come first. Named files keep their order.
void sort_oldest_first(std::vector<std::size_t>& indices, const std::vector<Found>& files) {
  std::vector<std::tuple<std::size_t, Time, std::string_view, std::size_t>> keys;
  std::size_t group = 0;
  for (const std::size_t index : indices) {
    const bool named = files[index].standing == Standing::kNamed;
    group += named ? 1 : 0;
    keys.emplace_back(group, named ? Time::min() : beginning_of(files[index]), files[index].path, index);
    group += named ? 1 : 0;
  }
  std::ranges::sort(keys);
  std::ranges::transform(keys, indices.begin(), [](const auto& key) { return std::get<3>(key); });
}

std::vector<Place> places_of(const Source& source, const Settings::OfSource& settings, const Store& store) {
  if (!settings.paths) return source.places != nullptr ? source.places(store) : std::vector<Place>();
  std::vector<Place> places;
  for (const std::string& path : *settings.paths) {
    places.push_back({.path = store.root() / expand_home(path), .shared = true});
  }
  return places;
}

}  // namespace

Parser::Parser(cli::Tool& tool, Flags flags)
    : tool_(tool), flags_(std::move(flags)), prints_checkpoints_(flags_.paths.empty() || flags_.hook) {}

void Parser::pass() {
  // Read for each pass, so that --follow notices a newly excluded project.
  Settings settings(Config(tool_.store().config()), flags_.profile);
  settings.unrecorded = UnrecordedChats(tool_.store());
  settings.hook_folder = flags_.hook_folder;

  std::future<void> loading;
  if (is_first_pass_ && prints_checkpoints_ && !flags_.all) {
    loading = std::async(flags_.recent ? std::launch::deferred : std::launch::async, [this] {
      scan_checkpoints(tool_.store(),
                       [this](std::string_view line, json::Value object) { remember(line, object); });
    });
  }
  if (flags_.recent) {
    if (loading.valid()) loading.get();
    sources_in_use_.merge(agents_with_hooks(tool_.store()));
  }
  const std::vector<Found> files = find(settings);
  if (loading.valid()) loading.get();

  std::vector<std::size_t> changed;
  for (std::size_t index = 0; index < files.size(); ++index) {
    const Known* before = known(files[index]);
    if (before == nullptr || before->stamp != to_hex(files[index].stamp) ||
        before->parser != settings.parser) {
      changed.push_back(index);
    }
  }
  if (flags_.recent) {
    const std::string profile = memory::profile_chosen_by(flags_.profile);
    std::erase_if(changed, [&](std::size_t index) {
      return !is_recent(files[index]) ||
             (!profile.empty() && memory::noted_profile(tool_.store(), files[index].path) != profile);
    });
  }
  sort_oldest_first(changed, files);
  // SpecStory's Markdown copies come after their originals; see copies.h.
  std::ranges::stable_partition(changed,
                                [&](std::size_t index) { return !files[index].path.ends_with(".md"); });
  read(settings, files, changed);
  is_first_pass_ = false;
}

void Parser::remember(std::string_view line, json::Value checkpoint) {
  if (flags_.recent) sources_in_use_.emplace(checkpoint["source"].str());
  known_[std::string(checkpoint["path"].str())] = {
      std::string(checkpoint["stamp"].str()), std::string(checkpoint["parser"].str()), std::string(line)};
}

const Parser::Known* Parser::known(const Found& file) const {
  auto found = known_.find(file.path);
  if (found == known_.end()) found = known_.find(repair_utf8(file.path));  // JSON holds only valid UTF-8.
  if (found == known_.end()) found = known_.find(masked_path(repair_utf8(file.path)));
  return found == known_.end() ? nullptr : &found->second;
}

std::vector<Found> Parser::find(const Settings& settings) {
  Walk walk(tool_.diagnostics());
  if (!flags_.paths.empty()) {
    find_named(walk);
    return std::move(walk.found);
  }
  for (const Source* source : all_sources()) {
    const bool chosen = std::ranges::count(flags_.sources, source) > 0;
    const Settings::OfSource& of_source = settings.sources.at(source);
    if (flags_.sources.empty() ? !of_source.enabled : !chosen) continue;
    if (flags_.recent && !sources_in_use_.contains(source->name)) continue;
    const std::vector<Place> places = places_of(*source, of_source, tool_.store());
    if (places.empty() && chosen) {
      throw Error(fmt::format("{} has no usual place", source->name), "name the file or folder to read");
    }
    walk.add(places, source);
  }
  return std::move(walk.found);
}

void Parser::find_named(Walk& walk) {
  named_folders_.clear();
  for (const std::string& path : flags_.paths) {
    try {
      const std::size_t begin = walk.found.size();
      if (walk.add_named(path, flags_.sources.empty() ? nullptr : flags_.sources.front())) {
        named_folders_.push_back({path, begin, walk.found.size()});
      }
    } catch (const Error& error) {
      // A session's first hook runs before its transcript exists, and a followed file may go away.
      if (is_first_pass_ && !flags_.hook) tool_.diagnostics().error(error.problem());
    }
  }
}

void Parser::read(const Settings& settings, const std::vector<Found>& files,
                  const std::vector<std::size_t>& changed) {
  std::uint64_t total_bytes = 0;
  std::vector<std::string> checkpoints;  // Copies, because printing changes known_.
  for (const std::size_t index : changed) {
    total_bytes += files[index].size;
    const Known* before = known(files[index]);
    checkpoints.push_back(before != nullptr ? before->checkpoint : "{}");
  }
  ProgressMeter progress(total_bytes);
  const Run run{.settings = settings,
                .files = files,
                .keeps_checkpoints = prints_checkpoints_ || flags_.follow,
                .warns_only = prints_checkpoints_,
                .bytes_read = progress.bytes_read};
  std::vector<bool> recognised(files.size());
  StoredTurns stored(tool_.store(), tool_.diagnostics());
  KnownProfiles profiles(tool_.store(), settings);
  Copies copies(tool_.store(), settings.profiles.usual());
  bool is_disabled = false;
  affected_files_.clear();

  run_in_order({.jobs = changed.size(),
                .produce =
                    [&](std::size_t job, const Deliver& deliver) {
                      const json::Document checkpoint(checkpoints[job]);
                      FileState before = read_file_state(checkpoint.root());
                      // After an upgrade the file is read from its start, but the hook's folder still holds.
                      if (before.parser != settings.parser) before = {.hook_folder = before.hook_folder};
                      read_found(run, files[changed[job]], std::move(before), deliver);
                    },
                .consume =
                    [&](std::size_t job, Batch batch) {
                      recognised[changed[job]] = batch.recognised;
                      // The source of a hook's file is known only now, and it may be turned off.
                      if (flags_.hook && !batch.items.empty())
                        is_disabled = !settings.sources.at(batch.items[0].source).enabled;
                      if (is_disabled) return;
                      for (Item& item : batch.items) profiles.apply(item);
                      print(batch, stored, copies, progress);
                    },
                .idle =
                    [&] {
                      tool_.output().flush();
                      progress.draw();
                    }});
  tool_.output().flush();
  progress.erase();

  Diagnostics& diagnostics = tool_.diagnostics();
  for (const auto& [remedy, count] : affected_files_) {
    if (count > kMostFilesNamed)
      diagnostics.warning({.cause = fmt::format("the same goes for {} more files", count - kMostFilesNamed)});
  }
  for (const NamedFolder& folder : named_folders_) {
    const auto begin = recognised.begin() + static_cast<std::ptrdiff_t>(folder.begin);
    const auto end = recognised.begin() + static_cast<std::ptrdiff_t>(folder.end);
    if (flags_.follow || std::find(begin, end, true) != end) continue;
    diagnostics.error({.file = folder.path,
                       .cause = "no file below this folder is in a known format",
                       .remedy = "name one of its files to learn what it looks like"});
  }
  if (!flags_.hook && (progress.counted_any() || (is_first_pass_ && !diagnostics.failed()))) {
    const bool found_none = files.empty() && prints_checkpoints_;
    progress.summarise(diagnostics, found_none ? "no history in the usual places; see onememory-sources(7)"
                                    : prints_checkpoints_ ? "nothing new"
                                                          : "no turns or memories");
  }
}

bool Parser::is_needed(const Item& item, StoredTurns& stored) {
  if (item.is_withdrawal) return stored.shows(item);
  // Earlier parsers stored a resumed copy of an unanswered prompt as a second turn. Its alias merges the two.
  return !repeats_.is_repeat(item) || (item.is_unanswered && stored.lacks_alias_of(item));
}

void Parser::print(Batch& batch, StoredTurns& stored, Copies& copies, ProgressMeter& progress) {
  if (flags_.hook)
    cli::give_up_after({});  // Cancels the deadline: half a line would make the agent's hook fail.
  copies.filter(batch.items);
  for (const Item& item : batch.items) {
    if (!is_needed(item, stored)) continue;
    tool_.output().line(item.line);
    progress.count(item);
    ++since_checkpoint_;
  }
  for (const Report& report : batch.reports) {
    if (report.affects_many && !report.is_error && ++affected_files_[report.problem.remedy] > kMostFilesNamed)
      continue;
    progress.erase();
    report.is_error ? tool_.diagnostics().error(report.problem) : tool_.diagnostics().warning(report.problem);
  }
  if (batch.checkpoint) {
    batch.checkpoint->turns = std::exchange(since_checkpoint_, 0);
    const std::string line = to_json(*batch.checkpoint);
    if (prints_checkpoints_) tool_.output().line(line);
    if (flags_.follow) remember(line, json::Document(line).root());
  }
  progress.draw();
}

}  // namespace om::parse
