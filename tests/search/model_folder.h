// A store with a made-up model in a folder beside it.
#pragma once

#include <numeric>

#include "common/search/embedding/embedder.h"
#include "common/search/embedding/install.h"
#include "tests/support/sandbox.h"
#include "tests/support/tiny_model.h"

namespace om::test {

struct ModelFolder : Sandbox {
  Path folder() const { return home() / "model"; }
  embedding::Choice choice() const { return {folder()}; }

  Numbers embed(const std::string& text) const {
    install(Store(store()), choice());
    return open_embedder(Store(store()), Config(Path()), choice())->embed({&text, 1}).front();
  }

  std::string rejection() const {
    try {
      embed("a");
      return "accepted";
    } catch (const Error& error) {
      return describe(error.problem());
    }
  }
};

inline double cosine_of(Numbers a, Numbers b) {
  embedding::normalise(a);
  embedding::normalise(b);
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

inline Numbers plus(Numbers a, const Numbers& b, float factor = 1) {
  for (std::size_t at = 0; at < a.size(); ++at) a[at] += factor * b[at];
  return a;
}

}  // namespace om::test
