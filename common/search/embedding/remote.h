// An Embedder for any server with OpenAI's /v1/embeddings API, such as Ollama, llama.cpp or OpenAI.
#pragma once

#include "common/search/embedding/embedder.h"

namespace om::embedding {

// Texts are redacted before they are sent. A remote server must have been approved on this device with
// allow_server(), because config.json is synced and a change made elsewhere must not send chats to another
// host.
std::unique_ptr<Embedder> open_server(const Store& store, const Config& config, const Choice& choice,
                                      Timeout timeout);

bool is_server_allowed(const Store& store, const Choice& choice);
void allow_server(const Store& store, const Choice& choice);

}  // namespace om::embedding
