// Finds offers while the person waits. It gives a dream and a search by meaning a few milliseconds each, and
// goes on without them if they need more.
#pragma once

#include <future>
#include <string>
#include <vector>

#include "common/memory/dream/dream_trigger.h"
#include "common/search/query/recall.h"
#include "tools/om-browser/offers.h"

namespace om::browser {

// Not thread-safe.
class Recaller {
 public:
  // `config` and `diagnostics` must outlive it.
  Recaller(const Store& store, const Config& config, Diagnostics& diagnostics);
  Recaller(const Recaller&) = delete;
  Recaller& operator=(const Recaller&) = delete;
  ~Recaller();

  // Starts the dream and loads the model that the next recall would miss. Does not wait.
  void prepare();
  std::vector<Offer> recall(std::string typed, std::string page);

 private:
  bool start_search_by_meaning(const Draft& draft);

  std::string profile_;
  bool has_embeddings_;
  bool is_warm_ = false;
  memory::DreamTrigger dream_trigger_;
  search::Recall by_words_;
  search::Recall by_meaning_;
  // Its thread uses by_meaning_, so it is declared last and ends first.
  std::future<std::vector<Offer>> searching_;
};

}  // namespace om::browser
