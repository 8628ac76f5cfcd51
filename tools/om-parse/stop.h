// Stops a run cleanly on SIGTERM, or when the output is closed.
#pragma once

#include <chrono>
#include <exception>

namespace om::parse {

// Thrown to abandon the current file, which then gets no checkpoint.
struct Stopped : std::exception {};

// Makes SIGTERM, SIGINT and SIGHUP request a stop.
void stop_on_signals();

void request_stop();
bool stop_requested();
void throw_if_stopped();

// Sleeps. Returns false, at once, if a stop is requested or the reader of stdout goes away.
bool sleep_unless_stopped(std::chrono::duration<double> time);

}  // namespace om::parse
