// What someone who made a slip of the keyboard probably meant.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace om {

// The candidate that is the fewest slips away, if it is close, or else one that starts with `given`, or whose
// last words it is. Letter case, and the choice between "_", "-" and nothing, count for no slip.
std::optional<std::string> nearest(std::string_view given, const std::vector<std::string_view>& candidates);

// Whether the two differ as by one slip, or two in a long name. Another number is another name.
bool is_slip_for(std::string_view given, std::string_view meant);

// `did you mean "x"?`, or without a near one, `use one of: x, y`.
std::string suggestion(std::string_view given, const std::vector<std::string_view>& candidates);

}  // namespace om
