#include "common/search/work/file_history.h"

#include <algorithm>
#include <numeric>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "common/search/work/outcome.h"
#include "common/store/records/record.h"

namespace om::search {
namespace {

constexpr std::size_t kLongestFileOutcome = 300;

// How well a file of a turn fits the path that was asked for. Only the best fits are listed.
enum class FileFit { kNone, kEnding, kFromRoot, kExact };

// The nearest folder with a .git, which for a worktree is not the project's root. Empty if there is none.
Path checkout_of(const Path& file) {
  std::error_code ignored;
  for (Path at = limit_depth(file).parent_path(); at.has_filename(); at = at.parent_path()) {
    if (std::filesystem::exists(at / ".git", ignored)) return at;
  }
  return {};
}

// Returns the path from the root of the file's checkout, or an absolute one if that is unknown.
std::string path_in_checkout(const Path& file, const std::string& root) {
  const Path checkout = checkout_of(file);
  std::string_view path = file.native();
  const bool is_on_disk = !checkout.empty() && find_project(checkout).root == root;
  if (root.empty() || !consume(path, (is_on_disk ? checkout.native() : root) + '/')) return file;
  // A worktree that has been removed is known only by where agents put them.
  for (const std::string_view worktrees : {".claude/worktrees/", ".worktrees/"}) {
    if (consume(path, worktrees)) path.remove_prefix(path.find('/') + 1);
  }
  return std::string(path);
}

class WantedFile {
 public:
  WantedFile(std::string_view path, const Path& folder, const Project& here)
      : typed_(normalise_path(expand_home(std::string(path)))), absolute_(normalise_path(folder / typed_)) {
    const bool has_checkout = !checkout_of(absolute_).empty();
    project_ = has_checkout ? find_project(absolute_.parent_path()) : here;
    in_checkout_ = path_in_checkout(absolute_, project_.root);
    std::error_code ignored;
    is_definite_ = typed_.is_absolute() || path.starts_with("./") || path.starts_with("../") ||
                   (!folder.empty() && !here.root.empty() && std::filesystem::exists(absolute_, ignored));
  }

  // Whether the path can mean only one file, which may be in any project.
  bool is_definite() const { return is_definite_; }
  std::string name() const { return typed_.filename(); }

  FileFit fit_of(std::string file, const Turn& turn) const {
    std::ranges::replace(file, '\\', '/');
    if (Path(file).filename() != typed_.filename()) return FileFit::kNone;
    const Path whole = normalise_path(Path(turn.project) / file);
    if (whole == absolute_) return FileFit::kExact;
    const std::string path = path_in_checkout(whole, turn.project);
    if (project_.owns(turn)) {
      std::error_code ignored;
      const bool is_in_lost_worktree =
          path.starts_with('/') && path.ends_with('/' + in_checkout_) && checkout_of(whole).empty() &&
          !std::filesystem::exists(path.substr(0, path.size() - in_checkout_.size()), ignored);
      if (path == in_checkout_ || is_in_lost_worktree) return FileFit::kExact;
    }
    if (is_definite_) return FileFit::kNone;
    if (path == typed_.native() && typed_.has_parent_path()) return FileFit::kFromRoot;
    return ('/' + whole.native()).ends_with('/' + typed_.native()) ? FileFit::kEnding : FileFit::kNone;
  }

 private:
  Path typed_;
  Path absolute_;
  Project project_;
  std::string in_checkout_;
  bool is_definite_ = false;
};

}  // namespace

std::vector<FileChange> changes_to(const SearchContext& context, const SearchRequest& request,
                                   std::string_view path, const Path& folder) {
  const WantedFile wanted(path, folder, request.here);
  const Filter filter = wanted.is_definite()
                            ? request.filter
                            : within_project(context, within_repository(request), request.here);
  std::vector<index::Doc> docs(context.turns.table().size());
  std::iota(docs.begin(), docs.end(), index::Doc{0});
  keep_turns_with_words(context, wanted.name(), docs);

  FileFit best = FileFit::kEnding;
  std::vector<std::pair<index::Doc, std::string>> edits;
  for (const index::Doc doc : newest_first(context, Selection::of_turns(context, filter), std::move(docs))) {
    const Turn turn = context.turns.load(doc);
    if (!passes(turn, filter)) continue;
    for (const std::string& file : turn.files) {
      const FileFit fit = wanted.fit_of(file, turn);
      if (fit > best) edits.clear();
      best = std::max(best, fit);
      if (fit == best && (edits.empty() || edits.back().first != doc)) edits.emplace_back(doc, file);
    }
    if (best == FileFit::kExact && request.limit != 0 && edits.size() >= 2 * request.limit) break;
  }

  std::vector<FileChange> changes;
  Quoter quoter(context, filter);
  for (auto& [doc, file] : edits) {
    const Turn turn = context.turns.load(doc);
    FileChange change{std::move(file), quoter.occasion(turn), quoter.request(doc, turn),
                      outcome_of(turn, kLongestFileOutcome)};
    if (!quoter.allows(turn, change.outcome)) change.outcome.clear();
    changes.push_back(std::move(change));
    if (changes.size() == request.limit) break;
  }
  return changes;
}

void write_json(json::Writer& out, const FileChange& change) {
  begin_record(out, "change");
  write_fields(out.field("file", change.file), change.occasion);
  out.optional_field("request", change.request).optional_field("outcome", change.outcome).end_object();
}

}  // namespace om::search
