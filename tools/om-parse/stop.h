// Ending early but cleanly: on SIGTERM, or when nobody reads the output any more.
#pragma once

#include <chrono>
#include <exception>

namespace om::parse {

// Unwinds the reading of a file, which then leaves no checkpoint.
struct Stopped : std::exception {};

// Makes SIGTERM, SIGINT and SIGHUP request a stop.
void stop_on_signals();

void request_stop();
bool stop_requested();
void throw_if_stopped();

// Sleeps. Returns false, at once, if a stop is requested or the reader of stdout goes away.
bool rest(std::chrono::duration<double> time);

}  // namespace om::parse
