// Damages the index in ways that its checksums do not detect. The input is a list of three-byte edits: an
// offset in the data of the index files, and the new byte. The checksums are then recomputed.
#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/search/query/briefing.h"
#include "common/search/vectors/vector_search.h"
#include "tests/fuzz/sample_store.h"
#include "tests/fuzz/target.h"

namespace om::fuzz {
namespace {

// A file of the index, without its checksums.
struct IndexFile {
  explicit IndexFile(Path where) : path(std::move(where)) {
    const std::string bytes = read_file(path);
    if (!is_manifest()) {
      seed = hash(path.filename().native());
      const index::CheckedReader reader(bytes, seed);
      data = reader.read(0, reader.size());
      return;
    }
    // The seed is the stemmer's fingerprint plus the layout version, which is private to Table, so search for
    // it.
    std::string_view body = bytes;
    const auto checksum = index::take<std::uint64_t>(body);
    const std::uint64_t least = Stemmer().fingerprint();
    for (seed = least; hash(body, seed) != checksum; ++seed)
      require(seed - least < 1000, "the manifest's seed is found");
    data = body;
  }

  bool is_manifest() const { return path.filename() == "manifest"; }

  void write_with_checksums(std::string_view changed) const {
    std::string bytes;
    if (is_manifest()) {
      bytes.append(index::bytes_of(hash(changed, seed))).append(changed);
    } else {
      index::CheckedWriter writer([&](std::string_view piece) { bytes += piece; }, seed);
      writer.write(changed);
      writer.finish();
    }
    scratch().write(path, bytes);
  }

  Path path;
  std::uint64_t seed = 0;
  std::string data;
};

std::vector<IndexFile> index_files(const Store& store) {
  std::vector<IndexFile> files;
  for (const char* table : {"turns", "memories"}) {
    files.emplace_back(store.index() / table / "manifest");
    for (const std::string& name : list_directory(store.index() / table)) {
      if (name != "manifest") files.emplace_back(store.index() / table / name);
    }
  }
  return files;
}

void damage(const std::vector<IndexFile>& files, std::string_view edits) {
  std::string all;
  for (const IndexFile& file : files) all += file.data;
  while (edits.size() >= 3) {
    const std::size_t place = index::take<std::uint16_t>(edits) % all.size();
    all[place] = index::take<char>(edits);
  }
  std::string_view rest = all;
  for (const IndexFile& file : files) file.write_with_checksums(index::take_bytes(rest, file.data.size()));
}

void use_as_reader(SampleStore& sample) {
  const index::TurnIndex turns(sample.store, nullptr, index::RefreshMode::kAsSaved, sample.diagnostics);
  const index::MemoryIndex memories(sample.store, nullptr, index::RefreshMode::kAsSaved);
  const Time today = *parse_time("2026-03-05");
  const search::Fading fading(sample.store, sample.config, today);
  vectors::VectorSearch vector_search(sample.store, sample.config, sample.diagnostics);
  const search::Excluded excluded{Exclusions(sample.config), turns.table()};
  const search::SearchContext context{turns, memories, fading, today, vector_search, excluded};
  search::search(context, {.words = "pnpm pain* lisbn \"CORS error\" yesterday", .limit = 4});
  search::search(context, {.filter = {.sources = {"chatgpt"}, .period = {.end = today}}, .limit = 4});
  search::brief(context, {.here = {.root = "/work/shop"}}, search::kDefaultBudget);
  turns.conversation("chat1");
  turns.with_id("3");
}

// Enough small segments make a table merge them with the damaged one.
void use_as_writer(const Path& folder) {
  index::Table table = index::Table::open(folder);
  table.detach();
  for (std::uint64_t key = 0; key < 3; ++key) {
    table.add({}).add_key(key);
    table.commit("");
  }
}

void run_index(std::string_view input) {
  static SampleStore sample("index");
  static const std::vector<IndexFile> files = index_files(sample.store);
  damage(files, input);
  for (const bool writes : {false, true}) {
    try {
      writes ? use_as_writer(sample.store.index() / "turns") : use_as_reader(sample);
    } catch (const index::Unusable&) {
      require(input.size() >= 3, "an index without damage is usable");
    } catch (const SystemError&) {
      require(input.size() >= 3, "only damage can make an entry name a folder in place of its file");
    }
  }
}

Texts index_seeds() {
  Texts seeds{""};
  for (std::uint16_t place = 0; place < 4096; place += 97)
    seeds.push_back(std::string(index::bytes_of(place)) + '\x7F');
  return seeds;
}

}  // namespace

extern constexpr Target kIndex{"index", run_index, index_seeds};

}  // namespace om::fuzz
