find_package(SQLite3 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)

file(GLOB sources CONFIGURE_DEPENDS sources/*.cc)
om_library(parse
  SOURCES archive.cc bookmark.cc conversation.cc database.cc decode.cc entries.cc hook.cc html.cc
          imports.cc input.cc parser.cc progress.cc read.cc reading.cc recognise.cc repeats.cc settings.cc
          source.cc stop.cc text.cc tool_calls.cc walk.cc workers.cc ${sources}
  USES om_cli om_compression om_dreamer om_hook om_project om_redact om_wire om_withheld
       OpenSSL::Crypto PkgConfig::ZIP SQLite::SQLite3)
om_tool(om-parse USES om_parse)
