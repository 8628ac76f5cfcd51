#include "tools/om-grep/depth.h"

#include "common/base/util/strings.h"
#include "common/memory/dream/filler_trigger.h"
#include "common/search/vectors/vector_search.h"

namespace om {

std::optional<Problem> lack_of_depth(const Store& store, const search::SearchContext& context) {
  if (!context.vector_search.is_on())
    return Problem{.cause = "embeddings are off; searched by words alone",
                   .remedy = "run om-init --embeddings"};
  if (const std::size_t missed = context.vector_search.missed(); missed > 0) {
    memory::start_filler(store);
    return Problem{
        .cause = counted(missed, "record") + " could be searched by words only, for lack of vectors",
        .remedy = "om-dream --embed makes them now; om-status shows how far that is"};
  }
  if (!stamp_of(embedding::reranker_path(store)))
    return Problem{.cause = "there is no reranker; searched without one",
                   .remedy = "run om-init --embeddings --yes"};
  return std::nullopt;
}

}  // namespace om
