om_library(browser USES om_base64 om_cli om_dream_trigger om_edit om_query om_recording)
om_tool(om-browser USES om_browser)

# The extension needs no compiling. It is copied to extension/, and packed for the browsers' stores.
file(GLOB_RECURSE files CONFIGURE_DEPENDS extension/*)
set(folder ${PROJECT_BINARY_DIR}/extension)
set(zip ${PROJECT_BINARY_DIR}/onememory-extension.zip)
add_custom_command(OUTPUT ${zip} DEPENDS ${files} pack.cmake COMMENT "" VERBATIM
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/extension -DFOLDER=${folder} -DZIP=${zip}
          -DVERSION=${PROJECT_VERSION} -P ${CMAKE_CURRENT_SOURCE_DIR}/pack.cmake)
add_custom_target(extension ALL DEPENDS ${zip})
add_dependencies(tools extension)
install(DIRECTORY ${folder} DESTINATION ${CMAKE_INSTALL_DATADIR}/onememory)
install(FILES ${zip} DESTINATION ${CMAKE_INSTALL_DATADIR}/onememory)
