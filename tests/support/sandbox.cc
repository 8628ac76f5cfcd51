#include "tests/support/sandbox.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"

namespace om::test {
namespace {

namespace fs = std::filesystem;

template <typename Kind>
std::vector<Kind> records_in(std::string_view ndjson) {
  std::vector<Kind> records;
  json::Document document;
  for (const std::string_view line : split(ndjson, '\n')) {
    if (line.empty()) continue;
    Record record = read_record(parse_or_throw(document, line));
    if (auto* wanted = std::get_if<Kind>(&record)) records.push_back(std::move(*wanted));
  }
  return records;
}

}  // namespace

Path source_directory() { return OM_SOURCE_DIR; }
Path bin_directory() { return om::environment("OM_BIN").value_or(OM_BUILD_DIR "/bin"); }
Path preload_library(const std::string& name) { return Path(OM_BUILD_DIR) / "tests" / (name + ".so"); }
bool tools_are_sanitized() { return OM_SANITIZED; }

Path samples_directory() {
  if (const auto named = om::environment("OM_SAMPLES")) return fs::absolute(*named);
  throw std::runtime_error("OM_SAMPLES names no folder of samples");
}

std::optional<Path> find_program(std::string_view name) {
  const std::string folders = om::environment("PATH").value_or("/usr/bin:/bin");
  for (const std::string_view folder : split(folders, ':')) {
    if (Path path = Path(folder) / name; ::access(path.c_str(), X_OK) == 0) return path;
  }
  return std::nullopt;
}

Sandbox::Sandbox() {
  std::string pattern = (fs::temp_directory_path() / "onememory-test-XXXXXX").string();
  if (::mkdtemp(pattern.data()) == nullptr) throw SystemError(pattern, "create the folder");
  home_ = fs::canonical(pattern);
  environment["HOME"] = home_.string();
  if (const auto options = om::environment("TSAN_OPTIONS")) environment["TSAN_OPTIONS"] = *options;
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  for (fs::recursive_directory_iterator entry(home_, ignored), end; entry != end; entry.increment(ignored)) {
    if (entry->is_symlink(ignored) || !entry->is_directory(ignored)) continue;
    fs::permissions(*entry, fs::perms::owner_all, fs::perm_options::add, ignored);
  }
  fs::remove_all(home_, ignored);
}

Path Sandbox::write(const Path& path, std::string_view contents) const {
  fs::create_directories((home_ / path).parent_path());
  File(home_ / path, O_WRONLY | O_CREAT | O_TRUNC).write(contents);
  return home_ / path;
}

Path Sandbox::append(const Path& path, std::string_view contents) const {
  fs::create_directories((home_ / path).parent_path());
  File(home_ / path, O_WRONLY | O_CREAT | O_APPEND).write(contents);
  return home_ / path;
}

Path Sandbox::copy(const Path& from, const Path& to) const {
  for (const auto& entry : fs::recursive_directory_iterator(from)) {
    if (entry.is_regular_file()) write(to / entry.path().lexically_relative(from), read_file(entry.path()));
  }
  return (home_ / to).lexically_normal();
}

Process Sandbox::start(std::vector<std::string> command) const {
  std::string& program = command.front();
  if (program.starts_with("om-")) {
    program = (bin_directory() / program).string();
  } else if (!contains(program, "/")) {
    const auto found = find_program(program);
    if (!found) throw std::runtime_error(program + " is not installed");
    program = found->string();
  }
  return {command, environment, home_};
}

Result Sandbox::run(std::vector<std::string> command, std::string_view input) const {
  Process process = start(std::move(command));
  process.write(input);
  return process.finish();
}

Result Sandbox::shell(const std::string& script, std::string_view input) const {
  return run({"/bin/sh", "-c", "PATH=\"$1:/usr/bin:/bin\"; " + script, "sh", bin_directory().string()},
             input);
}

std::string Sandbox::quietly(const std::string& script, std::string_view input) const {
  Result result = shell(script, input);
  if (result.status != 0 || !result.err.empty()) {
    throw std::runtime_error(script + ": status " + std::to_string(result.status) + "\n" + result.err);
  }
  return std::move(result.out);
}

std::vector<Turn> turns_in(std::string_view ndjson) { return records_in<Turn>(ndjson); }
std::vector<Memory> memories_in(std::string_view ndjson) { return records_in<Memory>(ndjson); }

}  // namespace om::test
