"""What a message asks of a song: moods, genres, artists, a title, or something that the list does not have."""

import re
from functools import cache
from typing import Any

from pydantic import BaseModel

from ....text.folding import lowered, single_spaced, title_key
from .book import Song, songs
from .vocabulary import FOR_EMOTION, MOODS, TAGS

_READ = 600  # Characters from each end of a message. A request stands at its start or its end.
_USED = "\ue000"  # Stands for each character of words already understood.

_ANOTHER_SONG = re.compile(
    r"もう[一1]曲|もういっきょく|(?:別|べつ|他|ほか|次|つぎ)の(?:曲|歌(?!詞))|違う(?:曲|歌)"
    r"|[再换換另][来來]?一?首|下一首|(?:别的|其他的?)歌"
    r"|(?:another|one more|different|next|other) (?:song|track|tune)"
    r"|(?:don'?t like|already know) (?:this|that) song|[こそ]の曲は?(?:もう)?(?:知って|好きじゃな)"
)
_OTHER_ARTIST = re.compile(
    r"(?:別の|他の|ほかの|違う)(?:アーティスト|歌手|バンド|人の|人(?:が|で|に|$))|(?:别的|其他的?|换[个一]+位?)(?:歌手|乐队)"
    r"|(?:another|different|other) (?:artist|singer|band)|by someone else"
)
_ANOTHER = re.compile(
    r"もう(?:[一1ひ]と?[つ個]|いっこ|一回|一度)|(?:別|べつ|他|ほか|違う|ちがう)(?:の|に[はも]?|は)|他"
    r"|次|つぎ|もっと|おかわり|知ってる|聴いたことある|好きじゃない|好みじゃない|いまいち|イマイチ"
    r"|[再换換另下][来來]?一?[个個]|再[来來]|[还還]有|别的|其他|换一?换|听过了?|不好听|不太?喜欢"
    r"|another|one more|something (?:else|different)|anything else|what else|different"
    r"|next|more|skip|(?:know|heard) (?:it|that|this)|not (?:this|that|my (?:style|taste|thing))|don'?t like"
)
_AROUND_ANOTHER = re.compile(
    r"ありがとう?|いいね|じゃあ?|お願い(?:します)?|おねがい|ください|教えて|ちょうだい|おすすめ|あります|ありません|ある|ない|です|いい|やつ|何か|なんか|それ|これ|似た"
    r"|似てる|同じ|感じ|みたいな|[聴聞]きたい|にして|[のはがをもにかねよなでー]|谢谢|不错|推荐|给我|类似|这[个首]|不喜欢|好听|没有|一点|[好请我想要吧吗呢啊呀的了点]"
    r"|\b(?:one|ones|please|pls|thanks?|you|give|gimme|me|a|an|ok|okay|nice|good|great|cool|got|any|can|could|i|have|get|do|how|about"
    r"|like|that|this|it|try|play|recommend|suggest|already|similar|some|something|same|mood|vibe|want|in|by|what|instead|yes|no|and|but|ve|love|loved)\b"
    rf"|[\W{_USED}]"
)
_NARROWS = re.compile(
    r"\b(?:something|in|by|how about|what about|please|instead)\b|がいい|にして|お願い|で$|は\?"
    r"|有没有|[要换来].{0,100}的|的[吧呢]"
)
_ABOUT_THE_SONG = re.compile(
    r"[こそ]の(?:曲|歌)(?:の意味|の歌詞|[はって]+(?:どういう|誰|だれ|いつ|何))|誰が歌って|谁唱的|这首歌.{0,4}(?:意思|歌词|哪年|讲)"
    r"|who (?:sings|sang|wrote) (?:it|this|that)|what(?:'s| is| does) (?:this|that|the) song (?:about|mean)"
)
# What a song is to be for or about. These count only when nothing else in the message was understood.
_PURPOSES = [
    re.compile(pattern)
    for pattern in (
        r"\b(?:songs?|music|tracks?|tunes?|something) (?:to listen to |to play )?"
        r"(?:for|about|while|when) ([^,.!?]{2,40})",
        r"\b(?:songs?|music|tracks?|tunes?|something) (?:to|i can) (?!listen|hear|play)"
        r"([^,.!?]{2,40}?) (?:to|with|by)\b",
        r"([^,.!?、。]{1,20}?)(?:を?しながら|ながら|(?:の|する|している)?(?:とき|時)に?|中に)(?:[聴聞き][くきけ]|合う|ぴったり|の曲)",
        r"([^,.!?、。]{1,20}?)(?:について|に関する|がテーマ|に合う|にぴったり|向け)の?(?:曲|歌|音楽)",
        r"适合([^,.!?。]{1,12}?)(?:的时候|时)?听?的",
    )
]
_NOT_BEFORE = re.compile(
    r"(?:\b(?:not|no|except|without|besides|anything but|other than|hate|tired of|sick of|don'?t (?:want|like|play))"
    r"(?: (?:a|an|any|too|so|more|by|another|something|anything))* |(?:不要|不想听|不喜欢|别放|除了|讨厌)太?)$"
)
_NOT_AFTER = re.compile(
    r"[いな]?(?:の?(?:曲|歌)|の)?(?:以外|じゃな|ではな|[はが](?:嫌|いや|苦手|きらい|いらない|やめ|飽き|好きじゃな|好きではな))|くない(?:曲|歌|の)"
)
_QUOTED = re.compile(r"[「『《“\"]([^「『《“\"」』》”]{1,60})[」』》”\"]")
_AFTER_ARTIST = re.compile(rf"{_USED}的([^,.!?。]{{2,20}})")
_NAME = r"[a-z0-9ァ-ヶー一-鿿々\ue000][a-z0-9ァ-ヶー一-鿿々・&.'\ue000 -]{0,40}?"
# Where a request names what it wants. Whatever stands there and was not understood is not in the list.
_SUBJECTS = [
    re.compile(pattern)
    for pattern in (
        rf"({_NAME})の(?:\ue000+[いな]?|おすすめの?)?(?:曲|歌|うた|音楽|新曲|名曲)",
        rf"({_NAME})[をが]?(?:[聴聞]きたい|[聴聞]かせて|かけて|流して|再生)",
        rf"({_NAME})(?:という|って(?:いう)?)(?:曲|歌)",
        r"([a-z][a-z' ]{1,30}|[ァ-ヶー・]{3,20})の\ue000",
        r"^([ぁ-ゖー]{3,12})の(?:曲|歌)",
        r"\b(?:play|hear|put on) ([^,.!?]{1,60}?) by ",
        r"\b(?:by|from) ([^,.!?]{1,40})",
        r"\b(?:play|listen to|hear|put on|recommend|suggest) ([^,.!?]{1,60})",
        r"\b(?:some|any|an?) ([^,.!?]{1,40}?) (?:songs?|music|tracks?)\b",
        r"(?:想听|要听|播放|放一?[首点下]|来一?[首点]|推荐一?[首点些下]|有没有)([^,.!?。]{1,20})",
        r"^([^,.!?。]{2,8})的歌",
    )
]
_CLAUSE = re.compile(
    r"\b(?:for|to|that|when|while|because|about|with|on|like|so|as|which|i)\b.*|适合.*|可以.*|能.*|让.*"
)
_FILLER = re.compile(
    r"\b(?:an?|the|some|any|me|us|my|of|or|and|in|by|from|one|another|other|different|more|else|next|something|anything|it|this|songs?|music"
    r"|tracks?|tunes?|playlist|please|pls|good|nice|great|cool|best|new|popular|famous|random|favou?rite|your|you|now|today|tonight|really"
    r"|all|every|hits|latest|greatest|very|little|bit|few|artist|singer|band|someone|same|again|thanks|instead|just|too|not|no|but|except)\b|'s\b"
    r"|おすすめ|オススメ|ミュージック|アーティスト|ソング|バンド|あなた|いつも|ほか|べつ|つぎ|なにか|なんか|お?勧め|音[楽乐樂]|歌[曲手]?|[一1]?曲|人気|有名"
    r"|定番|最近|今日|今|気分|感じ?|系|一番|何|[別他次私僕君人時日用中]$|^[時日]|向け|好听|好聽"
    r"|随便|随机|最[新好火]?|什么|推荐|一?[首点些下个]|给我|别的|其他|喜欢|热门|现在|今天|时候?|听"
    r"|[请我你的吧吗呢啊呀了]"
)


class Wish(BaseModel):
    """Stored with each recommended track, so that "another one" can go on from it."""

    request: str = ""
    tags: list[str] = []
    artists: list[str] = []
    title: str = ""
    unknown: str = ""
    """Something asked for by name that the list does not have."""
    avoid: list[str] = []
    """Tags and artists."""


def read_wish(text: str, emotion: str | None, recent: list[dict[str, Any]]) -> Wish:
    """What the message says; where it is silent, the earlier wish (after "another one") or the user's mood."""
    wish, plain = _read(text)[0], _plain(text)
    if recent and (asks_for_another(text) or _ANOTHER_SONG.search(plain)):
        earlier = Wish.model_validate(recent[-1].get("wish") or {})
        if _OTHER_ARTIST.search(plain):
            wish.avoid += [recent[-1]["artist"], *earlier.artists]
        if not (wish.tags or wish.artists or wish.title or wish.unknown):
            wish.request = earlier.request
            wish.artists = [artist for artist in earlier.artists if artist not in wish.avoid]
        if not wish.artists or wish.artists == earlier.artists:
            # A new mood replaces the old mood and keeps the old genre, and the other way round.
            kinds = {tag in MOODS for tag in wish.tags}
            wish.tags += [tag for tag in earlier.tags if (tag in MOODS) not in kinds and tag not in wish.avoid]
        wish.avoid = [a for a in dict.fromkeys([*earlier.avoid, *wish.avoid]) if a not in (*wish.tags, *wish.artists)]
        wish.avoid = wish.avoid[-10:]
    if not (wish.tags or wish.artists or wish.title) and emotion in FOR_EMOTION:
        wish.tags = [FOR_EMOTION[emotion]]
    return wish


def asks_for_another(text: str) -> bool:
    """Whether this, said right after a song, asks for one more. "Another question" does not."""
    if len(text) > 120:
        return False
    plain = _plain(text)
    if _ANOTHER_SONG.search(plain) or _OTHER_ARTIST.search(plain):
        return True
    rest = _AROUND_ANOTHER.sub("", _ANOTHER.sub(" ", _read(text)[1]))
    # What is left of "もっと明るいのがいい" is the ending of a word that was understood.
    if _ANOTHER.search(plain):
        return bool(re.fullmatch("[いくなけるたさ]{0,3}", rest))
    # "In Chinese, please" names a kind of song and nothing else.
    return _USED in _read(text)[1] and bool(_NARROWS.search(plain) and re.fullmatch("[いくなけるたさ]{0,2}", rest))


def asks_about_the_song(text: str) -> bool:
    """A question about the song just given, which another song would not answer."""
    return bool(_ABOUT_THE_SONG.search(_plain(text))) and not asks_for_another(text)


def _plain(text: str) -> str:
    text = text if len(text) <= 2 * _READ else f"{text[:_READ]}. {text[-_READ:]}"
    return single_spaced(lowered(text).replace(_USED, ""))


def _read(text: str) -> tuple[Wish, str]:
    """The wish, and the text without the words that were understood."""
    wish, rest = Wish(request=text.strip()[:200]), _plain(text)

    def take(pattern: re.Pattern[str], name: str, wanted: list[str]) -> None:
        nonlocal rest
        for match in pattern.finditer(rest):
            refused = _NOT_BEFORE.search(rest[: match.start()][-40:]) or _NOT_AFTER.match(rest, match.end())
            if name not in (*wanted, *wish.avoid):
                (wish.avoid if refused else wanted).append(name)
        rest = pattern.sub(lambda match: _USED * len(match[0]), rest)

    for pattern, artist in _artist_patterns():
        take(pattern, artist, wish.artists)
    if named := _named_song(rest, wish.artists):
        titles: list[str] = []
        take(_spelling(named[1]), named[0].title, titles)
        wish.title, wish.artists = (titles[0], [named[0].artist]) if titles else ("", wish.artists)
    # 青花瓷 in 周杰伦的青花瓷: a title of a known artist that the list lacks.
    theirs = _AFTER_ARTIST.search(rest)
    for name, pattern in _tag_patterns():
        take(pattern, name, wish.tags)
    title = _without_filler(theirs[1]) if theirs and _USED not in rest[theirs.start(1) : theirs.end(1)] else ""
    wish.unknown = _as_written(text, title or _not_understood(rest) or _purpose(rest))
    return wish, rest


def _named_song(text: str, artists: list[str]) -> tuple[Song, str] | None:
    """A short title such as Happy or 朋友 is also an ordinary word, so it needs its artist, quotes or "play"."""
    subjects = [text, *(found for pattern in (_QUOTED, *_SUBJECTS) for found in pattern.findall(text))]
    pointed = {title_key(form) for subject in subjects for form in (subject, _without_filler(subject))}
    folded = title_key(text)
    titles = [(s, t) for s in songs() if not artists or s.artist in artists for t in s.titles if title_key(t) in folded]
    for song, title in sorted(titles, key=lambda found: -len(found[1])):
        is_word = any(pattern.fullmatch(title.lower()) for _, pattern in _tag_patterns())
        is_long = len(title.split()) >= 3 or (len(title) >= 5 and not title.isascii())
        is_meant = artists or is_long or (title_key(title) in pointed and (not is_word or _QUOTED.search(text)))
        if is_meant and _spelling(title).search(text):
            return song, title
    return None


def _not_understood(text: str) -> str:
    for pattern in (_QUOTED, *_SUBJECTS):
        for subject in pattern.findall(text):
            if _USED not in _CLAUSE.sub("", subject) and (named := _without_filler(subject)):
                return named
    return ""


def _purpose(text: str) -> str:
    found = (subject for pattern in _PURPOSES for subject in pattern.findall(text) if _USED not in text)
    asks_nothing = r"(?:right now|tonight|today|you|me|us|私|僕|今|今日|我|现在)"
    return next((each.strip() for each in found if not re.fullmatch(rf"{asks_nothing}(?: .*)?", each.strip())), "")


def _without_filler(subject: str) -> str:
    subject = _CLAUSE.sub("", subject).strip()
    pieces = [word for piece in _FILLER.split(subject) if len(word := piece.strip(" .'-・")) >= 2]
    return subject[subject.index(pieces[0]) : subject.rindex(pieces[-1]) + len(pieces[-1])] if pieces else ""


def _as_written(text: str, lowered: str) -> str:
    match = re.search(re.escape(lowered), text, re.I)
    return match[0] if match else lowered


def _spelling(name: str) -> re.Pattern[str]:
    """The name with any or no punctuation between its words, and not inside a longer word."""
    name = _plain(name)
    body = r"[\W_]{0,3}".join(re.findall(r"\w+", name))
    script = "[a-z]" if name.isascii() else "[ァ-ヶー]" if re.fullmatch("[ァ-ヶー・]+", name) else "(?!)"
    return re.compile(f"(?<!{script}){body}(?!{script})")


@cache
def _artist_patterns() -> list[tuple[re.Pattern[str], str]]:
    names = {form: s.artist for s in songs() for n in s.artists for form in (n, " ".join(reversed(n.split())))}
    return [(_spelling(name), names[name]) for name in sorted(names, key=len, reverse=True)]


@cache
def _tag_patterns() -> list[tuple[str, re.Pattern[str]]]:
    start = r"(?:(?<![a-z])|(?![a-z])|(?<=\ue000))"
    return [(name, re.compile(f"{start}(?:{tag.words})")) for name, tag in TAGS.items()]
