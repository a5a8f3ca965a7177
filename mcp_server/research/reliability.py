"""A second opinion on a source, from stated signals. The weights are rules of thumb, not fitted to data."""

import re
from datetime import date
from urllib.parse import urlsplit

from agent.skills.research.tools import Kind, Opinion, Reason
from agent.text.folding import normal_width

from ..refusal import Refusal
from .text import is_web_address

_START: dict[Kind, tuple[float, str]] = {
    "government": (0.85, "A government or public body answers for it."),
    "academic": (0.75, "It comes from a university or a scholarly publisher."),
    "news": (0.7, "It comes from an edited news outlet."),
    "encyclopedia": (0.6, "An encyclopedia is second-hand; check what it cites."),
    "organization": (0.6, "It comes from an organization, which may have its own interests."),
    "company": (0.55, "A company knows its own affairs, and also promotes them."),
    "unknown": (0.45, "The kind of source is not known."),
    "blog": (0.35, "A personal blog has no editor."),
    "social": (0.25, "Anyone can post on social media and question sites."),
}
# The first match wins, so named sites stand before the endings that would also cover them.
_DOMAINS: dict[Kind, str] = {
    "social": "x.com twitter.com facebook.com instagram.com tiktok.com youtube.com reddit.com quora.com 5ch.net "
    "chiebukuro.yahoo.co.jp oshiete.goo.ne.jp zhihu.com weibo.com xiaohongshu.com bilibili.com douban.com",
    "blog": "note.com ameblo.jp hatenablog.com hatenablog.jp fc2.com livedoor.jp medium.com blogspot.com "
    "wordpress.com substack.com qiita.com zenn.dev csdn.net github.io",
    "encyclopedia": "wikipedia.org britannica.com kotobank.jp baike.baidu.com",
    "news": "nhk.or.jp nhk.jp nikkei.com asahi.com yomiuri.co.jp mainichi.jp sankei.com jiji.com kyodonews.net "
    "japantimes.co.jp toyokeizai.net reuters.com apnews.com bbc.com bbc.co.uk nytimes.com",
    "government": "go.jp lg.jp gov gov.uk gov.cn gov.tw gov.au gov.sg go.kr gc.ca europa.eu int",
    "academic": "ac.jp edu ac.uk edu.cn edu.tw edu.au ac.kr nature.com science.org arxiv.org",
    "organization": "or.jp org",
    "company": "co.jp",
}


def kind_of(url: str) -> Kind:
    host = f".{urlsplit(url).hostname}" if is_web_address(url) else ""
    matches = (kind for kind, ends in _DOMAINS.items() if host.endswith(tuple(f".{end}" for end in ends.split())))
    return next(matches, "unknown")


def evaluate(
    url: str, stated: Kind, published: str, today: date, agreeing: int, disagreeing: int, author: bool, references: bool
) -> Opinion:
    # The address outranks what is stated: a page can call itself anything.
    by_address = kind_of(url)
    kind = stated if by_address == "unknown" else by_address
    start, why = _START[kind]
    if kind != by_address and url and start > 0.65:
        start, why = 0.65, f"It is said to be a {kind} source, but its address does not confirm that."
    reasons = [Reason(signal="kind", effect=start, reason=why), _age(published, today)]
    if author:
        reasons.append(Reason(signal="author", effect=0.03, reason="It names its author."))
    if references:
        reasons.append(Reason(signal="references", effect=0.05, reason="It cites its own sources."))
    if agreeing:
        why = f"Independent sources that agree: {agreeing}."
        reasons.append(Reason(signal="agreement", effect=round(0.05 * min(agreeing, 3), 2), reason=why))
    if disagreeing:
        why = f"Independent sources that disagree: {disagreeing}."
        reasons.append(Reason(signal="disagreement", effect=round(-0.12 * min(disagreeing, 3), 2), reason=why))
    total = sum(reason.effect for reason in reasons)
    return Opinion(reliability=round(min(max(total, 0.05), 0.98), 2), kind=kind, reasons=reasons)


def _age(published: str, today: date) -> Reason:
    if not published.strip():
        return Reason(signal="date", effect=0, reason="No date was given, so it may be out of date.")
    parts = re.match(r"\s*(\d{4})(?!\d)(?:[-/.年](\d\d?)(?:[-/.月](\d\d?))?)?", normal_width(published))
    try:
        days = (today - date(*(int(part or 1) for part in (parts.groups() if parts else ("0", "0", "0"))))).days
    except ValueError:
        raise Refusal("bad_date", f"published is {published!r}. Write it as 2025-04-01, 2025-04 or 2025.") from None
    if days < -1:
        return Reason(signal="date", effect=-0.1, reason="Its date lies in the future.")
    if days <= 365:
        return Reason(signal="date", effect=0.05, reason="It is less than a year old.")
    years = days // 365
    effect = 0 if years < 3 else -0.1 if years < 10 else -0.2
    return Reason(signal="date", effect=effect, reason=f"It is more than {years} year{'s' * (years > 1)} old.")
