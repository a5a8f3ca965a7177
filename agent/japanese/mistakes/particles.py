"""Particles that the predicate decides."""

import re
from collections.abc import Iterator

from ...phrase import Phrase
from .meanings import ACTIVITIES, MOVEMENTS, POSITIONS, VEHICLES, Words, is_alive, is_place, is_shop, is_thing
from .sentence import Fix, Sentence

TAKES = Phrase(
    "「{word}」の前は、「を」ではなく「{particle}」を使います。",
    "{word} takes {particle}, not を.",
    "「{word}」前面用「{particle}」，不用「を」。",
)
PLACE_OF_ACTION = Phrase(
    "動作をする場所には「で」を使います。「に」は行き先や、いる場所です。",
    "The place where you do something takes で. に marks where you go, or where something is.",
    "动作进行的场所用「で」。「に」表示目的地或存在的地方。",
)
PLACE_OF_BEING = Phrase(
    "いる場所、ある場所、住む場所には「に」を使います。",
    "The place where something is, or where someone lives, takes に.",
    "存在或居住的地方用「に」。",
)
DESTINATION = Phrase(
    "行き先には「に」か「へ」を使います。", "A destination takes に or へ.", "目的地要用「に」或「へ」。"
)
MEANS = Phrase("交通手段には「で」を使います。", "A means of travel takes で.", "交通工具要用「で」。")
NO_NI = Phrase("「{word}」の後に「に」は付けません。", "{word} needs no に after it.", "「{word}」后面不加「に」。")
QUESTION_SUBJECT = Phrase(
    "疑問詞が主語のときは「が」を使います。",
    "A question word as the subject takes が, not は.",
    "疑问词作主语时用「が」，不用「は」。",
)
ONLY = Phrase("「しか」は否定の形と一緒に使います。", "しか needs a negative verb.", "「しか」要和否定形式一起用。")

_STATES = Words("好き 大好き 嫌い 大嫌い 上手 下手 得意 苦手 必要 欲しい 痛い 怖い")
_STATE_ENDING = (
    "(?:なん|ん)?(?:です|でした|だった|だ|(?:じゃ|では|く)?(?:ありません(?:でした)?|ない(?:です)?)|た(?:です)?)?"
)
_INSTEAD_OF_WO = (
    ("が", Words("降る 始まる 閉まる 壊れる 消える 決まる 見える 聞こえる 咲く 治る 届く 見つかる 要る")),
    ("に", Words("会う 乗る 住む 着く 似る 慣れる 遅れる 勤める 間に合う 参加 出席 入学 就職 到着 遅刻 賛成")),
    ("と", Words("結婚 喧嘩")),
)
# 気持ちをわかってほしい and 準備をできるだけ are fine, so these count only before ます.
_POLITE_WITH_GA = Words("分かる できる ある いる")
_DONE_IN_PLACE = (
    (Words("見る 聞く 聴く"), Words("映画 テレビ アニメ ドラマ 動画 試合 音楽 ラジオ 写真 絵 花火")),
    (Words("作る"), Words("料理 ご飯 晩ご飯 朝ご飯 昼ご飯")),
    (Words("受ける"), Words("試験 テスト 授業 講義 面接 教育 検査 手術 治療 研修")),
    (Words("済ます 済ませる やる"), Words("宿題 課題 食事 買い物 ゲーム サッカー バイト アルバイト")),
    (Words("使う"), Words("パソコン スマホ インターネット")),
    (Words("開く"), Words("パーティー 会議 コンサート")),
    (Words("降りる"), VEHICLES),
    (Words("なくす"), Words("財布 鍵 傘 スマホ 携帯 パスポート")),
)
_EVENTS = Words("試験 テスト 授業 会議 試合 パーティー コンサート 説明会 面接")
_CLOSED = (
    "[てで](?:から)?、(?![行来帰])|の[。？?]?$|[てで]もいいですか|たいと思"
    "|(?:の|こと)[がは](?:とても)?(?:大?好き|嫌い|楽し|面白|おもしろ|大変|難し|初めて|できま)"
)
_WITHOUT_NI = Words("毎日 毎朝 毎晩 毎週 毎月 毎年 昨日 今日 明日 今朝 今晩")


def wo_before_state(s: Sentence) -> Iterator[Fix]:
    """猫を好きです, but not 猫を好きになる"""
    for i, _ in s:
        if not s.particle(i, "を"):
            continue
        at = i + 1
        while s[at].kind == "副詞" or s[at].normal in ("一番", "余り", "凄い"):
            at += 1
        ending = s.followed_by(at, _STATE_ENDING)
        if s[at].normal in _STATES and ending and s.ends_clause(s[at].end + ending.end()):
            yield s.replace(i, "が", TAKES.format(word=s[at].lemma, particle="が"))


def wo_before_intransitive(s: Sentence) -> Iterator[Fix]:
    """バスを乗ります, 日本語をわかります, 学校を行きます"""
    for i, _ in s:
        at = s.next_predicate(i) if s.particle(i, "を") else -1
        if not s.is_main(at):
            continue
        # With another phrase between, を may belong to a verb left unsaid: 地図を手に行く.
        if not all(s[k].kind == "副詞" or s[k].pos[2] in ("副詞可能", "サ変可能") for k in range(i + 1, at)):
            continue
        action, polite = s.action(at), s[at + 1].lemma == "ます" or s[i - 1].surface.endswith("語")
        word = s[at - 1].surface + "する" if s[at].normal == "為る" else s[at].lemma
        if s[at].normal == "為る" and at == i + 1:
            continue  # 結婚をする
        for particle, verbs in _INSTEAD_OF_WO:
            if action in verbs:
                yield s.replace(i, particle, TAKES.format(word=word, particle=particle))
        if action in _POLITE_WITH_GA and polite and s[at - 1].pos[2] != "サ変可能" and not s.followed_by(i, "お"):
            yield s.replace(i, "が", TAKES.format(word=word, particle="が"))
        elif (
            action in MOVEMENTS
            and polite
            and is_place(s, i - 1)
            and not re.search("[海山川森街町下外こ]$", s[i - 1].surface)
        ):
            yield s.replace(i, "に", DESTINATION)
        elif action == "入る" and re.search("(?:風呂|温泉|大学|会社|部屋|教室|サークル)$", s[i - 1].normal):
            yield s.replace(i, "に", TAKES.format(word=word, particle="に"))


def ni_for_place_of_action(s: Sentence) -> Iterator[Fix]:
    """図書館に勉強します, but not 図書館に勉強しに行きます"""
    for i, _ in s:
        if not s.particle(i, "に") or not is_place(s, i - 1):
            continue
        if s.followed_by(i, "の(?:生活|暮らし|勉強|仕事|アルバイト|バイト|経験|喫煙|食事|飲食)"):
            yield s.replace(i, "で", PLACE_OF_ACTION)
        at = s.next_predicate(i)
        if s[i + 1].kind == "助詞" or s[at].kind != "動詞":
            continue
        # In 海に泳ぐのが好きです no later verb could own the に.
        if (s.is_main(at) or s.followed_by(at, _CLOSED)) and (_is_held(s, i, at) or _is_done(s, i, at)):
            yield s.replace(i, "で", PLACE_OF_ACTION)


def _is_held(s: Sentence, ni: int, verb: int) -> bool:
    """An event in a room or a park. 大学に試験があります can mean that the university has exams."""
    venue = re.search("(?:教室|会議室|体育館|講堂|公園|グラウンド|食堂)$", s.noun(ni - 1))
    return bool(venue) and s[verb].normal == "有る" and s.particle(verb - 1, "が") and s[verb - 2].normal in _EVENTS


def _is_done(s: Sentence, ni: int, verb: int) -> bool:
    """Whether the verb can have this place only as its scene, never as its goal or its receiver."""
    action, place, between = s.action(verb), s.noun(ni - 1), range(ni + 1, verb)
    if any(s.particle(k, "で", "が", "は") or s[k].normal in ("近い", "留学", "滞在") for k in between):
        return False
    thing = next((s.noun(k - 1) for k in between if s.particle(k, "を")), "")
    school = re.search("(?:大学|大学院|学校|高校|塾|教室)$", place)
    return bool(
        action in ACTIVITIES
        or any(action in verbs and thing in things for verbs, things in _DONE_IN_PLACE)
        or (action == "走る" and place in ("公園", "運動場", "グラウンド") and not s.followed_by(verb, "って"))
        # 実家にお土産を買う is buying it for them.
        or (action == "買う" and (is_shop(s, ni - 1) or place.endswith(("駅", "空港"))))
        or (action == "書く" and thing in ("レポート", "作文", "日記", "論文") and place not in ("大学", "会社"))
        or (action in ("会う", "話す") and any(s.particle(k, "と", "に") and is_alive(s, k - 1) for k in between))
        # 日本に学ぶ is learning from Japan, and 学校に住所を教える is telling the school.
        or (school and ((action == "学ぶ" and thing) or (action == "教える" and thing.endswith(("語", "学")))))
        or (action == "休む" and not thing and place in ("家", "うち", "部屋", "寮", "ホテル", "カフェ", "公園"))
        or (action == "乗り換える" and place.endswith("駅"))
        or (action == "乗る" and place.endswith(("駅", "バス停")) and s.noun(verb - 2) in VEHICLES)
    )


def de_for_place_of_being(s: Sentence) -> Iterator[Fix]:
    """東京で住んでいます, 机の上で本があります"""
    for i, _ in s:
        position = s[i - 1].normal in POSITIONS and s.particle(i - 2, "の") and is_thing(s, i - 3)
        if not s.particle(i, "で") or not (position or is_place(s, i - 1)):
            continue
        at = s.next_predicate(i)
        if not (s.is_main(at) or _lives_there(s, at)):
            continue
        verb, adjacent = s[at].normal, at == i + 1
        subject = at == i + 3 and s.particle(i + 2, "が") and s[i - 1].pos[1] == "普通名詞"
        # An event is held で a place: 教室で試験があります.
        thing = subject and position and is_thing(s, i + 1) and s[i + 1].pos[2] == "一般"
        if (
            (verb == "住む" and adjacent)
            or (verb == "居る" and s[at + 1].lemma == "ます" and (adjacent or (subject and is_alive(s, i + 1))))
            or (
                verb == "有る"
                and thing
                and not re.search(
                    "事|会$|試合|イベント|パーティー|祭|デモ|ライブ|コンサート|騒|音|地震", s[i + 1].normal
                )
            )
        ):
            yield s.replace(i, "に", PLACE_OF_BEING)


def _lives_there(s: Sentence, verb: int) -> bool:
    """住む inside a sentence. In 東京で住む家を探す and 東京で住んでいた家 the で is right."""
    if s[verb].normal != "住む":
        return False
    if s.followed_by(verb, "でい?(?:て、|(?:る|た|ます|ました)(?:ので|から|けど|し、|が、|と思|とき|時|、))"):
        return True
    ending = s.followed_by(verb, "(?:でい?[るた])?")
    noun = next((at for at, token in s if ending and token.start == s[verb].end + ending.end()), -1)
    return is_alive(s, noun) and not s.followed_by(noun, "が多|が少|の")


def needless_ni(s: Sentence) -> Iterator[Fix]:
    """毎日に勉強します, バスに学校へ行きます"""
    for i, token in s:
        at = s.next_predicate(i + 1) if s.particle(i + 1, "に") and s[i + 2].kind != "助詞" else -1
        if not s.is_main(at):
            continue
        action = s.action(at)
        if token.normal in _WITHOUT_NI and (action in ACTIVITIES or action in MOVEMENTS or action == "起きる"):
            # 来週の今日に names a date, and choosing a day (じゃあ明日に行きます) sounds natural enough alone.
            if not s.particle(i - 1, "の") and (token.normal.startswith("毎") or at > i + 2):
                yield s.replace(i + 1, "", NO_NI.format(word=token.surface))
        elif token.normal in VEHICLES and action in MOVEMENTS and is_place(s, i + 2) and s.particle(i + 3, "に", "へ"):
            yield s.replace(i + 1, "で", MEANS)


def question_word_as_topic(s: Sentence) -> Iterator[Fix]:
    """誰は来ますか"""
    if s[0].normal in ("誰", "どれ", "何れ", "どなた") and s.particle(1, "は") and re.search("すか|たか", s.text):
        yield s.replace(1, "が", QUESTION_SUBJECT)


def shika_with_affirmative(s: Sentence) -> Iterator[Fix]:
    """百円しかあります"""
    for i, _ in s:
        at = s.next_predicate(i) if s.particle(i, "しか") and s[i - 1].kind != "代名詞" else -1
        if s.is_main(at) and (match := s.followed_by(at, "ま(す|した)")):
            negative = "ません" if match[1] == "す" else "ませんでした"
            yield Fix(s[at].end, s[at].end + match.end(), negative, ONLY)


RULES = (
    wo_before_state,
    wo_before_intransitive,
    ni_for_place_of_action,
    de_for_place_of_being,
    needless_ni,
    question_word_as_topic,
    shika_with_affirmative,
)
