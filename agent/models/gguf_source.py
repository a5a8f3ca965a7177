"""Which GGUF file a name means."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ..errors import BadInput
from ..phrase import Phrase

DEFAULT_GGUF = "google/gemma-4-E2B-it-qat-q4_0-gguf/gemma-4-E2B_q4_0-it.gguf@675cff42a74c774d6cb76f76d8eacb49b48c9b93"
_HUB_NAME = re.compile(
    r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(?:/(?P<file>[^@:\\]+\.gguf)|:(?P<tag>\w[\w.-]*))?(?:@(?P<rev>\w[\w.-]*))?"
)
_SHARD = re.compile(r"-\d{5}-of-(\d{5})\.gguf$")
_PREFERRED = ("q4_k_m", "q4_0", "q4", "q5", "q8_0")
# What lies beside a model and cannot chat: projectors, draft models for speculative decoding, calibration data.
_COMPANION = re.compile(r"projector|mtp|drafts?|drafter|eagle\d?|dflash|imatrix")

BAD_NAME = Phrase(
    "{name} というファイルはなく、モデル名でもありません。.gguf ファイルのパスか、owner/repo の形で入力してください。",
    "{name} is neither a file nor a model's name. Give the path of a .gguf file, owner/repo, or owner/repo/file.gguf.",
    "{name} 既不是文件也不是模型名。请填写 .gguf 文件的路径、owner/repo 或 owner/repo/file.gguf。",
)


@dataclass(frozen=True)
class Source:
    """A file on this computer, or a repository on the hub with perhaps a file or a quantisation named."""

    path: Path | None = None
    repo: str = ""
    file: str = ""
    tag: str = ""
    revision: str = "main"

    @classmethod
    def parse(cls, text: str) -> "Source":
        text = text.strip().strip("\"'") or DEFAULT_GGUF
        with suppress(OSError, RuntimeError, ValueError):
            if (path := Path(text).expanduser()).is_file():
                return cls(path.absolute())
        name = text.removeprefix("hf.co/")
        if text.startswith("https://"):  # a link copied from the hub's page
            with suppress(ValueError):
                link = unquote(urlsplit(text).path).strip("/")
                name = re.sub(r"/(?:blob|resolve|tree)/([^/]+)(.*)", r"\2@\1", link)
        match = _HUB_NAME.fullmatch(name)
        if not match or match["repo"].endswith(".gguf") or {"..", ""} & set(name.split("/")):
            raise BadInput(BAD_NAME.format(name=text))
        return cls(None, match["repo"], match["file"] or "", match["tag"] or "", match["rev"] or "main")

    @property
    def name(self) -> str:
        return (self.path.name if self.path else (self.file or self.repo).split("/")[-1]).removesuffix(".gguf")

    def pick(self, available: list[str]) -> list[str]:
        """The file to run, followed by its other shards. Unless told, a 4-bit one: the usual fit for a laptop."""
        tag = self.tag.lower()
        models = [name for name in sorted(available) if name.endswith(".gguf") and not _is_companion(name, self.repo)]
        if tag:
            ranks = {name: _tag_rank(name, tag) for name in models if tag in name.lower()}
            models = [name for name, rank in ranks.items() if rank == min(ranks.values())]
        best = [name for kind in _PREFERRED for name in models if kind in name.lower()] or models
        file = self.file or next(iter(best), "")
        if shard := _SHARD.search(file):
            return [_SHARD.sub(f"-{n:05}-of-{shard[1]}.gguf", file) for n in range(1, int(shard[1]) + 1)]
        return [file] if file else []


def _words(name: str) -> list[str]:
    return re.split(r"[-_./]", name.lower().removesuffix(".gguf"))


def _is_companion(file: str, repo: str) -> bool:
    """Such a word may be part of the model's own name, as in Qwen-MTP-GGUF. Then only its place tells."""
    own, base = _words(repo.rpartition("/")[2]), file.rpartition("/")[2]
    marks = [word for word in _words(file) if word not in own and word != "imatrix"]
    if _words(base)[:2] != own[:2]:
        marks += [_words(file)[0], _words(base)[0]]
    return "mmproj" in file.lower() or any(map(_COMPANION.fullmatch, marks))


def _tag_rank(file: str, tag: str) -> int:
    """0: the tag is the file's quantisation. 1: a variant of it (UD-Q4_K_M). 2: a part of it (F16 of BF16)."""
    name = _SHARD.sub("", file.lower()).removesuffix(".gguf")
    if not re.search(rf"(?<![a-z0-9]){re.escape(tag)}$", name):
        return 2
    return 1 if name.endswith(f"ud-{tag}") else 0
