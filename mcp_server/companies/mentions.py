"""Finds employers' names inside a sentence, in Japanese, Chinese or English."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from agent.text.folding import normal_width

from . import store
from .names import Resolution, resolve
from .registry import Employer, registry
from .spelling import JAPANESE_FORM, fold, short_name
from .words import ASIDE, ENGLISH, TOPICS_JA, TOPICS_ZH, is_common

MAX_TEXT = 1500
MAX_MENTIONS = 12

_KATAKANA = "ァ-ヺー"
_NAME = rf"[{_KATAKANA}一-鿿々A-Za-z0-9&・]"

_WHEN = r"(?:今日|明日|明後日|昨日|来週|今週|来月|今度|最近|結局|正直|実際|将来|[月火水木金土日]曜日?|\d{1,4}[月日時])"
_LEADING, _DATE_BEFORE = re.compile(f"{_WHEN}+"), re.compile(f"{_WHEN}$")
_TOPIC = re.compile(f"{TOPICS_JA}|グループ")
_TRAILING = re.compile(f"(?>(?:{TOPICS_JA}){{1,8}})$")

_STOP = rf"{TOPICS_JA}|{TOPICS_ZH}|[的了吗呢吧是有很也都跟与比还给在要我你他这那哪和]|(?i:vs|pk)"
# What makes a known name the start of another employer's: 楽天 in 楽天カード, Sony in Sony Bank.
_BRANCH = re.compile(
    rf"(?!{TOPICS_JA}|グループ|ホールディングス|・)(?:[{_KATAKANA}]{{2,}}+|銀行|银行|[証證]券|证券"
    rf"|金融|生命|損保|保険|信託|電機|電工|電子"
    r"|電線|工業|化学|化成|金属|建設|建機|製薬|食品|不動産|物流|倉庫|商事|通商|産業|総研|技研|車体"
    r"|情報システム|東日本|西日本|九州"
    rf"|北海道|四国|貨物|興産|製紙|製鋼|鉱山|重工|精機)(?:(?!{_STOP}){_NAME})*"
    r"|(?i: (?:bank|card|securities|life|insurance|systems?|solutions?|mobile|chemicals?|electric|electronics|finance"
    r"|financial|logistics|pictures|energy|steel|metals?|materials|communications?|technologies|high-tech|trust"
    r"|industries|semiconductors?|healthcare|networks?|engineering(?= (?:co|inc)))(?![a-z]))+"
)
# What may do so: 日立造船, 索尼互娱, Hitachi Astemo. No list of trades is ever complete.
_RUNS_ON = re.compile(
    rf"(?:(?:(?!{_STOP})[{_KATAKANA}一-鿿々A-Za-z]){{2,14}}|[塾屋堂館])"
    rf"(?=[のはとをがでにもかやへ、。,?! 和跟与呢]|って|より|还是|$|的?(?:{TOPICS_JA}|{TOPICS_ZH})|(?i:vs))"
)
_RUNS_ON_EN = re.compile(r"(?: [A-Z][A-Za-z&-]+){1,3}")
_RULED_OUT_AFTER = re.compile("じゃなく|ではなく|でなく")
_RULED_OUT_BEFORE = re.compile(r"(?i)(?:(?<!是)不是|(?:^|, ?|no )not |instead of )$")
_REGION = re.compile(r"(?:北海道|東北|東京|中部|関西|大阪|九州|沖縄|[東西]?日本)$")
_GROUP = re.compile(r"グループ|ホールディングス|集团|集団|(?i:(?:HD|FG| group| holdings)(?![a-z]))")
_LEGAL = re.compile(
    rf"(?:{JAPANESE_FORM}) ?(?:{_NAME}+|(?!って|[のはとをがでにも])[ぁ-ゖー]{{2,30}}?{_NAME}{{0,60}}(?=って"
    rf"|[のはとをがでにも、 ?]|$))"
    rf"|{_NAME}{{1,60}} ?(?:{JAPANESE_FORM})|(?<![A-Za-z])[A-Z](?:社(?![員会長内])|公司)"
    r"|\b[Cc]ompany [A-HJ-Z]\b"
)
# How our own buttons name an employer that may have namesakes.
_WITH_ID = re.compile(r"[^と、()]{0,80}\((?:E\d{5}|\d{13})\)")
_LEGAL_BEFORE, _LEGAL_AFTER = re.compile(rf"(?:{JAPANESE_FORM}) ?$"), re.compile(rf" ?(?:{JAPANESE_FORM})")
_TICKER = re.compile(
    r"(?<![A-Za-z\d,.¥$/:第-])(?:E\d{5}|\d{13}|\d{3}[\dA-Z](?:\.T)?)"
    r"(?![A-Za-z\d/:%-]|[,.]\d| ?(?:[年卒万円人名時字件元個回点号]|yen|people|staff|employees|hours))"
)
_AMOUNT = re.compile(r"[\d一二三四五六七八九十百千][万千]?(?:円|日元|時間|小时)|\d[万日]")
_QUOTED = re.compile(r"[「『“\"]([^「」『』“”\"]{2,40})[」』”\"]")
_SUBJECT_JA = re.compile(
    rf"(?<!{_NAME})({_NAME}{{2,}})(?=さん|って|とい[うっ]|について|(?:の|は|で|に|へ|を"
    rf"|から)?、?(?:{TOPICS_JA}|働|入[りるっ]|受け|どう|どんな|調べ|教え)"
    r"|[とかや]" + _NAME + r"|より|なら|だと|の(?:ほう|方|どっち|どちら|中で|こと)|[はも]?[、?]"
    r"|(?:を|と|も|で)(?:比|迷|悩|加え)|、?どっち| ?vs)"
)
# A word in hiragana and a trade, at the head of a clause: ひかり商会. Not この銀行 or ちなみに物流.
_KANA_AND_TRADE = re.compile(
    r"(?:^|(?<=[、。,!? ]))(?!じゃ|でも|えっと|あと|やっぱ|[こそあど][のんれ])[ぁ-ゖ]{2,6}(?<![のなにはがをも])"
    r"(?:商会|商事|商店|工業|産業|電機|電気|建設|製作所|食品|運輸|物産|技研|工務店|システムズ?)(?=[のはとって、?]|$)"
)
_LEAD_ZH = (
    "说说|讲讲|聊聊|介绍|了解|评价|关于|对比|比较|一下|请问|觉得"
    "|想去|想进|拿到了?|收到了?|加上|还是|PK|vs|[和跟与、去在把比]"
)
_SUBJECT_ZH = re.compile(
    rf"(?:^|(?<=[,。!? ])|{_LEAD_ZH})(?!{_LEAD_ZH}|帮|请|[我你])((?:(?!{_LEAD_ZH}"
    rf"|[的了吗呢吧是有很也都])[一-鿿]){{2,10}}?)"
    rf"(?=的?(?:{TOPICS_ZH})|[和跟与、]|还是|PK|vs|也加)"
)
_CAPITALS = re.compile(
    r"(?<![A-Za-z\d'’])[a-z]?[A-Z][A-Za-z\d'’&-]*(?:\.(?:com|ai|io))?(?: (?:& )?[A-Z][A-Za-z\d'’&-]*)*"
)
_LOWER_CASE = re.compile(
    r"(?:(?:\bat|\babout|\bjoin(?:ing)?|\brate|\bcompare|\bvs\.?|\bversus|\bapply(?:ing)? to|\bwork(?:ing)? for|^is) )"
    r"([a-z][a-z\d&-]+)\b(?= ?(?:[?.,!]|$|a |an |and |or |vs|as |for |on |with |good|worth))"
    r"|(?<![a-z\d'’ ])([a-z][a-z\d&-]{1,60})(?=[^\x00-\x7f]| salary| overtime| vs)"
)


@dataclass(frozen=True)
class Mention:
    text: str
    start: int
    end: int
    sure: bool
    resolution: Resolution
    related: bool = False
    """No list holds it, but it begins with a known employer's name."""


Span = tuple[int, int, bool]


def normalised(text: str) -> str:
    """Mentions' positions refer to this form of the text."""
    return normal_width(text[:MAX_TEXT])


def find(user: str, text: str, guess: bool = False) -> list[Mention]:
    """With `guess`, the text is known to be about employers, so its subject is one even if no list holds it."""
    text = normalised(text)
    known = list(_known(text, store.own_name_keys(user)))
    spans = [(*match.span(), True) for match in _WITH_ID.finditer(text)]
    _add(spans, (span for span in known if span[2]))
    _add(spans, _legal(text))
    guessed = list(_guessed(text)) if guess else []
    # "Stripe Press" is not the listed "Press": a doubtful name gives way to a longer guess around it.
    _add(spans, (s for s in known if not any(a <= s[0] and s[1] <= b and b - a > s[1] - s[0] for a, b, _ in guessed)))
    _add(spans, guessed)
    mentions: dict[object, Mention] = {}
    for start, end, sure in sorted(spans)[: MAX_MENTIONS * 3]:
        resolution = resolve(user, text[start:end])
        parents, rest = ((), "") if resolution.known else _parents(text[start:end])
        if parents and not sure and not _BRANCH.fullmatch(rest):
            offered = tuple(dict.fromkeys([*resolution.candidates, *parents]))
            resolution = Resolution(candidates=offered, known=False)
        key = resolution.employer.id if resolution.employer else (resolution.candidates, text[start:end])
        mentions.setdefault(key, Mention(text[start:end], start, end, sure, resolution, bool(parents)))
    found = list(mentions.values())
    found = [mention for mention in found if not _ruled_out(text, mention)] or found
    if any(mention.sure for mention in found):
        found = [mention for mention in found if mention.sure or mention.related or _in_list(text, mention, found)]
    return found[:MAX_MENTIONS]


def _parents(name: str) -> tuple[tuple[Employer, ...], str]:
    """Those whose name this one begins with, and the rest of it."""
    for end in range(min(len(name) - 1, 40), 1, -1):
        entry = registry().entries.get(fold(name[:end]))
        cut_word = _inside_word(name, end) and (name[end].isascii() or end <= 2)
        if entry and entry.sure and not cut_word and fold(name[end - 1]):
            return entry.employers, name[end:]
    return (), ""


def _ruled_out(text: str, mention: Mention) -> bool:
    """The Sony of "not Sony, Panasonic"."""
    return bool(_RULED_OUT_AFTER.match(text, mention.end) or _RULED_OUT_BEFORE.search(text[: mention.start]))


def _runs_on(text: str, end: int) -> int | None:
    """Where the name would end if the word joined to it belongs to it."""
    match = _RUNS_ON.match(text, end) or (_RUNS_ON_EN.match(text, end) if text[end - 1].isascii() else None)
    if not match or is_common(match[0].split()[0]) or ASIDE.search(match[0]) or _GROUP.match(text, end):
        return None
    another = registry().entries.get(fold(match[0].split()[0]))
    return None if another and another.sure else match.end()


_JOINS = re.compile(
    r"[\s、,・/「」\"]*+(?:と|か|や|より|それとも|和|跟|与|比|还是|&|(?i:vs\.?|pk|and|or|versus|with|to|against|for|over"
    r"|than(?: at)?|(?:stacks? up|compared?) (?:against|to|with)|(?:is )?(?:better|worse) than))?[\s「」\"]*"
)


def _in_list(text: str, mention: Mention, others: list[Mention]) -> bool:
    """Beside a sure name, a doubtful one counts when they are joined, or when it has a topic of its own."""
    gaps = [text[min(mention.end, o.end) : max(mention.start, o.start)] for o in others if o is not mention]
    own_topic = re.match(f"[のは的](?:{TOPICS_JA}|{TOPICS_ZH})", text[mention.end :]) and mention.resolution.known
    if not mention.resolution.known and not mention.text.isascii():
        gaps = [gap for gap in gaps if gap.strip() != ","]  # In Chinese a comma ends the list.
    return any(_JOINS.fullmatch(gap) for gap in gaps) or bool(own_topic)


def _add(spans: list[Span], more: Iterator[Span] | list[Span]) -> None:
    for start, end, sure in more:
        if all(end <= other[0] or other[1] <= start for other in spans):
            spans.append((start, end, sure))


def _known(text: str, own: set[str]) -> Iterator[Span]:
    """The longest name at each place that starts and ends on a word's edge."""
    names, start = registry(), 0
    own_starts = {key[:length] for key in own for length in range(1, len(key) + 1)}
    while start < len(text):
        best, key = None, ""
        if fold(text[start]) and not _inside_word(text, start):
            for end in range(start + 1, min(start + 60, len(text)) + 1):
                if text[end - 1] in "、。?!\n":
                    break
                key += (letter := fold(text[end - 1]))
                if not (key in own_starts or names.starts_a_name(key)):
                    break
                entry = names.entries.get(key)
                if letter and (entry or key in own) and len(key) > 1:
                    best = _accept(text, start, end, key in own or bool(entry and entry.sure)) or best
        if best:
            yield best
        start = best[1] if best else start + 1
    for match in _TICKER.finditer(text):
        if names.lookup(match[0]) or len(match[0]) == 13:
            alone = not text.replace(match[0], "").strip(" ?。.")
            labelled = re.search(r"(?i)(?:コード|銘柄|ticker|code|代码)\W{0,2}$", text[: match.start()])
            if alone or labelled or not re.fullmatch(r"20[1-3]\d|\d\d00", match[0]):
                yield match.start(), match.end(), len(match[0]) > 4 or bool(labelled)


def _script(letter: str) -> str:
    if letter.isascii():
        return "latin" if letter.isalnum() else ""
    return "katakana" if "ァ" <= letter <= "ヺ" or letter == "ー" else "kanji" if "一" <= letter <= "鿿" else ""


def _inside_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and _script(text[at - 1]) == _script(text[at]) in ("latin", "katakana")


def _accept(text: str, start: int, end: int, sure: bool) -> Span | None:
    written = text[start:end]
    if before := _LEGAL_BEFORE.search(text, max(0, start - 12), start):
        whole = not re.match(_NAME, text[end : end + 1]) or _TOPIC.match(text, end)
        return (before.start(), end, True) if whole else None
    if after := _LEGAL_AFTER.match(text, end):
        return None if start and re.match(_NAME, text[start - 1]) else (start, after.end(), True)
    if sure and (region := _REGION.search(text, max(0, start - 3), start)):
        return region.start(), end, True
    if _inside_word(text, end) and written.isascii() and not _GROUP.match(text, end):
        return None
    if (written.islower() or " " in written) and all(word in ENGLISH for word in written.lower().split()):
        return None
    if sure and (branch := _BRANCH.match(text, end)):
        # A short name that runs on in katakana is more often another word: パナマ, デルタ.
        return (
            None
            if _inside_word(text, end) and len(written) <= 2
            else (start, branch.end(), not _inside_word(text, end))
        )
    if _inside_word(text, end) and not (_TOPIC.match(text, end) or _GROUP.match(text, end)):
        return None
    if sure and re.match("大学|市|県|区|駅|時代|維新|さん|先生|くん|君|ちゃん|選手|[的家]な", text[end : end + 2]):
        return None
    if sure and (longer := _runs_on(text, end)):
        return start, longer, False
    if group := _GROUP.match(text, end):
        end = group.end()
    if sure:
        return start, end, True
    if re.fullmatch("[ぁ-ゖー]+", written):
        alone = not re.match("[ぁ-ゖ]", text[max(0, start - 1) : start].strip("とかや"))
        return (
            (start, end, False) if alone and len(written) > 2 and re.match("[のはとかや?]|って|$", text[end:]) else None
        )
    in_compound = any(
        0 < at < len(text) and _script(text[at - 1]) == _script(text[at]) == "kanji" for at in (start, end)
    )
    after_a_date = (
        _DATE_BEFORE.search(text, max(0, start - 4), start) and _script(text[end : end + 1] or " ") != "kanji"
    )
    in_compound = in_compound and len(written) < 5 and not after_a_date
    chinese = not re.search("[ぁ-ゖ]", text) and re.match(f"的?(?:{TOPICS_ZH})|[和跟与]", text[end:])
    acronym = written.isupper() and len(written) > 2  # HIS is not "his"
    if (is_common(written) and not acronym) or (in_compound and not chinese and not _TOPIC.match(text, end)):
        return None
    return None if written.isascii() and written.islower() and written != text.strip(" ?") else (start, end, False)


def _legal(text: str) -> Iterator[Span]:
    for match in _LEGAL.finditer(text):
        start, end = _trimmed(text, *match.span())
        if not is_common(short_name(text[start:end])) or end - start <= 3:
            yield start, end, True


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    if leading := _LEADING.match(text, start, end):
        start = leading.end()
    trailing = _TRAILING.search(text, start, end)
    return start, trailing.start() if trailing else end


def _guessed(text: str) -> Iterator[Span]:
    spans = [match.span(1) for match in _QUOTED.finditer(text)]
    if re.search(f"[ぁ-ゖ{_KATAKANA}]", text):
        spans += [match.span() for match in _KANA_AND_TRADE.finditer(text)]
        spans += [_trimmed(text, *match.span(1)) for match in _SUBJECT_JA.finditer(text)]
    else:
        spans += [match.span(1) for match in _SUBJECT_ZH.finditer(text)]
    for match in _CAPITALS.finditer(text):
        words = [word for word in re.finditer(r"\S+", match[0]) if word[0].lower().replace("’", "'") not in ENGLISH]
        if words:
            possessive = 2 * words[-1][0].endswith(("'s", "’s"))
            spans.append((match.start() + words[0].start(), match.start() + words[-1].end() - possessive))
    spans += [match.span(match.lastindex or 1) for match in _LOWER_CASE.finditer(text)]
    for start, end in spans:
        if end - start >= 2 and not is_common(text[start:end]) and not _AMOUNT.search(text, start, end):
            yield start, end, False
