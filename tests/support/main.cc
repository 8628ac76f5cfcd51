// Provides main() for a Catch2 version 2 that was installed without a prebuilt one.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
