# Apart, for tools that read no traffic.
om_library(aliases SOURCES renaming.cc aliases.cc USES om_records om_redact)

om_library(wire USES om_compression om_aliases)
