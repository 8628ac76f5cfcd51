#include "tests/system/durable/disk.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "common/base/os/files.h"

namespace om::test {
namespace {

using shim::Action;
using shim::Reply;

File listen_at(const std::string& name) {
  File listener = File::adopt(::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0), name);
  sockaddr_un address{.sun_family = AF_UNIX};
  name.copy(address.sun_path + 1, sizeof address.sun_path - 2);
  if (::bind(listener.descriptor(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 ||
      ::listen(listener.descriptor(), SOMAXCONN) != 0) {
    throw SystemError(name, "listen");
  }
  return listener;
}

Path path_to(const File& pin) { return fmt::format("/proc/self/fd/{}", pin.descriptor()); }

}  // namespace

Disk::Disk(Sandbox& box) : box_(box), listener_(listen_at(box.home().filename())) {
  box_.environment["LD_PRELOAD"] = preload_library("disk_shim");
  box_.environment[shim::kSocketVariable] = box.home().filename();
  reboot();
  server_ = std::thread([this] { serve(); });
}

Disk::~Disk() {
  box_.environment.erase("LD_PRELOAD");
  ::shutdown(listener_.descriptor(), SHUT_RDWR);
  server_.join();
}

void Disk::start_from(const Tree& tree) {
  reboot();
  const std::lock_guard lock(mutex_);
  inodes_.clear();
  write_tree(tree, box_.home());
  sync(box_.home(), true);
}

void Disk::reboot() {
  const std::lock_guard lock(mutex_);
  box_.environment[shim::kBootVariable] = std::to_string(++boot_);
  fault_.reset();
  steps_.clear();
}

void Disk::cut_power(Loss loss, unsigned seed) {
  reboot();
  Tree survivors;
  {
    const std::lock_guard lock(mutex_);
    random_.seed(seed);
    add_surviving_files(pin(box_.home()), "", loss, survivors);
  }
  start_from(survivors);
}

void Disk::fail(Fault fault, std::size_t step) {
  const std::lock_guard lock(mutex_);
  fault_ = fault;
  failing_step_ = step;
}

std::vector<Step> Disk::steps() const {
  const std::lock_guard lock(mutex_);
  return steps_;
}

void Disk::ignore_syncs_of(std::string ending) {
  const std::lock_guard lock(mutex_);
  ignored_ = std::move(ending);
}

void Disk::serve() {
  for (int accepted = 0;
       (accepted = ::accept4(listener_.descriptor(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
    const File caller = File::adopt(accepted, "a tool");
    shim::Call call{};
    if (::recv(accepted, &call, sizeof call, 0) != sizeof call) continue;
    const std::lock_guard lock(mutex_);
    Reply reply = answer(call);
    ::send(accepted, &reply, sizeof reply, MSG_NOSIGNAL);
    ::recv(accepted, &reply, sizeof reply, 0);
  }
}

Reply Disk::answer(const shim::Call& call) {
  if (call.boot != boot_) return Reply::kDie;
  const Step& step = steps_.emplace_back(Step{call.action, call.path.data()});
  if (fault_ && steps_.size() > failing_step_) {
    if (const Reply reply = inject_fault(step, steps_.size() == failing_step_ + 1); reply != Reply::kProceed)
      return reply;
  }
  if (!step.is_sync()) return Reply::kProceed;
  if (ignored_ && step.path.ends_with(*ignored_)) return Reply::kPretend;
  try {
    const bool all = step.action == Action::kSyncAll;
    sync(all ? box_.home() : Path(fmt::format("/proc/{}/fd/{}", call.process, call.descriptor)), all);
    return Reply::kPretend;
  } catch (const SystemError&) {
    return Reply::kDie;  // The process was killed while it waited.
  }
}

Reply Disk::inject_fault(const Step& step, bool is_first) {
  const bool tears = is_first && step.action == Action::kWrite;
  if (fault_ == Fault::kKill || fault_ == Fault::kTear)
    return fault_ == Fault::kTear && tears ? Reply::kWriteHalfAndDie : Reply::kDie;
  if (!step.needs_room()) return Reply::kProceed;
  if (tears) return Reply::kWriteHalf;
  if (fault_ == Fault::kFullOnce) fault_.reset();
  return Reply::kRefuse;
}

ino_t Disk::pin(const Path& path) {
  File file(path, O_PATH);
  const ino_t number = file.stamp().inode;
  inodes_.try_emplace(number, Inode{std::move(file)});
  return number;
}

std::map<std::string, ino_t> Disk::names_in(const Path& folder) {
  std::map<std::string, ino_t> names;
  std::error_code removed;
  for (const auto& entry : std::filesystem::directory_iterator(folder, removed))
    names[entry.path().filename()] = pin(entry.path());
  return names;
}

void Disk::sync(const Path& path, bool all_below) {
  Inode& inode = inodes_.at(pin(path));
  if (!std::filesystem::is_directory(path)) {
    inode.bytes = read_file(path);
    return;
  }
  inode.names = names_in(path);
  if (!all_below) return;
  for (const auto& [name, number] : inode.names) sync(path / name, true);
}

void Disk::add_surviving_files(ino_t folder, const std::string& prefix, Loss loss, Tree& tree) {
  const bool keeps_names = loss == Loss::kData || (loss == Loss::kSome && random_() % 2 == 0);
  for (const auto& [name, number] :
       keeps_names ? names_in(path_to(inodes_.at(folder).pin)) : inodes_.at(folder).names) {
    const Inode& inode = inodes_.at(number);
    const auto status = std::filesystem::status(path_to(inode.pin));
    if (std::filesystem::is_directory(status)) {
      tree[prefix + name + '/'] = {status.permissions()};
      add_surviving_files(number, prefix + name + '/', loss, tree);
    } else {
      tree[prefix + name] = {
          status.permissions(),
          loss == Loss::kSome ? surviving_bytes(inode.bytes, read_file(path_to(inode.pin))) : inode.bytes};
    }
  }
}

std::string Disk::surviving_bytes(const std::string& synced, const std::string& written) {
  const auto fate = random_() % 4;
  if (fate == 0) return synced;
  if (fate == 1 || !written.starts_with(synced)) return written;
  std::string torn = written.substr(0, synced.size() + random_() % (written.size() - synced.size() + 1));
  if (fate == 2) torn.resize(written.size(), '\0');
  return torn;
}

}  // namespace om::test
