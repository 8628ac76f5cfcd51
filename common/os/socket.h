// The socket options whose names differ between systems. They are defined in platform.cc.
#pragma once

namespace om {

// Has a TCP socket probe its peer after each `seconds` of silence.
void keep_alive(int socket, int seconds);

}  // namespace om
