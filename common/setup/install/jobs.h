// The jobs that cron, launchd and systemd run for this user, as far as they are OneMemory's.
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

// What runs scheduled jobs here, and what runs services; told by the commands on PATH.
std::optional<Manager> scheduler();
std::optional<Manager> service_manager();

struct Schedule {
  int every_minutes = 5;  // 0 for no schedule at all.
  bool backs_up = true;
  int backup_hour = 12;

  // Values out of range count as the nearest in it.
  static Schedule of(const Config& config);
};

// Empty if the user has none. Throws Error if it cannot be told, since writing would then wipe it.
std::string read_crontab();

// The comment that ends each line which om-init wrote for this store.
std::string crontab_mark(const Installation& installation);

// In each file that om-init wrote for launchd or systemd.
constexpr std::string_view kUnitMark = "Written by om-init";

// A job's file for launchd or systemd. `job` is "sync", "backup" or "capture".
struct Unit {
  Unit(const Installation& installation, Manager its_manager, std::string_view job);

  // Whether the manager has taken it on.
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

// Whoever wrote them. Those of the crontab are left out if there is no such command.
std::vector<FoundJob> find_jobs(const Installation& installation);

// The first of `jobs` that runs `tool` on this store; one that a person wrote comes before om-init's.
const FoundJob* job_running(const std::vector<FoundJob>& jobs, const Installation& installation,
                            std::string_view tool);

}  // namespace om::setup
