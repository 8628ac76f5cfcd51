"""Compares the reranker's scores with those of the original model in ONNX Runtime. See embeddings.py."""

import sys

import numpy as np
import onnxruntime
from embeddings import MODELS, ODD_TEXTS, User, fetch, report, rows
from tokenizers import Tokenizer

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
MAX_TOKENS = 128


def reference_scores(searches: list[dict]) -> np.ndarray:
    session = onnxruntime.InferenceSession(fetch(RERANKER, "onnx/model.onnx"))
    tokenizer = Tokenizer.from_file(str(fetch(RERANKER, "tokenizer.json")))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)

    def score(query: str, passage: str) -> float:
        pair = tokenizer.encode(query, passage)
        inputs = {"input_ids": [pair.ids], "attention_mask": [pair.attention_mask], "token_type_ids": [pair.type_ids]}
        return session.run(None, inputs)[0].item()

    return np.array([[score(search["query"], passage) for passage in search["passages"]] for search in searches])


def main() -> int:
    for file in ("config.json", "tokenizer.json", "model.safetensors"):
        fetch(RERANKER, file)
    others = [text for (text,) in rows("memories.txt")]
    searches = []
    for at, (question, answer) in enumerate(rows("questions.tsv")):
        too_long = " ".join([answer, *others[at : at + 20]])
        searches.append({"query": question, "passages": [answer, others[at], too_long, ODD_TEXTS[at % len(ODD_TEXTS)]]})
    user = User()
    ours = np.array(user.records("rerank_lines", user.home, str(MODELS / RERANKER), str(MAX_TOKENS), records=searches))
    theirs = reference_scores(searches)
    errors, correlation = np.abs(ours - theirs), np.corrcoef(ours.ravel(), theirs.ravel())[0, 1]
    summary = (
        f"reranker: {errors.size} scores from {theirs.min():.0f} to {theirs.max():.0f} differ from the reference's by "
        f"{errors.mean():.3f} on average and {errors.max():.2f} at most; correlation {correlation:.4f}"
    )
    return int(not report(errors.max() < 0.5 and correlation > 0.999, summary))


if __name__ == "__main__":
    sys.exit(main())
