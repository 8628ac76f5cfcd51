// Implements peer_of(). TCP carries no credentials, so this asks the kernel who owns the socket whose local
// and remote addresses are the reverse of ours.
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>
#if defined(__APPLE__)
#include <libproc.h>
#else
#include <fmt/core.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#endif

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <vector>

#include "common/base/os/files.h"
#include "common/base/os/socket.h"
#include "common/base/util/strings.h"

namespace om {
namespace {

// Both fields are in network byte order. An IPv4 address uses only the first word.
struct SocketEnd {
  std::array<std::uint32_t, 4> address{};
  std::uint16_t port = 0;
  bool is_v4 = false;

  bool operator==(const SocketEnd&) const = default;
};

// `name` is getsockname or getpeername.
std::optional<SocketEnd> end_of(int socket, int (*name)(int, sockaddr*, socklen_t*)) {
  sockaddr_in6 v6{};
  socklen_t size = sizeof v6;
  if (name(socket, reinterpret_cast<sockaddr*>(&v6), &size) != 0) return std::nullopt;
  sockaddr_in v4{};
  std::memcpy(&v4, &v6, sizeof v4);
  if (v4.sin_family == AF_INET) return SocketEnd{{v4.sin_addr.s_addr}, v4.sin_port, true};
  SocketEnd end{.port = v6.sin6_port};
  std::memcpy(end.address.data(), &v6.sin6_addr, sizeof end.address);
  return end;
}

#if defined(__APPLE__)

// `list(buffer, bytes)` is a libproc call. Given no buffer, it returns the number of bytes needed.
template <typename Item, typename List>
std::vector<Item> listed(const List& list) {
  constexpr std::size_t kSpare = 64;
  const auto count = [](int bytes) { return bytes > 0 ? static_cast<std::size_t>(bytes) / sizeof(Item) : 0; };
  std::vector<Item> items(count(list(nullptr, 0)) + kSpare);
  items.resize(count(list(items.data(), static_cast<int>(items.size() * sizeof(Item)))));
  return items;
}

// `address` is the insi_laddr or insi_faddr of `info`.
template <typename Address>
SocketEnd end_in(const in_sockinfo& info, const Address& address, int port) {
  SocketEnd end{.port = static_cast<std::uint16_t>(port), .is_v4 = (info.insi_vflag & INI_IPV4) != 0};
  if (end.is_v4) {
    end.address[0] = address.ina_46.i46a_addr4.s_addr;
  } else {
    std::memcpy(end.address.data(), &address.ina_6, sizeof end.address);
  }
  return end;
}

// macOS lets ordinary programs inspect only their own user's processes, so search those for the socket.
Peer owner_of(const SocketEnd& from, const SocketEnd& to) {
  const auto processes = [](void* into, int bytes) {
    return ::proc_listpids(PROC_UID_ONLY, ::geteuid(), into, bytes);
  };
  for (const pid_t process : listed<pid_t>(processes)) {
    const auto files = [&](void* into, int bytes) {
      return ::proc_pidinfo(process, PROC_PIDLISTFDS, 0, into, bytes);
    };
    for (const proc_fdinfo& file : listed<proc_fdinfo>(files)) {
      socket_fdinfo found{};
      if (file.proc_fdtype != PROX_FDTYPE_SOCKET ||
          ::proc_pidfdinfo(process, file.proc_fd, PROC_PIDFDSOCKETINFO, &found, sizeof found) <= 0 ||
          found.psi.soi_kind != SOCKINFO_TCP)
        continue;
      const in_sockinfo& info = found.psi.soi_proto.pri_tcp.tcpsi_ini;
      if (end_in(info, info.insi_laddr, info.insi_lport) == from &&
          end_in(info, info.insi_faddr, info.insi_fport) == to)
        return Peer::kOwnUser;
    }
  }
  return Peer::kOtherUser;
}

#else

// The kernel reports a closed socket with inode 0 and root as its owner.
Peer peer_with(std::uint64_t user, std::uint64_t inode) {
  if (inode == 0) return Peer::kGone;
  return user == ::geteuid() ? Peer::kOwnUser : Peer::kOtherUser;
}

std::optional<Peer> ask_netlink(const SocketEnd& from, const SocketEnd& to) {
  const int descriptor = ::socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
  if (descriptor < 0) return std::nullopt;
  const File kernel = File::adopt(descriptor, "netlink");
  struct {
    nlmsghdr head;
    inet_diag_req_v2 body;
  } request{{.nlmsg_len = sizeof request, .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST},
            {.sdiag_family = static_cast<std::uint8_t>(from.is_v4 ? AF_INET : AF_INET6),
             .sdiag_protocol = IPPROTO_TCP,
             .idiag_states = ~0U,
             .id = {.idiag_sport = from.port,
                    .idiag_dport = to.port,
                    .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}}};
  std::memcpy(request.body.id.idiag_src, from.address.data(), sizeof from.address);
  std::memcpy(request.body.id.idiag_dst, to.address.data(), sizeof to.address);
  struct {
    nlmsghdr head;
    inet_diag_msg body;
  } reply{};
  if (::send(descriptor, &request, sizeof request, 0) < 0 ||
      ::recv(descriptor, &reply, sizeof reply, MSG_DONTWAIT) != sizeof reply ||
      reply.head.nlmsg_type != SOCK_DIAG_BY_FAMILY)
    return std::nullopt;
  // If the connection no longer exists, the kernel may report a listening socket on the same port.
  return reply.body.idiag_state == TCP_LISTEN ? Peer::kGone
                                              : peer_with(reply.body.idiag_uid, reply.body.idiag_inode);
}

std::string as_in_proc(const SocketEnd& end, bool among_v6) {
  const auto words =
      among_v6 && end.is_v4 ? std::array<std::uint32_t, 4>{0, 0, htonl(0xFFFF), end.address[0]} : end.address;
  std::string text;
  for (std::size_t at = 0; at < (among_v6 ? words.size() : 1); ++at)
    text += fmt::format("{:08X}", words.at(at));
  return text + fmt::format(":{:04X}", ntohs(end.port));
}

// Reads /proc/net/tcp. Much slower than netlink, but some kernels and sandboxes lack sock_diag.
Peer ask_proc(const SocketEnd& from, const SocketEnd& to) {
  constexpr std::size_t kUser = 6, kInode = 8;
  for (const bool among_v6 : {false, true}) {
    const std::string table = read_file_if_exists(among_v6 ? "/proc/net/tcp6" : "/proc/net/tcp").value_or("");
    const std::size_t at =
        table.find(' ' + as_in_proc(from, among_v6) + ' ' + as_in_proc(to, among_v6) + ' ');
    if (at == std::string::npos || (!among_v6 && !from.is_v4)) continue;
    const std::string row = squeeze(table.substr(at, table.find('\n', at) - at));
    const std::vector<std::string_view> fields = split(row, ' ');
    if (fields.size() <= kInode) continue;
    const auto user = parse_integer<std::uint64_t>(fields[kUser]);
    if (user) return peer_with(*user, parse_integer<std::uint64_t>(fields[kInode]).value_or(0));
  }
  return Peer::kGone;
}

Peer owner_of(const SocketEnd& from, const SocketEnd& to) {
  if (const auto peer = ask_netlink(from, to)) return *peer;
  try {
    return ask_proc(from, to);
  } catch (const SystemError&) {
    return Peer::kGone;  // Out of descriptors, most likely.
  }
}

#endif

}  // namespace

Peer peer_of(int socket) {
  const auto theirs = end_of(socket, ::getpeername);
  const auto ours = end_of(socket, ::getsockname);
  return theirs && ours ? owner_of(*theirs, *ours) : Peer::kGone;
}

}  // namespace om
