// What each system does its own way with sockets. See platform.cc and peer.cc.
#pragma once

namespace om {

// Has a TCP socket probe its peer after each `seconds` of silence.
void keep_alive(int socket, int seconds);

// A peer that has closed its socket has no owner any more. macOS does not tell that from another user's.
enum class Peer { kOwnUser, kOtherUser, kGone };

// Who holds the other end of a TCP connection on loopback.
Peer peer_of(int socket);

}  // namespace om
