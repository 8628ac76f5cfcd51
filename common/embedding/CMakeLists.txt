find_library(MD_LIBRARY NAMES libmd.a md REQUIRED)
find_path(MD_INCLUDE_DIR sha2.h REQUIRED)
om_library(embedding SOURCES embedder.cc hub.cc install.cc model_file.cc remote.cc safetensors.cc
                             sha256.cc static_model.cc transformer.cc wordpiece.cc
           USES om_config om_consent om_endpoint om_index om_redact om_simd ${MD_LIBRARY})
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
target_include_directories(om_embedding SYSTEM PRIVATE ${MD_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR})
