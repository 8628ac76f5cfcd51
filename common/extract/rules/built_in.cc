#include "common/extract/rules/rulebook.h"

namespace om::extract {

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
    {"candidates.rules",
#include "data/candidates.rules.inc"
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
    {"orders.rules",
#include "data/orders.rules.inc"
    },
    {"personal.rules",
#include "data/personal.rules.inc"
    },
    {"reflection.rules",
#include "data/reflection.rules.inc"
    },
  };
  // clang-format on
}

}  // namespace om::extract
