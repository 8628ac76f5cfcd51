// The projects that a profile's turns and memories belong to, and names that tell them apart.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/search/query/filter.h"
#include "common/search/query/search_context.h"
#include "common/store/project/project.h"

namespace om::serve {

// Folders with the same repo, such as clones on two machines, are one project.
struct KnownProject {
  std::vector<std::string> paths;  // One that exists on this machine comes first.
  std::string repo;
  std::string name;  // The shortest end of its first path that no other project has.

  // What its records have as their project in the index.
  std::vector<std::string> facet_values() const;
  // Returns its records in `table` that `selection` allows, in index order.
  std::vector<index::Doc> records_in(const index::Table& table, const search::Selection& selection) const;
};

class Projects {
 public:
  // Reads one record of each project.
  Projects(const search::SearchContext& indexes, const std::string& profile);

  const std::vector<KnownProject>& all() const { return all_; }
  // Returns null if no record has that folder.
  const KnownProject* at(std::string_view path) const;

  // Returns the project that the user means by a path, a repo, or the end of either. Throws Refusal unless
  // that is one project or an absolute path.
  Project called(const std::string& name) const;

  // Adds the member "project" with the folder's path and name, unless the folder stands for no project.
  void write_field(json::Writer& out, const std::string& path) const;

 private:
  void add(const std::string& path, const std::string& repo);
  void choose_names();

  std::vector<KnownProject> all_;
};

}  // namespace om::serve
