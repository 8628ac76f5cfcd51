// For a Catch2 2 that came without its prebuilt main().
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
