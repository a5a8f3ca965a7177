"""ibm-granite/granite-4.0-350m as a GGUF file: a real model, and a weak one. It is never a user's default.

`python -m tests.support.granite` prints the file's path, for MADOGUCHI_GGUF.
"""

import json
import shutil

import numpy as np

from agent.models.downloads import Download
from agent.settings import Settings

REPO = "ibm-granite/granite-4.0-350m"
FILES = ["config.json", "tokenizer.json", "chat_template.jinja", "model.safetensors"]


def granite(settings):
    """Downloaded and converted once, then kept in the cache folder."""
    path, job = settings.cache / "tests" / "granite-4.0-350m-Q8_0.gguf", Download(settings)
    with job.lock(path):
        if not path.exists():
            source = job.fetch(REPO, FILES, path.with_suffix(".source"))
            _convert(source, path.with_suffix(".draft"))
            path.with_suffix(".draft").replace(path)
            shutil.rmtree(source)
    return path


def _weights(path):
    """By llama.cpp's layout. numpy has no bfloat16, which is the upper half of a float32."""
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        start = file.tell()
        header.pop("__metadata__", None)
        for name, entry in header.items():
            first, last = entry["data_offsets"]
            file.seek(start + first)
            halves = np.fromfile(file, np.uint16, (last - first) // 2)
            tensor = (halves.astype(np.uint32) << 16).view(np.float32).reshape(entry["shape"])
            if "shared_mlp.input_linear" in name:  # two matrices, one above the other
                for part, half in zip(("mlp.gate_proj", "mlp.up_proj"), np.split(tensor, 2), strict=True):
                    yield name.replace("shared_mlp.input_linear", part), half
            else:
                yield name.replace("shared_mlp.output_linear", "mlp.down_proj"), tensor


def _convert(source, out):
    import gguf

    config, tokenizer = (json.loads((source / name).read_bytes()) for name in FILES[:2])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(out, "granite")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["shared_intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(config["hidden_size"] // heads["q_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_attention_scale(config["attention_multiplier"])
    writer.add_embedding_scale(config["embedding_multiplier"])
    writer.add_residual_scale(config["residual_multiplier"])
    writer.add_logit_scale(config["logits_scaling"])

    kind, added = gguf.TokenType, tokenizer["added_tokens"]
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    kinds = {token["id"]: kind.CONTROL if token["special"] else kind.USER_DEFINED for token in added}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("dbrx")
    writer.add_token_list(sorted(ids, key=ids.get))
    writer.add_token_types([int(kinds.get(number, kind.NORMAL)) for number in range(len(ids))])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template((source / "chat_template.jinja").read_text("utf-8"))

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GRANITE, config["num_hidden_layers"])
    for key, tensor in _weights(source / "model.safetensors"):
        if count := heads.get(key.split(".")[-2]):  # llama.cpp interleaves the two halves of each rotary head
            tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        form = gguf.GGMLQuantizationType.Q8_0 if tensor.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(key, try_suffixes=(".weight",)), gguf.quantize(tensor, form), raw_dtype=form)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    print(granite(Settings.load()))
