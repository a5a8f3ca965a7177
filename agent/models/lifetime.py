"""Whether a model has ended or is about to, and what could follow it. Nothing here changes a choice."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from difflib import SequenceMatcher
from typing import Literal

from ..errors import ModelError
from ..phrase import Phrase
from .endpoint import Endpoint
from .providers import PROVIDERS, Provider, provider_at

Listing = Mapping[str, date | None]
"""A provider's chat models, each with the end date that it gives."""
Kind = Literal["ending", "ended", "refused", "unlisted"]

SOON_DAYS = 30
_MESSAGES: dict[Kind, Phrase] = {
    "ending": Phrase("{name} は {day} に提供が終わります。", "{name} ends on {day}.", "{name} 将于 {day} 停止服务。"),
    "ended": Phrase("{name} は {day} に提供が終わりました。", "{name} ended on {day}.", "{name} 已于 {day} 停止服务。"),
    "refused": Phrase(
        "提供元によると、{name} はありません。提供が終わったか、名前が違う可能性があります。",
        "The provider says that it has no model {name}. It may have ended, or the name may be wrong.",
        "服务商表示没有 {name} 这个模型。它可能已停止服务，或名称有误。",
    ),
    "unlisted": Phrase(
        "{name} は提供元のモデル一覧にありません。提供が終わった可能性があります。",
        "The provider does not list {name}. It may have ended.",
        "服务商的模型列表中没有 {name}。它可能已停止服务。",
    ),
}
_INSTEAD = Phrase("設定で {name} に切り替えられます。", "Settings can switch to {name}.", "可以在设置中切换到 {name}。")
_NO_SUCH_MODEL = re.compile(
    r"model_not_found|(?:unknown|invalid|not a valid|no such) model(?! param)|supported (?:api )?model names"
    r"|no endpoints found for|^model: \S+$|模型不存在"
    r"|\bmodels?\b.{0,200}?(?:not found|not exist|no longer (?:avail|supp)"
    r"|(?:been|was|is) (?:deprecated|decommissioned|retired|discontinued|shut down))"
)


class ModelGone(ModelError):
    """The provider says that it has no such model."""


def says_gone(status: int, cause: str) -> bool:
    """A bare 404 is as likely a wrong address, so the cause must speak of the model."""
    cause = cause[:600].lower()
    about_a_field = re.search(r"parameter|temperature|response_format|max_tokens| tools?\b", cause)
    return status in (400, 404, 410, 422) and not about_a_field and bool(_NO_SUCH_MODEL.search(cause))


@dataclass(frozen=True)
class Notice:
    kind: Kind
    endpoint: Endpoint
    successor: str
    """Empty if none is known."""
    ends: date | None = None
    pressing: bool = False
    """Worth saying in the chat too."""

    @property
    def gone(self) -> bool:
        return self.kind in ("ended", "refused")

    @property
    def message(self) -> Phrase:
        return _MESSAGES[self.kind].format(name=self.endpoint.name, day=self.ends)

    def added_to(self, error: Phrase) -> Phrase:
        error = error + self.message if self.ends else error
        return error + _INSTEAD.format(name=self.successor) if self.successor else error


def notice_for(endpoint: Endpoint, today: date, listing: Listing | None, served: bool | None) -> Notice | None:
    """`served`: whether the provider last answered with this model or said that it has none; None if not yet asked."""
    provider, name = provider_at(endpoint.base_url), endpoint.name
    ends = end_of(provider, name, listing)
    kind: Kind
    if ends and ends <= today:
        kind = "ended"
    elif served is False:
        kind, ends = "refused", None
    elif ends:
        kind = "ending"
    elif listing and not served and not _is_listed(name, listing):
        kind = "unlisted"
    else:
        return None
    pressing = kind == "refused" or bool(ends and (ends - today).days <= SOON_DAYS)
    return Notice(kind, endpoint, _successor(provider, name, listing), ends, pressing)


def end_of(provider: Provider, name: str, listing: Listing | None) -> date | None:
    """The provider's own date is newer than ours. A fine-tuned model ends with its base."""
    known = provider.retired.get(_base(name))
    return (listing or {}).get(name) or (known.ends if known else None)


def _base(name: str) -> str:
    return name.split(":")[1] if name.startswith("ft:") else name.removeprefix("models/")


def _is_listed(name: str, listing: Listing) -> bool:
    """Aliases are seldom listed: qwen3 for qwen3:latest, a name without its date, OpenRouter's name:nitro."""
    stem = name.removeprefix("models/").removesuffix("-latest")
    alias = re.compile(rf"{re.escape(stem)}(?::latest|-latest|-[\d-]{{3,10}})?", re.IGNORECASE)
    return name in listing or name.rpartition(":")[0] in listing or any(map(alias.fullmatch, listing))


def _successor(provider: Provider, name: str, listing: Listing | None) -> str:
    # Behind another address may be a gateway to one of the providers that we know.
    makers = [provider] if provider.base_url else PROVIDERS.values()
    named = [maker.retired[_base(name)].successor for maker in makers if _base(name) in maker.retired]
    for candidate in (*named, provider.model):
        offered = not listing or _is_listed(candidate, listing)
        if candidate not in ("", name) and offered and not end_of(provider, candidate, listing):
            return candidate
    lasting = [other for other in listing or () if other != name and not end_of(provider, other, listing)]
    return max(lasting, key=lambda other: SequenceMatcher(None, name[:80], other[:80]).ratio(), default="")
