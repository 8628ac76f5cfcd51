#include "common/rules/rulebook.h"
#include "common/rules/weights.h"

namespace om {

std::vector<RuleFile> built_in_rules() {
  // clang-format off
  return {
    {"words.rules",
#include "data/words.rules.inc"
    },
    {"speech.rules",
#include "data/speech.rules.inc"
    },
    {"salience.rules",
#include "data/salience.rules.inc"
    },
    {"person.rules",
#include "data/person.rules.inc"
    },
    {"work.rules",
#include "data/work.rules.inc"
    },
    {"guesses.rules",
#include "data/guesses.rules.inc"
    },
    {"languages.rules",
#include "data/languages.rules.inc"
    },
    {"exchanges.rules",
#include "data/exchanges.rules.inc"
    },
    {"relations.rules",
#include "data/relations.rules.inc"
    },
    {"paraphrases.rules",
#include "data/paraphrases.rules.inc"
    },
    {"reflection.rules",
#include "data/reflection.rules.inc"
    },
  };
  // clang-format on
}

std::string_view clause_weights() {
  return
#include "data/clauses.weights.inc"
      ;
}

std::string_view role_play_weights() {
  return
#include "data/role-play.weights.inc"
      ;
}

}  // namespace om
