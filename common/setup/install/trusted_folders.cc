#include "common/setup/install/trusted_folders.h"

#include "common/base/os/files.h"

namespace om::setup {
namespace {

JsonText settings_at(const Path& file) { return settings_in(read_file_if_exists(file).value_or("")); }

// The result ends in a slash, so that a prefix test tells whether one folder contains another.
std::string real_folder(const Path& folder) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(folder, ignored) / "";
}

}  // namespace

bool trusts_folder(const Client& client, const Path& folder) {
  if (client.servers.dialect != Dialect::kGemini) return true;
  if (const auto chosen = environment("GEMINI_CLI_TRUST_WORKSPACE")) return chosen == "true";
  if (settings_at(client.servers.file).at({"security", "folderTrust", "enabled"}).dump() == "false")
    return true;

  const JsonText rules =
      settings_at(environment("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
                      .value_or(client.servers.file.parent_path() / "trustedFolders.json"));
  std::size_t longest = 0;
  bool is_trusted = false;
  for (const auto [path, level] : rules.at({}).members()) {
    const Path reach = level.str() == "TRUST_PARENT" ? Path(path).parent_path() : Path(path);
    if (path.size() <= longest || !real_folder(folder).starts_with(real_folder(reach))) continue;
    longest = path.size();
    is_trusted = level.str() != "DO_NOT_TRUST";
  }
  return is_trusted;
}

}  // namespace om::setup
