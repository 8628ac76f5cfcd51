// The files that hold the truth: turns in hippocampus/, and all else in journal/. Names are relative to those
// folders. A sync tool's conflict copy is one more such file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/base/time.h"
#include "common/store/store.h"

namespace om {

// "2026-02-21/<device>.ndjson", in order of date.
std::vector<std::string> turn_files(const Store& store);
std::vector<std::string> turn_files(const Store& store, const std::string& day);
std::string turn_file(std::string_view day, std::string_view device);

std::vector<std::string> journal_files(const Store& store);

// `lines` are on disk on return.
void append_to_journal(const WriteAccess& access, std::string_view lines);

}  // namespace om
