// Reads the MCP servers and hooks in a client's settings.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/setup/install/clients.h"
#include "common/setup/install/json_text.h"

namespace om::setup {

struct Server {
  std::string name;
  Words command;
  bool operator==(const Server&) const = default;
};

struct Hook {
  std::string event;
  std::string command;
  Pointer pointer;  // To its object in the file.
};

// Parses JSON settings. A blank text counts as an empty object.
JsonText settings_in(std::string_view text);

// Throws Error, with the line but no file, if `text` cannot be parsed.
std::vector<Server> servers_in(const ServerSettings& format, std::string_view text);

// Finds hooks in both layouts.
std::vector<Hook> hooks_in(const JsonText& settings);

// Returns where the server called `name` is. Throws Error if there is none.
Pointer entry_of(const ServerSettings& format, const JsonText& settings, const std::string& name);

// Whether Gemini CLI runs all the tools of that server without asking, including those that write.
bool is_trusted(const ServerSettings& format, std::string_view text, const std::string& name);

// Adds the file's name to an Error that one of these functions threw.
Problem in_file(const Error& error, const Path& file);

}  // namespace om::setup
