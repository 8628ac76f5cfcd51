om_library(health SOURCES capture.cc contents.cc embeddings.cc health.cc model.cc report.cc sources.cc wiring.cc
           USES om_consolidate om_export om_judge om_log om_model om_recall om_setup)
