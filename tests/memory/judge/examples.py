"""Labelled sentences for the local judge, from made-up messages (.tsv) and real prompts (.jsonl). See README.md."""

import hashlib
import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

CATEGORIES = ["identity", "preference", "knowledge", "learning", "project_context", "gotcha", "workflow"]
# The training target for a borderline fact.
BORDERLINE = 0.6
# The training target for each grade that the second model gave a real sentence.
GRADES = {"0": 0.0, "1": 0.5, "2": 1.0}
MARK = re.compile(r"\[\[(\??)(\w+): (.*?)\]\]")


@dataclass
class Label:
    quote: str
    must: list[str]
    category: str
    weight: float

    def share_in(self, sentence: str) -> float:
        """How much of the fact the sentence holds, from 0 to 1."""
        if not self.quote:
            return sum(word in sentence.lower() for word in self.must) / len(self.must)
        own, other = (set(re.findall(r"\w+", text.lower())) for text in (self.quote, sentence))
        return len(own & other) / max(min(len(own), max(len(other), 4)), 1)


@dataclass
class Message:
    user: str
    is_coding: bool
    labels: list[Label]


@dataclass
class Example:
    text: str
    context: str
    is_coding: bool
    lasts: float
    category: int  # Negative if it has none.


def made_up_messages(path: Path) -> list[Message]:
    messages = []
    for line in path.read_text(encoding="utf-8").splitlines():
        setting, marked = line.split("\t", 1)
        marked = marked.replace("\\n", "\n")
        labels = [Label(quote, [], kind, BORDERLINE if unsure else 1) for unsure, kind, quote in MARK.findall(marked)]
        messages.append(Message(MARK.sub(r"\3", marked), setting == "work", labels))
    return messages


def real_messages(path: Path) -> list[Message]:
    messages = []
    for line in path.read_text(encoding="utf-8").strip().split("\n"):
        row = json.loads(line)
        labels = [
            Label(label.get("quote", ""), label["must"], label.get("category", ""), weight)
            for name, weight in (("keep", 1), ("may", BORDERLINE))
            for label in row[name]
        ]
        messages.append(Message(row["user"], "repo" in row, labels))
    return messages


def second_opinions() -> dict[str, float]:
    """By the hash of the sentence."""
    lines = (Path(__file__).with_name("training") / "grades.txt").read_text(encoding="utf-8").splitlines()
    return {digest: GRADES[grade] for digest, grade in map(str.split, lines)}


def examples_of(path: Path, print_candidates: Path) -> list[Example]:
    """One for each candidate that the product finds, but for those of which the labels do not tell."""
    messages = made_up_messages(path) if path.suffix == ".tsv" else real_messages(path)
    turns = [{"user": each.user or ".", "source": "codex" if each.is_coding else "chatgpt"} for each in messages]
    lines = "".join(json.dumps(turn) + "\n" for turn in turns)
    printed = subprocess.run([print_candidates], input=lines, capture_output=True, encoding="utf-8", check=True)

    opinions = second_opinions() if path.suffix != ".tsv" else {}
    examples = []
    for message, line in zip(messages, printed.stdout.strip().split("\n"), strict=True):
        for candidate in json.loads(line):
            shares = [(label.share_in(candidate["sentence"]), label) for label in message.labels]
            held = [label for share, label in shares if share >= 0.8]
            if not held and any(share >= 0.5 for share, _ in shares):
                continue
            best = max(held, key=lambda label: label.weight, default=Label("", [], "", 0))
            category = CATEGORIES.index(best.category) if best.category in CATEGORIES else -1
            digest = hashlib.sha256(candidate["sentence"].encode()).hexdigest()[:12]
            lasts = (best.weight + opinions.get(digest, best.weight)) / 2
            examples.append(Example(candidate["text"], candidate["context"], message.is_coding, lasts, category))
    return examples
