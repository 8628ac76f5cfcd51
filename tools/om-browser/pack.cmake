# Copies the extension from SOURCE to FOLDER, gives it the project's VERSION, and packs it as ZIP.
file(READ ${SOURCE}/manifest.json manifest)
string(JSON manifest SET "${manifest}" version "\"${VERSION}\"")

file(REMOVE_RECURSE ${FOLDER})
file(COPY ${SOURCE}/ DESTINATION ${FOLDER} NO_SOURCE_PERMISSIONS PATTERN "*.d.ts" EXCLUDE PATTERN "[jt]sconfig.json" EXCLUDE)

# The key fixes the id of an extension that is loaded from a folder. A store assigns its own, and refuses a key.
string(JSON for_stores REMOVE "${manifest}" key)
file(WRITE ${FOLDER}/manifest.json "${for_stores}\n")
file(GLOB_RECURSE files RELATIVE ${FOLDER} ${FOLDER}/*)
execute_process(COMMAND ${CMAKE_COMMAND} -E tar cf ${ZIP} --format=zip -- ${files}
                WORKING_DIRECTORY ${FOLDER} COMMAND_ERROR_IS_FATAL ANY)
file(WRITE ${FOLDER}/manifest.json "${manifest}\n")
