"""onnx_peer.py MODEL: the peer in transformer_bench.cc. Fetches MODEL if it is missing.

Prints ONNX Runtime's version. Then, for each line {"threads", "tokens"} on stdin, prints the seconds that it takes
to embed those texts, at whichever batch size is the fastest.
"""

import json
import os
import sys
import time
import urllib.request
from pathlib import Path

import numpy as np
import onnxruntime

SOURCE = "Xenova/all-MiniLM-L6-v2/resolve/main/onnx/model_quantized.onnx"
BATCH_SIZES = (1, 4, 8, 32)


class Peer:
    def __init__(self, model: Path, threads: int, texts: np.ndarray) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._texts = texts
        self.seconds(max(BATCH_SIZES))  # The first run allocates memory.
        self.batch_size = min(BATCH_SIZES * 2, key=self.seconds)

    def seconds(self, batch_size: int) -> float:
        start = time.perf_counter()
        for first in range(0, len(self._texts), batch_size):
            ids = self._texts[first : first + batch_size]
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            self._session.run(None, inputs)[0].mean(axis=1)
        return time.perf_counter() - start


def main() -> None:
    model = Path(sys.argv[1])
    if not model.exists():
        part, _ = urllib.request.urlretrieve(f"{os.environ['HF_ENDPOINT']}/{SOURCE}", model.with_suffix(".part"))
        Path(part).rename(model)
    print(onnxruntime.__version__, flush=True)
    peers = {}
    for line in sys.stdin:
        if line not in peers:
            request = json.loads(line)
            peers[line] = Peer(model, request["threads"], np.array(request["tokens"], dtype=np.int64))
        cpu_start = time.process_time()
        seconds = peers[line].seconds(peers[line].batch_size)
        cpu_seconds = time.process_time() - cpu_start
        time.sleep(0.2)  # Its threads spin for a while, which must not slow the other side's round.
        print(json.dumps({"seconds": seconds, "cpu_seconds": cpu_seconds}), flush=True)


if __name__ == "__main__":
    main()
