"""Compares each embedding back end with its reference implementation, and measures its recall. See README.

The PATH has our tools, embed_lines and llama-server, and OM_MODELS is a folder for models.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from minilm import Reference, distil, write_gguf
from model2vec import StaticModel
from tokenizers import Tokenizer

HERE = Path(__file__).parent
MODELS = Path(os.environ["OM_MODELS"])
HUB = os.environ.get("HF_ENDPOINT", "https://huggingface.co")
MINILM = "sentence-transformers/all-MiniLM-L6-v2"

ODD_TEXTS = [
    "Zoë's CAFÉ in Łódź, İstanbul and São Paulo: naïve, Straße, ΟΔΟΣ",
    "東京に住んでいます。 我住在北京。 서울에 살아요 नमस्ते สวัสดี مرحبا Привет",
    "std::vector<int> v{1,2}; // x+=y*2 https://example.org/a?b=c#d $5.99 ~/.bashrc ##ing",
    "tab\there\u00a0no\u200bbreak\u2028line \x00\x07\x0b\x85 \ufffd soft\u00adhyphen e\u0301 \ufb01 \u212b",
    "emoji 🙂 👩‍👩‍👧 “quoted” — dash… ¿qué? ½ ² € ≠ " + "x" * 101 + " " + "y" * 100,
]

# The shortest texts suffer most from rounding.
SHORT_TEXTS = ["thank you.", "thanks!!", "no.", "yes", "?", "ok, go on"]


def rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (HERE / name).read_text(encoding="utf-8").splitlines()]


def fetch(model: str, file: str) -> Path:
    path = MODELS / model / file
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        part, _ = urllib.request.urlretrieve(f"{HUB}/{model}/resolve/main/{file}", path.with_suffix(".part"))
        Path(part).rename(path)
    return path


class User:
    """A scratch home folder, with only the environment variables needed to reach the hub."""

    def __init__(self) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        passed = ("PATH", "HF_ENDPOINT", "SSL_CERT_FILE", "SSL_CERT_DIR", "CURL_CA_BUNDLE", "https_proxy")
        self._environment = {name: os.environ[name] for name in passed if name in os.environ}
        self._environment["HOME"] = self.home = self._scratch.name

    def run(self, *command: str, records: list | None = None) -> str:
        lines = "".join(json.dumps(record) + "\n" for record in records or [])
        done = subprocess.run(command, input=lines, env=self._environment, capture_output=True, text=True, check=False)
        if done.returncode > 1 or "warning" in done.stderr:
            raise SystemExit(f"{command[0]}: {done.stderr}")
        return done.stdout

    def records(self, *command: str, records: list | None = None) -> list[dict]:
        return [json.loads(line) for line in self.run(*command, records=records).split("\n") if line]

    def know(self, memories: list[dict]) -> None:
        self.run("om-score", "--quiet", records=[{"kind": "memory", **memory} for memory in memories])
        self.run("om-dream")


def report(holds: bool, what: str) -> bool:
    print("ok:" if holds else "FAILED:", what, flush=True)
    return holds


def matches_reference(name: str, folder: Path, encode, least: float) -> bool:
    texts = ODD_TEXTS + SHORT_TEXTS + [text for row in rows("questions.tsv") for text in row]
    user = User()
    ours = user.records("embed_lines", user.home, str(folder), records=texts)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    theirs = tokenizer.encode_batch(texts, add_special_tokens=False)
    same = sum(line["tokens"] == encoding.ids for line, encoding in zip(ours, theirs, strict=True))
    cosine = (np.array([line["vector"] for line in ours]) * encode(texts)).sum(axis=1).min()
    return report(
        same == len(texts) and cosine >= least,
        f"{name}: the reference's tokens for {same} of {len(texts)} texts; least cosine with its vectors {cosine:.5f}",
    )


def shares_no_word() -> bool:
    """Checks that word search finds no question's memory, with each pair in a profile of its own."""
    user, questions = User(), rows("questions.tsv")
    user.know([{"text": memory, "profile": f"p{at}"} for at, (_, memory) in enumerate(questions)])
    found = [q for at, (q, _) in enumerate(questions) if user.run("om-grep", "--profile", f"p{at}", "--", q)]
    return report(not found, f"words alone find {len(found)} of the {len(questions)} answers {found or ''}")


def answered_by_cosine(encode) -> int:
    """The baseline: how many questions a plain cosine scan of the reference library's vectors answers."""
    questions = rows("questions.tsv")
    cosines = encode([row[0] for row in questions]) @ encode([row[-1] for row in questions + rows("memories.txt")]).T
    return int(((cosines > cosines.diagonal()[:, None]).sum(axis=1) < 5).sum())


def answers_questions(name: str, setting: list[str], least: int) -> bool:
    user, questions = User(), rows("questions.tsv")
    user.run("om-init", "--embeddings", *setting)
    memories = sorted(row[-1] for row in questions + rows("memories.txt"))
    user.know([{"text": text} for text in memories])
    search = ["om-grep", "--json", "--limit", "5", *(["--deep"] if setting == [MINILM] else []), "--"]
    right = sum(any(hit["text"] == memory for hit in user.records(*search, question)) for question, memory in questions)
    found = f"{right} of {len(questions)} in the first five of {len(memories)} memories"
    return report(right >= least, f"{name}: {found}; the bar is {least}")


def resolves_pairs(name: str, setting: list[str]) -> bool:
    user, pairs = User(), rows("pairs.tsv")
    user.run("om-init", "--embeddings", *setting)
    user.know(
        [
            {"id": f"{side}{at}", "text": text, "profile": f"p{at}", "updated": f"{year}-01-01T00:00:00Z"}
            | {"category": "identity"}
            for at, (_, *texts) in enumerate(pairs)
            for side, year, text in zip("ab", (2024, 2025), texts, strict=True)
        ]
    )
    journal = [line for file in Path(user.home).glob(".onememory/journal/*") for line in file.read_text().splitlines()]
    ended = {int(line["memory"][1:]) for line in map(json.loads, journal) if line["kind"] == "edit"}
    counts = Counter()
    for at, (kind, *_) in enumerate(pairs):
        counts[kind] += 1
        counts[kind, "ended"] += at in ended
        counts[kind, "shown"] += bool(user.records("om-dream", "--reflect", "--json", "--profile", f"p{at}"))
    summary = "; ".join(
        f"{kind} {counts[kind, 'ended']} ended and {counts[kind, 'shown']} shown of {counts[kind]}"
        for kind in ("twin", "conflict", "apart")
    )
    return report(counts["apart", "ended"] == 0 and counts["twin", "ended"] > 0, f"{name}: {summary}")


@contextmanager
def llama_server(model: Path) -> Iterator[str]:
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = ["llama-server", "--model", model, "--embeddings", "--host", "127.0.0.1", "--port", str(port), "-t", "1"]
    with tempfile.TemporaryDirectory() as home:
        environment = {"PATH": os.environ["PATH"], "HOME": home}
        server = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            for _ in range(120):
                try:
                    direct.open(f"http://127.0.0.1:{port}/health").close()
                    break
                except OSError:
                    time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()
            server.wait()


def main() -> int:
    for file in ("config.json", "tokenizer.json", "model.safetensors", "1_Pooling/config.json"):
        fetch(MINILM, file)
    folder, static, gguf = MODELS / MINILM, MODELS / "minilm-static", MODELS / "minilm.gguf"
    reference = Reference(folder, fetch("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"))
    if not (static / "model.safetensors").exists():
        distil(reference, static)
    if not gguf.exists():
        write_gguf(folder, gguf)

    encode_static = StaticModel.from_pretrained(static).encode
    results = [
        shares_no_word(),
        matches_reference("static", static, encode_static, 0.999),
        matches_reference("transformer", folder, reference.encode, 0.99),
    ]
    with llama_server(gguf) as url:
        for name, setting, least in (
            ("static", [str(static)], answered_by_cosine(encode_static)),
            ("transformer", [MINILM], 80),
            ("llama.cpp", ["minilm", "--url", url], 70),
        ):
            results += [answers_questions(name, setting, least), resolves_pairs(name, setting)]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
