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

// Returns a script for each `wanted` case of tests/wire, and one for each pair of consecutive cases.
Texts scripts_of(bool (*wanted)(const test::WireCase&));

// Checks that the decoded result does not depend on how the bytes are split, and that each turn is a valid
// record.
void play(std::string_view script);

}  // namespace om::fuzz
