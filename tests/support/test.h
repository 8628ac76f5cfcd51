// What every test includes: Catch2, version 2 or 3, and the sandbox.
#pragma once

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <algorithm>
#include <string>
#include <string_view>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "tests/support/sandbox.h"

namespace om::test {

// CHECK_THAT(text, has("part")). The two versions of Catch2 name this matcher differently.
inline auto has(std::string_view part) {
#if __has_include(<catch2/catch_all.hpp>)
  return Catch::Matchers::ContainsSubstring(std::string(part));
#else
  return Catch::Matchers::Contains(std::string(part));
#endif
}

}  // namespace om::test
