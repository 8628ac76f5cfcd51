// The files that hold the truth: turns in hippocampus/, and all else in journal/. Names are relative to those
// folders. A sync tool's conflict copy is one more such file.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/util/time.h"
#include "common/store/files/store.h"

namespace om {

// "2026-02-21/<device>.ndjson", in order of date.
std::vector<std::string> turn_files(const Store& store);
std::vector<std::string> turn_files(const Store& store, const std::string& day);
std::string turn_file(std::string_view day, std::string_view device);

std::vector<std::string> journal_files(const Store& store);

// `lines` are on disk on return.
void append_to_journal(const WriteAccess& access, std::string_view lines);

// Replaces a file's text with what `revise` makes of it, if anything, and through a link if it is one. The
// lock does not keep a sync tool off, so if the file changes meanwhile it is read again. One that ends up
// empty stays: against lines that its device has added since, a deletion would be a conflict.
void revise_file(const WriteAccess& access, const Path& path,
                 const std::function<std::optional<std::string>(std::string_view)>& revise);

// Gives an existing store the files that tell git and Syncthing what to leave behind and how to merge. Files
// that are there keep their lines, and gain the missing ones. Best effort. WriteAccess calls it; so must
// whoever else puts a secret in local/.
void write_ignore_files(const Store& store);

}  // namespace om
