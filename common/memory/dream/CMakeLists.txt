# A library of its own, so that om-grep, om-parse and om-score can start om-dream without linking the code that it runs.
om_library(dream_trigger SOURCES dream_trigger.cc filler_trigger.cc transcript_trigger.cc USES om_index)

om_library(dream USES om_dream_trigger om_export om_purge om_work)
