"""Fine-tunes all-MiniLM-L6-v2 as the local judge, and writes the difference from it. See README.md."""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import torch
import xxhash
from huggingface_hub import snapshot_download
from safetensors.torch import load_file, save_file
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from transformers import AutoModel, AutoTokenizer

from examples import CATEGORIES, Example, examples_of

BASE = "sentence-transformers/all-MiniLM-L6-v2"
# As in common/memory/judge/classifier.cc.
MOST_TEXT_TOKENS = 56
MOST_CONTEXT_TOKENS = 28
BATCH = 32
# These made-up messages imitate real ones, and weigh more than the others.
LIFELIKE = ("agent-prompts-", "contrasts-", "pasted-and-own")


class Judge(torch.nn.Module):
    """The mean state of a sentence's tokens gives the log odds that it lasts, and those of each category."""

    def __init__(self, base: Path) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(base, split_special_tokens=True)
        self.encoder = AutoModel.from_pretrained(
            base, add_pooling_layer=False, attention_probs_dropout_prob=0, attn_implementation="eager"
        )
        self.encoder.embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, 1 + len(CATEGORIES))

    def forward(self, batch: list[Example]) -> torch.Tensor:
        def tokens(text: str, most: int) -> list[int]:
            return list(self.tokenizer(text, add_special_tokens=False)["input_ids"][:most])

        start, end = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        texts = [[start, *tokens(each.text, MOST_TEXT_TOKENS), end] for each in batch]
        rows = [text + tokens(each.context, MOST_CONTEXT_TOKENS) for text, each in zip(texts, batch, strict=True)]
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True)
        in_text = torch.arange(ids.shape[1]) < torch.tensor([[len(text)] for text in texts])
        with torch.autocast("cpu", torch.bfloat16):
            states = self.encoder(input_ids=ids, attention_mask=ids != 0).last_hidden_state
        scores: torch.Tensor = self.head((states.float() * in_text[..., None]).sum(1) / in_text.sum(1, keepdim=True))
        return scores


def batches(examples: list[Example]) -> Iterator[list[Example]]:
    """In random order, and each of like lengths, so that little is padding."""
    by_length = sorted(examples, key=lambda each: (len(each.text) + len(each.context)) * random.uniform(0.85, 1.15))
    starts = list(range(0, len(by_length), BATCH))
    random.shuffle(starts)
    return (by_length[start : start + BATCH] for start in starts)


def loss_of(scores: torch.Tensor, batch: list[Example]) -> torch.Tensor:
    lasts = functional.binary_cross_entropy_with_logits(scores[:, 0], torch.tensor([float(e.lasts) for e in batch]))
    categories = torch.tensor([each.category for each in batch])
    return lasts + 0.3 * functional.cross_entropy(scores[:, 1:], categories, ignore_index=-1, reduction="sum") / BATCH


def fit(judge: Judge, passes: list[list[Example]], rate: float) -> None:
    """Leaves `judge` with a running average of its weights, which depends less on the last few batches."""
    work = [batch for examples in passes for batch in batches(examples)]
    groups = [{"params": judge.encoder.encoder.parameters()}, {"params": judge.head.parameters(), "lr": 10 * rate}]
    optimiser = torch.optim.AdamW(groups, lr=rate, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 30, 1 - 0.8 * step / len(work))
    )
    trained = torch.nn.ModuleList([judge.encoder.encoder, judge.head])
    average = AveragedModel(trained, multi_avg_fn=get_ema_multi_avg_fn(1 - 16 / len(work)))
    judge.train()
    for step, batch in enumerate(work):
        loss_of(judge(batch), batch).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        if step % 4 == 0:
            average.update_parameters(trained)
        if step % 100 == 0:
            print(f"batch {step} of {len(work)}", flush=True)
    trained.load_state_dict(average.module.state_dict())
    judge.eval()


def one_pass(real: list[Example], lifelike: list[Example], others: list[Example]) -> list[Example]:
    """Facts are rare in real work with an agent, so those count twice. Some made-up ones keep the first pass alive."""
    facts = [each for each in real if each.is_coding and each.lasts >= 0.5]
    return real + facts + random.sample(lifelike, len(lifelike) // 4) + random.sample(others, len(others) // 12)


def difference(judge: Judge, base: Path) -> dict[str, torch.Tensor]:
    """Eight bits a weight, with a unit for each row."""
    before = load_file(base / "model.safetensors")
    tensors = {f"head.{name}": weights for name, weights in judge.head.state_dict().items()}
    for name, weights in judge.encoder.encoder.state_dict(prefix="encoder.").items():
        change = (weights - before[name]).reshape(len(weights), -1)
        # Using fewer than 256 levels costs no accuracy, and halves the compressed size.
        units = change.abs().amax(1).clamp(min=1e-12) / 15
        tensors[name] = (change / units[:, None]).round().to(torch.int8)
        tensors[f"{name}.units"] = units
    return tensors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+", help="real prompts with labels, as JSON lines")
    parser.add_argument("--candidates", type=Path, required=True, help="the program print_candidates")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    random.seed(1)
    torch.manual_seed(1)
    torch.set_num_threads(args.threads)

    files = sorted(Path(__file__).with_name("training").glob("*.tsv"))
    made_up = {path.name: examples_of(path, args.candidates) for path in files}
    lifelike = [each for name, some in made_up.items() if name.startswith(LIFELIKE) for each in some]
    others = [each for name, some in made_up.items() if not name.startswith(LIFELIKE) for each in some]
    real = [each for path in args.data for each in examples_of(path, args.candidates)]

    base = Path(snapshot_download(BASE, allow_patterns=["*.json", "model.safetensors"]))
    judge = Judge(base)
    fit(judge, [random.sample(others, len(others) // 2) + lifelike], rate=1e-4)
    fit(judge, [one_pass(real, lifelike, others) for _ in range(2)], rate=6e-5)
    digest = xxhash.xxh3_64_hexdigest((base / "model.safetensors").read_bytes())
    save_file(difference(judge, base), args.out, metadata={"base_xxh3": digest})


if __name__ == "__main__":
    main()
