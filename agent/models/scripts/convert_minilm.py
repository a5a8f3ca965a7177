"""Turns a multilingual MiniLM folder (safetensors) into an 8-bit GGUF file: `convert_minilm.py FOLDER OUT`."""

import base64
import json
import sys
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from safetensors import safe_open

Q8 = gguf.GGMLQuantizationType.Q8_0
ROWS_AT_ONCE = 8192


def describe_model(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)


def describe_tokenizer(writer: gguf.GGUFWriter, tokenizer: dict[str, Any]) -> None:
    pieces, scores = zip(*tokenizer["model"]["vocab"], strict=True)
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    kinds = dict.fromkeys(special.values(), gguf.TokenType.CONTROL) | {special["<unk>"]: gguf.TokenType.UNKNOWN}
    normalizer = tokenizer["normalizer"].get("normalizers", [tokenizer["normalizer"]])[0]
    writer.add_tokenizer_model("t5")  # llama.cpp's name for any unigram tokenizer
    writer.add_tokenizer_pre("default")
    writer.add_token_list(pieces)
    writer.add_token_scores([float(score) for score in scores])
    writer.add_token_types([int(kinds.get(number, gguf.TokenType.NORMAL)) for number in range(len(pieces))])
    writer.add_precompiled_charsmap(base64.b64decode(normalizer["precompiled_charsmap"]))
    writer.add_add_space_prefix(True)
    writer.add_remove_extra_whitespaces(True)
    writer.add_bos_token_id(special["<s>"])
    writer.add_eos_token_id(special["</s>"])
    writer.add_pad_token_id(special["<pad>"])
    writer.add_unk_token_id(special["<unk>"])
    writer.add_add_bos_token(True)
    writer.add_add_eos_token(True)


def convert(folder: Path, out: Path) -> None:
    config, tokenizer = (json.loads((folder / name).read_bytes()) for name in ("config.json", "tokenizer.json"))
    writer = gguf.GGUFWriter(out, "bert")
    describe_model(writer, config)
    describe_tokenizer(writer, tokenizer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, config["num_hidden_layers"])
    with safe_open(folder / "model.safetensors", "numpy") as weights:
        for key in weights.keys():  # noqa: SIM118 (not a dict)
            name = names.get_name(key, try_suffixes=(".weight", ".bias"))
            if name is None or key.startswith("pooler"):
                continue
            tensor = weights.get_tensor(key)
            if "word_embeddings" in key:
                tensor = tensor[: len(tokenizer["model"]["vocab"])]  # the rest is padding
            if tensor.ndim == 1 or "position" in key or "token_type" in key:
                writer.add_tensor(name, tensor)
                continue
            blocks = [
                gguf.quantize(tensor[row : row + ROWS_AT_ONCE], Q8) for row in range(0, len(tensor), ROWS_AT_ONCE)
            ]
            writer.add_tensor(name, np.concatenate(blocks), raw_dtype=Q8)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
