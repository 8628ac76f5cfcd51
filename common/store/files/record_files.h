// The record files are the NDJSON files from which everything else is derived: turns in hippocampus/, and all
// other records in journal/. Names are relative to those folders. A sync tool's conflict copy is treated as
// one more record file.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/util/time.h"
#include "common/store/files/store.h"

namespace om {

// Returns names such as "2026-02-21/<device>.ndjson", in order of date.
std::vector<std::string> turn_files(const Store& store);
std::vector<std::string> turn_files(const Store& store, const std::string& day);
std::string turn_file(std::string_view day, std::string_view device);

std::vector<std::string> journal_files(const Store& store);

// Appends to this device's journal file. The lines are on disk on return.
void append_to_journal(const WriteAccess& access, std::string_view lines);

// Replaces a file's text with the result of `revise`, unless that is nullopt. Symbolic links are followed.
// Sync tools ignore our lock, so if the file changes meanwhile, `revise` is called again. A file that becomes
// empty is kept, because deleting it would conflict with lines that its device has added since.
void revise_file(const WriteAccess& access, const Path& path,
                 const std::function<std::optional<std::string>(std::string_view)>& revise);

// Adds any missing lines to the store's .gitignore, .gitattributes and .stignore. Errors are ignored.
// WriteAccess calls this, and so must any other code that puts a secret in local/.
void write_ignore_files(const Store& store);

}  // namespace om
