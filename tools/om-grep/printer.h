// Prints hits: as JSON, as one line each in a pipe, or formatted and highlighted on a terminal.
#pragma once

#include <string>
#include <vector>

#include "common/cli/output.h"
#include "common/search/query/snippet.h"
#include "common/search/work/commands.h"
#include "common/search/work/file_history.h"

namespace om {

class Printer {
 public:
  Printer(cli::Output& out, bool json);

  enum class Extent { kSnippet, kWhole };
  void hit(const search::Hit& hit, const search::Query& query, Extent extent = Extent::kSnippet);

  // Prints a memory with its evidence, what ended it, and the memories that it superseded.
  void history(const Memory& memory, const std::vector<Memory>& predecessors,
               const search::SearchContext& context);

  void command(const search::WorkingCommand& command);
  void change(const search::FileChange& change);

  // Prints text between hits. Does nothing in JSON mode.
  void remark(std::string_view text);

 private:
  void as_json(const search::Hit& hit);
  void as_line(const search::Hit& hit, search::TermFinder& finder, Extent extent);
  void for_terminal(const search::Hit& hit, search::TermFinder& finder, Extent extent);
  void as_fields(std::vector<std::string> fields);
  void work(const search::Occasion& occasion, const std::string& kind, std::string text);
  void heading(std::string_view kind, std::string_view source, std::string_view project, Time time,
               std::string_view id);
  void labelled(std::string_view label, std::string_view text);
  std::string styled(std::string_view code, std::string_view text) const;

  cli::Output& out_;
  bool json_;
  bool terminal_ = cli::Output::is_terminal();
  bool colour_ = cli::Output::has_colour();
  bool first_ = true;
};

}  // namespace om
