# Prefer static libraries, because each shared library adds to the start-up time of a search.
find_library(STEMMER_LIBRARY NAMES libstemmer.a stemmer REQUIRED)
find_path(STEMMER_INCLUDE_DIR libstemmer.h REQUIRED)

om_library(text USES om_util ${STEMMER_LIBRARY})
target_include_directories(om_text SYSTEM PRIVATE ${STEMMER_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR})
