om_library(serve USES om_cli om_edit om_forget om_health om_mcp om_net)

# page.inc lists each file of the page with its text.
file(GLOB_RECURSE page CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} page/*.html page/*.css page/*.js page/*.svg)
om_embed(om_serve openapi.json ${page})
list(TRANSFORM page REPLACE "(.+)" "Embedded{\"/\\1\",\n#include \"\\1.inc\"\n},")
list(JOIN page "\n" table)
file(CONFIGURE OUTPUT page.inc CONTENT "@table@\n" @ONLY)

om_tool(om-serve USES om_serve)
