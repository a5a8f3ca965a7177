"""Turns an openai/whisper folder into 8-bit CTranslate2, without torch: `convert_whisper.py FOLDER OUT`."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import safe_open


class Weights:
    def __init__(self, file: Path) -> None:
        self._path = file
        with safe_open(file, "numpy") as tensors:
            self._names = set(tensors.keys())

    def __getitem__(self, name: str) -> Any:
        # Whisper was trained in half precision, so this loses nothing. Reopening keeps the file out of memory.
        with safe_open(self._path, "numpy") as tensors:
            return tensors.get_tensor(f"model.{name}").astype(np.float16)

    def linear(self, target: Any, *names: str) -> None:
        """Several layers stacked into one. The key projection has no bias."""
        weights = [self[f"{name}.weight"] for name in names]
        biases = [
            self[f"{name}.bias"] if f"model.{name}.bias" in self._names else np.zeros(len(weight), np.float16)
            for name, weight in zip(names, weights, strict=True)
        ]
        target.weight, target.bias = np.concatenate(weights), np.concatenate(biases)

    def norm(self, target: Any, name: str) -> None:
        target.gamma, target.beta = self[f"{name}.weight"], self[f"{name}.bias"]

    def stack(self, target: Any, side: str) -> None:
        target.position_encodings.encodings = self[f"{side}.embed_positions.weight"]
        self.norm(target.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(target.layer):
            at = f"{side}.layers.{number}"
            self.linear(layer.self_attention.linear[0], *(f"{at}.self_attn.{part}_proj" for part in "qkv"))
            self.linear(layer.self_attention.linear[1], f"{at}.self_attn.out_proj")
            self.norm(layer.self_attention.layer_norm, f"{at}.self_attn_layer_norm")
            self.linear(layer.ffn.linear_0, f"{at}.fc1")
            self.linear(layer.ffn.linear_1, f"{at}.fc2")
            self.norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
            if side == "decoder":
                for linear, parts in zip(layer.attention.linear, (["q"], ["k", "v"], ["out"]), strict=True):
                    self.linear(linear, *(f"{at}.encoder_attn.{part}_proj" for part in parts))
                self.norm(layer.attention.layer_norm, f"{at}.encoder_attn_layer_norm")


def convert(source: Path, out: Path) -> None:
    config, generation, tokenizer = (
        json.loads((source / f"{name}.json").read_text("utf-8"))
        for name in ("config", "generation_config", "tokenizer")
    )
    spec = WhisperSpec(
        *(config[f"{side}_{size}"] for side in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    )
    weights = Weights(source / "model.safetensors")
    weights.stack(spec.encoder, "encoder")
    weights.stack(spec.decoder, "decoder")
    weights.linear(spec.encoder.conv1, "encoder.conv1")
    weights.linear(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]

    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    timestamps = [f"<|{step * 0.02:.2f}|>" for step in range(config["vocab_size"] - len(ids))]
    spec.register_vocabulary(sorted(ids, key=ids.get) + timestamps)
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.validate()
    spec.optimize(quantization="int8_float32")
    out.mkdir(parents=True, exist_ok=True)
    spec.save(str(out))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copy(source / name, out)


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
