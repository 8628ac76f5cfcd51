// A library preloaded into a tool and its children. It blocks all outgoing network access, and logs each
// attempt to the file $OM_ATTEMPTS. Listening is allowed.
#include <dlfcn.h>
#include <fcntl.h>
#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

namespace {

int refuse(const char* call) {
  if (const char* path = std::getenv("OM_ATTEMPTS")) {
    const int file = ::open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    ::dprintf(file, "%s %s\n", program_invocation_short_name, call);
    ::close(file);
  }
  errno = ENETUNREACH;
  return -1;
}

template <typename Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.
extern "C" {

int connect(int /*socket*/, const sockaddr* /*address*/, socklen_t /*size*/) { return refuse("connect"); }

// A datagram needs no connect().
int socket(int family, int type, int protocol) noexcept {
  // Netlink only reaches the kernel, so it is not logged. Blocking it tests the fallback in peer_of().
  if (family == AF_NETLINK) return -1;
  if (family != AF_UNIX && (type & ~(SOCK_CLOEXEC | SOCK_NONBLOCK)) != SOCK_STREAM) return refuse("socket");
  return real<int(int, int, int)>("socket")(family, type, protocol);
}

// The resolver sends from inside the C library, which bypasses the two functions above.
int getaddrinfo(const char* host, const char* port, const addrinfo* hints, addrinfo** found) {
  addrinfo numeric = hints != nullptr ? *hints : addrinfo{};
  numeric.ai_flags = (numeric.ai_flags | AI_NUMERICHOST) & ~AI_ADDRCONFIG;
  const int result = real<decltype(::getaddrinfo)>("getaddrinfo")(host, port, &numeric, found);
  if (result != 0) refuse("getaddrinfo");
  return result;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
