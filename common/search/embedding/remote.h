// Any server with OpenAI's /v1/embeddings: Ollama, llama.cpp, OpenAI.
#pragma once

#include "common/search/embedding/embedder.h"

namespace om::embedding {

// Texts are redacted before they are sent. A server that is not on this machine must have been allowed on it:
// config.json is synced, and a change from elsewhere must not send the chats to a stranger.
std::unique_ptr<Embedder> open_server(const Store& store, const Config& config, const Choice& choice,
                                      Timeout timeout);

void allow_server(const Store& store, const Choice& choice);

}  // namespace om::embedding
