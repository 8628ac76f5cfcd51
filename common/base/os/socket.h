// Socket operations that differ between Linux and macOS. Implemented in platform.cc and peer.cc.
#pragma once

namespace om {

// Enables TCP keep-alive probes, sent whenever the connection has been idle for `seconds`.
void keep_alive(int socket, int seconds);

// kGone means that the peer has closed its socket. macOS reports such a peer as kOtherUser.
enum class Peer { kOwnUser, kOtherUser, kGone };

// Returns which user owns the other end of a TCP connection on loopback.
Peer peer_of(int socket);

}  // namespace om
