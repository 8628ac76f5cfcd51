# Prefer static libraries, because each shared library adds to the start-up time of a search.
find_library(STEMMER_LIBRARY NAMES libstemmer.a stemmer REQUIRED)
find_library(UTF8PROC_LIBRARY NAMES libutf8proc.a utf8proc REQUIRED)
find_path(STEMMER_INCLUDE_DIR libstemmer.h REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)

om_library(text USES om_util ${STEMMER_LIBRARY} ${UTF8PROC_LIBRARY})
target_include_directories(om_text SYSTEM PRIVATE ${STEMMER_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR})
