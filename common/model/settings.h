// Which language model reads the turns, and within what limits. See om-dream(1).
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "common/config/config.h"
#include "common/endpoint/url.h"
#include "common/store/store.h"

namespace om::model {

struct Settings {
  // One of these two.
  std::optional<BaseUrl> url;
  std::string command;

  std::string name;         // For a command, its program unless the config names a model.
  std::size_t context = 0;  // Tokens of prompt and reply together.
  std::uint64_t daily_tokens = 0;
  double min_salience = 0;
  std::chrono::milliseconds timeout{0};
  double input_price = 0;  // Of a million tokens.
  double output_price = 0;

  // Nothing while no model is set. Throws Error for a wrong setting.
  static std::optional<Settings> of(const Config& config);

  // The URL or the command.
  std::string target() const { return url ? url->text() : command; }
  std::size_t reply_tokens() const;
  // Small models repeat themselves until they are cut off, unless the schema ends the list. Not every hosted
  // service takes such a schema, so only a local server has this limit.
  std::optional<std::size_t> most_proposals() const;

  // Whether this device has agreed to target(), or need not. See consent.h.
  bool is_allowed_in(const Store& store) const;
  void allow_in(const Store& store) const;
};

}  // namespace om::model
