// The report that om-status prints. om-status(1) describes its JSON form.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/base/json/writer.h"
#include "common/cli/log.h"
#include "common/memory/llm/judge_log.h"

namespace om::health {

using Counts = std::map<std::string, std::uint64_t>;

struct Issue {
  std::string subject;  // Such as "schedule" or "source.codex".
  std::string message;
  std::string command;  // A command that fixes it.
  std::string hint;
};

struct LastError {
  Time time;
  std::string message;
};

struct Source {
  std::uint64_t turns = 0;
  std::uint64_t memories = 0;
  std::uint64_t unread = 0;          // Records that om-parse would print now.
  std::optional<Time> last_success;  // Its newest turn in the store.
  std::optional<LastError> last_error;
  bool has_stopped = false;
};

struct Assistant {
  std::string name;
  std::string title;
  bool has_mcp = false;
  bool can_recall = false;  // It supports our hooks or our plugin.
  bool has_plugin = false;
  std::map<std::string, std::optional<Time>> hooks;  // When each installed hook last ran.
};

struct Capture {
  std::string address;  // Empty unless it is running.
  bool is_paused = false;
  bool starts_at_login = false;
  std::vector<std::string> routed;  // Network services, or "GNOME".
  std::vector<std::string> trusted;
  std::uint64_t spool_bytes = 0;
  std::optional<LastError> last_error;
};

// The browser extension.
struct Extension {
  struct Site {
    std::optional<Time> last_capture;
    bool is_understood = true;
  };

  std::vector<std::string> browsers;  // Those that start its host on this store.
  std::map<std::string, Site> sites;  // By source.
};

struct Model {
  std::string name;
  std::uint64_t pending = 0;
  std::uint64_t failed = 0;  // How many of the pending turns it has failed on.
  llm::Usage today;
  llm::Usage ever;
  std::uint64_t daily_tokens = 0;
  cli::Outcome outcome;
};

struct Judge {
  bool is_local = false;
  std::string assistant;  // The judging assistant, or the model configured instead. May be empty.
};

struct Embeddings {
  std::string model;
  std::string url;             // Empty for a model in process.
  std::size_t dimensions = 0;  // 0 before its first vector.
  std::uint64_t vectors = 0;
  std::uint64_t waiting = 0;
  bool is_filling = false;  // A background process is embedding the records that wait.
  bool has_reranker = false;
  std::optional<LastError> last_error;
};

struct Schedule {
  std::string manager;  // Empty if there is no schedule.
  bool backs_up = false;
  std::optional<Time> last_backup;
};

struct Device {
  bool is_this = false;
  Time last_write;
};

struct Repeated {
  cli::LogEntry last;
  std::uint64_t count = 0;
};

// Covers all profiles.
struct Report {
  Time time;
  Path store;
  std::uint64_t turns = 0;
  std::uint64_t undreamt = 0;
  Counts memories_by_status;
  Counts memories_by_category;  // Active ones only, as in `sources`.
  Counts bytes_by_folder;
  std::map<std::string, Source> sources;
  cli::Outcome dream;
  Judge judge;
  std::optional<Model> model;
  std::optional<Embeddings> embeddings;
  Capture capture;
  Extension extension;
  std::vector<Assistant> assistants;
  Schedule schedule;
  std::map<std::string, Device> devices;
  std::vector<Repeated> log;  // Errors and warnings of the last week, newest first.
  std::vector<Issue> problems;
  std::vector<Issue> notes;  // Worth knowing, but possibly intended.

  std::uint64_t unread() const;
};

std::uint64_t total(const Counts& counts);

void write_json(json::Writer& out, const Report& report);

// "3 days", "1 minute".
std::string describe(Time::duration duration);

}  // namespace om::health
