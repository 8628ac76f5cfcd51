#include "tests/support/machine.h"

#include <fmt/core.h>

#include <stdexcept>

#include "common/base/json/writer.h"
#include "common/base/os/files.h"
#include "common/base/util/strings.h"

namespace om::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCrontab = R"sh(
case $1 in
  -l) [ -f "$state/crontab" ] || { echo "no crontab for user" >&2; exit 1; }; /bin/cat "$state/crontab" ;;
  -) /bin/cat >"$state/crontab" ;;
  *) exit 64 ;;
esac)sh";

constexpr const char* kSystemctl = R"sh(
case $2 in
  enable) echo yes >"$state/$3" ;;
  disable) : >"$state/$4" ;;
  is-enabled) [ -s "$state/$3" ] ;;
esac)sh";

constexpr const char* kLaunchctl = R"sh(
case $1 in
  bootstrap) job=${3##*/}; [ ! -s "$state/${job%.plist}" ] && echo yes >"$state/${job%.plist}" ;;
  bootout) : >"$state/${2##*/}" ;;
  print) [ -s "$state/${2##*/}" ] ;;
esac)sh";

constexpr const char* kGsettings = R"sh(
case $1 in
  get) /bin/cat "$state/$3" ;;
  set) case $4 in \'*) printf '%s\n' "$4" ;; *) echo "'$4'" ;; esac >"$state/$3" ;;
esac)sh";

constexpr const char* kNetworksetup = R"sh(
case $1 in
  -listallnetworkservices)
    printf 'An asterisk (*) denotes that a network service is disabled.\nWi-Fi\n*USB LAN\n' ;;
  -getautoproxyurl) echo "URL: $(/bin/cat "$state/$2.url")"; echo "Enabled: $(/bin/cat "$state/$2.on")" ;;
  -setautoproxyurl) printf %s "$3" >"$state/$2.url"; printf Yes >"$state/$2.on" ;;
  -setautoproxystate) if [ "$3" = on ]; then printf Yes; else printf No; fi >"$state/$2.on" ;;
esac)sh";

constexpr const char* kCertutil = R"sh(
case $3 in
  -A) echo yes >"$state/trusted" ;;
  -D) : >"$state/trusted" ;;
  -L) [ -s "$state/trusted" ] ;;
esac)sh";

}  // namespace

Machine::Machine(System system) {
  environment["PATH"] = home() / "system/bin";
  write(".mozilla/firefox/mine/cert9.db", "");
  stand_in("certutil", kCertutil);
  stand_in("security", R"([ "$1" != verify-cert ])");
  for (const char* program : {"install", "mkdir", "rm", "sudo", "update-ca-certificates"}) stand_in(program);
  if (system == System::kLinux) {
    stand_in("crontab", kCrontab);
    stand_in("systemctl", kSystemctl);
    stand_in("gsettings", kGsettings);
    write("system/mode", "'none'\n");
    write("system/autoconfig-url", "''\n");
    return;
  }
  stand_in("launchctl", kLaunchctl);
  stand_in("networksetup", kNetworksetup);
  for (const std::string service : {"Wi-Fi", "USB LAN"}) {
    write("system/" + service + ".url", "(null)");
    write("system/" + service + ".on", "No");
  }
}

void Machine::stand_in(const std::string& program, const std::string& script) const {
  const Path path =
      write("system/bin/" + program,
            "#!/bin/sh\nstate=${0%/bin/*}\necho \"${0##*/} $*\" >>\"$state/calls\"\n" + script + "\n");
  fs::permissions(path, fs::perms::owner_all);
}

std::string Machine::read(const Path& path) const { return read_file_if_exists(home() / path).value_or(""); }

Machine::Files Machine::files() const {
  Files all;
  for (const auto& entry : fs::recursive_directory_iterator(home())) {
    const std::string name = entry.path().lexically_relative(home());
    if (name.starts_with("system") || name.starts_with(".onememory") || name.ends_with(".bak")) continue;
    entry.is_directory() ? all[name + "/"] = "" : all[name] = read(name);
  }
  return all;
}

std::vector<std::string> Machine::backups() const {
  std::vector<std::string> texts;
  for (const auto& entry : fs::recursive_directory_iterator(home())) {
    if (entry.path().extension() == ".bak") texts.push_back(read_file(entry.path()));
  }
  return texts;
}

std::string Machine::init(const std::vector<std::string>& arguments) const {
  std::vector<std::string> command{"om-init", "--yes"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  Result result = run(command);
  if (result.status != 0) throw std::runtime_error("om-init failed:\n" + result.out + result.err);
  return std::move(result.out);
}

json::Document Machine::status() const {
  const Result result = run({"om-status", "--json"});
  if (result.status != 0 || !result.err.empty()) throw std::runtime_error("om-status failed:\n" + result.err);
  return json::Document(result.out);
}

std::string Machine::problems() const {
  const json::Document report = status();
  std::string lines;
  for (const json::Value each : report.root()["problems"].items()) {
    lines += fmt::format("{}: {} ({}) $ {}\n", each["subject"].str(), each["message"].str(),
                         each["hint"].str(), each["command"].str());
  }
  return lines;
}

Path Machine::chat(const std::string& session, const std::string& said, int hours_ago) const {
  const std::string common = fmt::format(R"("sessionId":"{}","cwd":"/work/shop","timestamp":"{}")", session,
                                         format_time(now() - std::chrono::hours(hours_ago)));
  Path file = write(
      ".claude/projects/shop/" + session + ".jsonl",
      fmt::format(R"({{"type":"user","uuid":"{0}-u",{1},"message":{{"role":"user","content":{2}}}}})"
                  "\n"
                  R"({{"type":"assistant","uuid":"{0}-a","parentUuid":"{0}-u",{1},"message":{{"id":"{0}-m",)"
                  R"("role":"assistant","content":[{{"type":"text","text":"Noted."}}]}}}})"
                  "\n",
                  session, common, json::Writer().value(said).take()));
  make_older(file, hours_ago);
  return file;
}

std::string Machine::install_in(const Path& folder) const {
  fs::create_directories(home() / folder);
  for (const std::string& tool : list_directory(bin_directory()))
    fs::create_symlink(bin_directory() / tool, home() / folder / tool);
  return home() / folder / "om-init";
}

void make_older(const Path& file, int hours) {
  fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(hours));
}

}  // namespace om::test
