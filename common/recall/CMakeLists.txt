om_library(recall SOURCES briefing.cc fading.cc filter.cc first_pass.cc hidden_facts.cc history.cc meaning.cc query.cc quotation.cc
                          ranking.cc recall.cc search.cc snippet.cc
           USES om_config om_index om_project om_rules om_vectors)
