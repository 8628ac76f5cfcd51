// Values of Facet::kFlag in the index of turns.
#pragma once

#include <string_view>

namespace om::index {

constexpr std::string_view kRanCommandsFlag = "ran";
constexpr std::string_view kUnattendedFlag = "unattended";

}  // namespace om::index
