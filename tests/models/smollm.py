"""SmolLM2-135M as a GGUF file. It cannot write Japanese, so it is for tests only: it proves the plumbing."""

import json
import shutil

import numpy as np

from agent.models.downloads import Download

REPO = "HuggingFaceTB/SmolLM2-135M-Instruct"
JSON_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")


def smollm(settings):
    """Downloaded and converted once, then kept in the cache folder."""
    path, job = settings.cache / "tests" / "smollm2-135m-Q8_0.gguf", Download(settings)
    with job.lock(path):
        if not path.exists():
            source = job.fetch(REPO, [*JSON_FILES, "model.safetensors"], path.with_suffix(".source"))
            _convert(source, path.with_suffix(".draft"))
            path.with_suffix(".draft").replace(path)
            shutil.rmtree(source)
    return path


def _weights(path):
    """numpy has no bfloat16, which is the upper half of a float32."""
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        halves = np.fromfile(file, np.uint16)
    header.pop("__metadata__", None)
    for name, entry in header.items():
        first, last = entry["data_offsets"]
        yield name, (halves[first // 2 : last // 2].astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])


def _convert(source, out):
    import gguf

    config, tokenizer, chat = (json.loads((source / name).read_bytes()) for name in JSON_FILES)
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(out, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    tokens = [token for token, _ in sorted(tokenizer["model"]["vocab"].items(), key=lambda item: item[1])]
    control = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([int(gguf.TokenType.CONTROL if t in control else gguf.TokenType.NORMAL) for t in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for key, tensor in _weights(source / "model.safetensors"):
        if count := heads.get(key.split(".")[-2]):  # llama.cpp interleaves the two halves of each rotary head
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if tensor.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(key, try_suffixes=(".weight",)), gguf.quantize(tensor, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
