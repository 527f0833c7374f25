#!/usr/bin/env python3
"""Runs the whole loop on a CPU, with a very small model: index, export, SFT, GRPO, generate and score.

usage: train_loop.py FOLDER [--sft-steps N] [--grpo-steps N] [--new-tokens N]

It needs `pip install . trl`, and downloads the model from the Hugging Face Hub. It shows that the parts fit together. A
few steps teach no model to translate.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from datasets import load_dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

import warpwave

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
# The sample has only a few kernels that are this short.
MOST_INSTRUCTIONS = 45
ON_A_CPU = {
    "use_cpu": True,
    "bf16": False,
    "gradient_checkpointing": False,
    "report_to": "none",
    "save_strategy": "no",
    "logging_steps": 1,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sft-steps", type=int, default=2)
    parser.add_argument("--grpo-steps", type=int, default=2)
    parser.add_argument("--new-tokens", type=int, default=32)
    args = parser.parse_args()

    index = warpwave.index(warpwave.DEMO, args.folder / "index", overwrite=True, progress=False)
    pairs = args.folder / "pairs"
    warpwave.export(index, pairs, format="trl", clean="body", max_instructions=MOST_INSTRUCTIONS, split=(3, 0, 1))
    data = load_dataset(str(pairs), cache_dir=str(args.folder / "cache"))
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype="float32")

    settings = {**ON_A_CPU, "output_dir": str(args.folder / "model")}
    tuning = SFTConfig(
        max_steps=args.sft_steps, per_device_train_batch_size=1, learning_rate=5e-4, max_length=None, **settings
    )
    SFTTrainer(model, tuning, train_dataset=data["train"], processing_class=tokenizer).train()
    reinforcing = GRPOConfig(
        max_steps=args.grpo_steps,
        num_generations=2,
        per_device_train_batch_size=2,
        max_completion_length=args.new_tokens,
        **settings,
    )
    GRPOTrainer(model, warpwave.reward(index), reinforcing, data["train"], processing_class=tokenizer).train()

    answers = args.folder / "answers.jsonl"
    model.eval()
    answers.write_text("".join(json.dumps(answer(model, tokenizer, it, args.new_tokens)) + "\n" for it in data["test"]))
    summary = warpwave.score(index, answers, args.folder / "scored", examples=pairs / "test", progress=False)
    print({name: summary[name] for name in ("examples", "predictions", "cut_off", "wrong", "chrf")})
    print({verdict["verdict"]: verdict["count"] for verdict in summary["verdicts"]})


def answer(model: Any, tokenizer: Any, example: dict[str, Any], new_tokens: int) -> dict[str, str]:
    prompt = tokenizer.apply_chat_template(
        example["prompt"], add_generation_prompt=True, return_tensors="pt", return_dict=True
    )
    tokens = model.generate(**prompt, max_new_tokens=new_tokens, do_sample=False, use_cache=True)
    written = tokens[0, prompt["input_ids"].shape[1] :]
    return {
        "example_id": example["example_id"],
        "prediction": tokenizer.decode(written, skip_special_tokens=True),
        "finish_reason": "length" if len(written) == new_tokens else "stop",
    }


if __name__ == "__main__":
    main()
