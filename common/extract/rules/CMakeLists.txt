om_library(rules USES om_files PkgConfig::RE2)
om_embed(om_rules data/words.rules data/speech.rules data/salience.rules data/person.rules data/work.rules
         data/languages.rules data/exchanges.rules data/relations.rules data/reflection.rules
         data/candidates.rules data/paraphrases.rules data/orders.rules data/personal.rules)
# Each run of a tool reads the rules. Unoptimised, that is most of an instrumented test's time.
if(OM_SANITIZE)
  target_compile_options(om_rules PRIVATE -O1)
endif()
