// HTTP exchanges as one text that a fuzzer can change:
//
//   POST https://host/path          The request's line and headers,
//   name: value
//   --part--                        its body,
//   --part--                        and the body of the response.
//   --next--                        Another exchange, through the same proxy.
//
// "SOCKET" for the method opens a WebSocket, whose bodies hold one message a line.
#pragma once

#include <string_view>

#include "tests/fuzz/target.h"
#include "tests/wire/cases.h"

namespace om::fuzz {

constexpr std::string_view kPart = "\n--part--\n";
constexpr std::string_view kNext = "\n--next--\n";

// Each of the wire's cases that is `wanted`, and each again with the one that follows it.
Texts scripts_of(bool (*wanted)(const test::WireCase&));

// Requires that the same is found however the bytes are cut up, and that each turn is a record.
void play(std::string_view script);

}  // namespace om::fuzz
