om_library(rules USES om_files PkgConfig::RE2)
om_embed(om_rules data/words.rules data/speech.rules data/salience.rules data/person.rules data/work.rules
         data/languages.rules data/exchanges.rules data/relations.rules data/reflection.rules
         data/candidates.rules data/paraphrases.rules data/orders.rules data/personal.rules)
# Every run of a tool parses the rules. Without optimisation, that takes most of a sanitized test's time.
if(OM_SANITIZE)
  target_compile_options(om_rules PRIVATE -O1)
endif()
