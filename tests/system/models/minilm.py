"""all-MiniLM-L6-v2 in the three forms that the tests need, made without torch."""

import json
from pathlib import Path

import gguf
import numpy as np
import onnxruntime
from model2vec import StaticModel
from safetensors.numpy import load_file
from tokenizers import Tokenizer


class Reference:
    """The model as ONNX Runtime computes it, with sentence-transformers' mean pooling."""

    def __init__(self, folder: Path, onnx: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(onnx), options)

    def pooled(self, ids: np.ndarray) -> np.ndarray:
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, inputs)[0].mean(axis=1)

    def encode(self, texts: list[str]) -> np.ndarray:
        vectors = np.concatenate([self.pooled(np.array([self.tokenizer.encode(text).ids])) for text in texts])
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def distil(reference: Reference, to: Path, dimensions: int = 256) -> None:
    """Model2Vec's recipe: each token through the model alone, then PCA, then weights by Zipf's law."""
    tokenizer = Tokenizer.from_str(reference.tokenizer.to_str())
    tokenizer.no_truncation()
    size = tokenizer.get_vocab_size()
    ids = np.stack(np.broadcast_arrays(tokenizer.token_to_id("[CLS]"), np.arange(size), tokenizer.token_to_id("[SEP]")))
    table = np.concatenate([reference.pooled(batch) for batch in np.array_split(ids.T, 128)])
    table -= table.mean(axis=0)
    table = table @ np.linalg.eigh(table.T @ table)[1][:, : -dimensions - 1 : -1]

    # The vocabulary is in order of frequency once its placeholders are left out.
    is_token = np.array([not tokenizer.id_to_token(at).startswith("[unused") for at in range(size)])
    frequency = 1 / (np.cumsum(is_token) + 1)
    weights = 1e-4 / (1e-4 + frequency / frequency[is_token].sum())
    model = StaticModel(table.astype(np.float16), tokenizer, weights=weights.astype(np.float32), normalize=True)
    model.save_pretrained(to)


_GGUF_NAMES = {
    "embeddings.word_embeddings": "token_embd",
    "embeddings.position_embeddings": "position_embd",
    "embeddings.token_type_embeddings": "token_types",
    "embeddings.LayerNorm": "token_embd_norm",
    "encoder.layer": "blk",
    "attention.self.query": "attn_q",
    "attention.self.key": "attn_k",
    "attention.self.value": "attn_v",
    "attention.output.dense": "attn_output",
    "attention.output.LayerNorm": "attn_output_norm",
    "intermediate.dense": "ffn_up",
    "output.dense": "ffn_down",
    "output.LayerNorm": "layer_output_norm",
}


def write_gguf(folder: Path, to: Path) -> None:
    """For llama.cpp's server."""
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    vocabulary = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))["model"]["vocab"]
    out = gguf.GGUFWriter(to, "bert")
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_head_count(config["num_attention_heads"])
    out.add_layer_norm_eps(config["layer_norm_eps"])
    out.add_causal_attention(False)
    out.add_pooling_type(gguf.PoolingType.MEAN)

    def spelt(token: str) -> str:
        if token.startswith("[") and token.endswith("]"):
            return token
        return token[2:] if token.startswith("##") else "\u2581" + token

    out.add_tokenizer_model("bert")
    out.add_token_list([spelt(token) for token in sorted(vocabulary, key=vocabulary.get)])
    out.add_token_type_count(config["type_vocab_size"])
    out.add_bos_token_id(vocabulary["[CLS]"])
    out.add_sep_token_id(vocabulary["[SEP]"])
    out.add_unk_token_id(vocabulary["[UNK]"])
    out.add_pad_token_id(vocabulary["[PAD]"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        if name.startswith(("pooler.", "embeddings.position_ids")):
            continue
        for theirs, ours in _GGUF_NAMES.items():
            name = name.replace(theirs, ours)
        out.add_tensor(name, tensor)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()
