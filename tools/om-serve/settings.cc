#include "tools/om-serve/settings.h"

namespace om::serve {

Address loopback_address(std::string_view text) {
  std::optional<Address> address = Address::parse(text);
  if (!address) throw Error("needs an address and a port, such as 127.0.0.1:8765");
  if (!is_loopback(address->host)) {
    throw Error("only a loopback address is allowed, since nothing is encrypted",
                "use 127.0.0.1 or [::1]; from another machine, forward the port with ssh -L");
  }
  if (address->host == "localhost") address->host = "127.0.0.1";
  return *address;
}

Address configured_address(const Config& config) {
  const std::string text = config.text("serve.listen").value_or("127.0.0.1:8765");
  try {
    return loopback_address(text);
  } catch (const Error& error) {
    throw Error(error.at("the setting serve.listen"));
  }
}

std::chrono::milliseconds configured_timeout(const Config& config) {
  const double seconds = config.number("serve.timeout").value_or(10);
  if (seconds < 0.1 || seconds > 3600) config.refuse("serve.timeout", "a number of seconds from 0.1 to 3600");
  return std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
}

}  // namespace om::serve
