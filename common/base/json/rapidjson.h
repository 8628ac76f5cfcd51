// RapidJSON, set up the same way for every file of this library. Nothing else includes it.
#pragma once

#include <stdexcept>

// Its own assertion aborts, or with NDEBUG carries on into undefined behaviour.
#define RAPIDJSON_ASSERT(condition) ((condition) ? void() : throw std::logic_error("RapidJSON: " #condition))
#define RAPIDJSON_NOEXCEPT_ASSERT(condition) void()

// Reads up to 15 bytes past the end of a text, so Document pads its copy.
#if defined(__x86_64__)
#define RAPIDJSON_SSE2
#endif

#include <rapidjson/error/en.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>
