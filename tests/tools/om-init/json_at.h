// Reads one value out of an assistant's settings file.
#pragma once

#include "common/setup/install/entries.h"
#include "tests/support/machine.h"

namespace om::test {

inline std::string json_at(const Machine& machine, const Path& file, const setup::Pointer& pointer) {
  return setup::JsonText(machine.read(file)).at(pointer).dump();
}

}  // namespace om::test
