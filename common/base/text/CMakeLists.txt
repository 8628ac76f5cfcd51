# Prefer static libraries, because each shared library adds to the start-up time of a search.
find_library(STEMMER_LIBRARY NAMES libstemmer.a stemmer REQUIRED)
find_path(STEMMER_INCLUDE_DIR libstemmer.h REQUIRED)

om_library(text USES om_util ${STEMMER_LIBRARY})
target_include_directories(om_text SYSTEM PRIVATE ${STEMMER_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})

# Snowball's list of languages refers to all of them, and relocating their tables takes a tenth of a search. So
# terms.cc gives the others empty functions, and the linker takes only English from the archive.
set(others)
if(OM_RUNTIME AND STEMMER_LIBRARY MATCHES "[.]a$")
  file(STRINGS ${STEMMER_LIBRARY} others REGEX "^[a-z_]+_(UTF_8|ISO_8859_[0-9]+|KOI8_R)_(create_env|close_env|stem)$")
  list(REMOVE_DUPLICATES others)
  list(FILTER others EXCLUDE REGEX "^english_UTF_8_")
  list(TRANSFORM others REPLACE ".+" "extern \"C\" void \\0() {}\n")
endif()
string(CONCAT others "" ${others})
file(CONFIGURE OUTPUT other_languages.inc CONTENT "${others}")
