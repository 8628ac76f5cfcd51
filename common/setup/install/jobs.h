// Finds OneMemory's jobs among those that cron, launchd and systemd run for this user.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/setup/install/installation.h"
#include "common/store/config/config.h"

namespace om::setup {

enum class Manager { kCron, kLaunchd, kSystemd };

std::string_view name_of(Manager manager);

// The system that runs scheduled jobs here, and the one that runs services, judging by the commands on PATH.
std::optional<Manager> scheduler();
std::optional<Manager> service_manager();

struct Schedule {
  int every_minutes = 5;  // 0 for no schedule at all.
  bool backs_up = true;
  int backup_hour = 12;

  // Values that are out of range are clamped.
  static Schedule of(const Config& config);
};

// Returns "" if the user has no crontab. Throws Error on any other failure, so that an unreadable crontab is
// never overwritten.
std::string read_crontab();

// The comment that ends each line which om-init wrote for this store.
std::string crontab_mark(const Installation& installation);

// Appears in each file that om-init wrote for launchd or systemd.
constexpr std::string_view kUnitMark = "Written by om-init";

// A job's file for launchd or systemd. `job` is "sync", "backup" or "capture".
struct Unit {
  Unit(const Installation& installation, Manager its_manager, std::string_view job);

  // Whether launchd has loaded it, or systemd has enabled it.
  bool is_loaded() const;
  Words restart_command() const;

  Manager manager;
  std::string name;
  Path file;
};

// "gui/501", launchd's name for this user's session.
std::string launchd_domain();

struct FoundJob {
  Manager manager = Manager::kCron;
  Words words;
  Path file;  // Empty for cron.
  bool is_by_init = false;
};

// Returns all the user's jobs, whoever wrote them. The crontab is skipped if there is no crontab command.
std::vector<FoundJob> find_jobs(const Installation& installation);

// Returns the first of `jobs` that runs `tool` on this store, or null. The user's own jobs come before
// om-init's.
const FoundJob* job_running(const std::vector<FoundJob>& jobs, const Installation& installation,
                            std::string_view tool);

}  // namespace om::setup
