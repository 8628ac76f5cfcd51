// Configures and includes RapidJSON. Only the files of this library include it.
#pragma once

#include <stdexcept>

// Throw instead of RapidJSON's default, which aborts or, with NDEBUG, continues into undefined behaviour.
#define RAPIDJSON_ASSERT(condition) ((condition) ? void() : throw std::logic_error("RapidJSON: " #condition))
#define RAPIDJSON_NOEXCEPT_ASSERT(condition) void()

// The SSE2 code reads up to 15 bytes past the end of a text, so Document pads its copy.
#if defined(__x86_64__)
#define RAPIDJSON_SSE2
#endif

#include <rapidjson/error/en.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>
