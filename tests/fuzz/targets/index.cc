// The index, with damage that its checksums do not show. The input is a list of edits, of three bytes each: a
// place in the data of the index's files, and its new byte. The checksums are then made again.
#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/search/query/briefing.h"
#include "common/search/vectors/vector_search.h"
#include "tests/fuzz/shop.h"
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
    // Its seed is the stemmer's fingerprint plus the version of the layout, which the table keeps to itself.
    std::string_view body = bytes;
    const auto checksum = index::take<std::uint64_t>(body);
    const std::uint64_t least = Stemmer().fingerprint();
    for (seed = least; hash(body, seed) != checksum; ++seed)
      require(seed - least < 1000, "the manifest can be sealed");
    data = body;
  }

  bool is_manifest() const { return path.filename() == "manifest"; }

  void seal(std::string_view changed) const {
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
  for (const IndexFile& file : files) file.seal(index::take_bytes(rest, file.data.size()));
}

void use_as_reader(Shop& shop) {
  const index::TurnIndex turns(shop.store, nullptr, index::RefreshMode::kAsSaved, shop.diagnostics);
  const index::MemoryIndex memories(shop.store, nullptr, index::RefreshMode::kAsSaved);
  const Time today = *parse_time("2026-03-05");
  const search::Fading fading(shop.store, shop.config, today);
  vectors::VectorSearch meanings(shop.store, shop.config, shop.diagnostics);
  const search::Excluded excluded{Exclusions(shop.config), turns.table()};
  const search::SearchContext context{turns, memories, fading, today, meanings, excluded};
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
  static Shop shop("index");
  static const std::vector<IndexFile> files = index_files(shop.store);
  damage(files, input);
  for (const bool writes : {false, true}) {
    try {
      writes ? use_as_writer(shop.store.index() / "turns") : use_as_reader(shop);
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
