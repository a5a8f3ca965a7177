"""What a message does in a conversation, read from its wording in the three languages."""

import re
from typing import Literal

from ...text import numbers, questions
from ...text.folding import lowered
from ...text.sentences import split_sentences

Emotion = Literal["happy", "sad", "tired", "anxious", "angry", "lonely", "neutral"]


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.ASCII)


_FEELINGS: dict[Emotion, re.Pattern[str]] = {
    "lonely": _any(
        "寂し|淋し|さ[びみ]し|孤独|ひとりぼっち|一人ぼっち|ホームシック|友達が(?:いない|いません|できない|できません)|恋しい",
        "(?:国|実家)[にへ]帰りたい|(?:家族|両親|母|父)に会いたい",
        r"\b(?:lonely|homesick|all alone|so alone|feel alone|no friends|miss (?:my|home))\b",
        "孤[单独]|寂寞|想家|想妈妈|没有?朋友",
    ),
    "sad": _any(
        "悲し|かなし|落ち込|おちこ|泣[きいけ]|つら[いかく]|へこ[むんみ]|凹[むん]|ショック|失恋|[振ふフ]られ|憂鬱|ゆううつ",
        "(?:気持ち|心|毎日|生活|人生|仕事|就活|勉強)が辛|元気が?(?:ない|出ない|でない|ありません|出ません)|不合格|不採用|亡くな",
        "(?:試験|面接|テスト|選考|n[1-5])[にもで、]?(?:また|全部)?落ち|(?:彼氏|彼女|恋人)と別れ|(?:猫|犬|ペット|祖[父母])が死(?:んだ|にました|んでしま)",
        r"\bmy (?:cat|dog|pet|grand\w+) (?:just )?died\b|(?:猫|狗|宠物)死了|去世",
        r"\b(?:sad|depressed|unhappy|heartbroken|miserable|crying|cried|upset|broke up)\b",
        r"\b(?:got|was|been) (?:rejected|dumped)\b",
        r"\b(?:feel(?:ing)?|i'?m|am) (?:\w+ ){0,2}?(?:down|blue|low|awful|terrible)\b(?! (?:for|to|on|at)\b)",
        r"\b(?:failed (?:my|the|an)|(?:bad|rough|terrible|awful) day|passed away|not (?:\w+ )?happy)\b",
        "难过|伤心|难受|想哭|哭了|郁闷|沮丧|失落|不开心|不高兴|心情.{0,2}(?:不好|差|糟|低落)|分手|失恋|被拒|挂科|考砸|emo了",
    ),
    "tired": _any(
        "(?<!お)疲れ|(?<!お)つかれ[たてま]|しんど|くたくた|クタクタ|へとへと|ヘトヘト|だる[いく]|眠い|ねむい|寝不足",
        r"\b(?:tired|exhausted|worn out|burn(?:ed|t) out|drained|sleepy)\b",
        "(?<![积连拖])累(?![计积])|疲[惫劳倦]|[好很太]困(?!难)|困死",
    ),
    "anxious": _any(
        "不安|心配|緊張|きんちょう|ストレス|焦[るっり]|どうしよう",
        r"\b(?:anxious|nervous|worried|stressed|scared|panicking)\b",
        "紧张|焦虑|担心|害怕|压力",
    ),
    "angry": _any(
        "腹が?立|[むム][かカ][つツ]|イライラ|いらいら|頭に[き来]|怒って",
        r"\b(?:angry|furious|annoyed|frustrated|pissed|so mad)\b",
        "生气|气死|[好很真]烦|烦死|火大",
    ),
    "happy": _any(
        "嬉し|うれし|楽し[いかくみ]|たのし[いかくみ]|幸せ|しあわせ|最高|合格し|受かっ|受かり|やった[ー!]|内定を?もら",
        r"\b(?:happy(?! (?:new|birthday))|glad|excited|thrilled|so much fun|i passed|great day)\b",
        "开心|高兴|幸福|太棒|太好了|考上|通过了",
    ),
}
_DENIED_BEFORE = re.compile(
    r"(?:\b(?:not|never|no longer)|n'?t)(?: \w+){0,2} $|(?:不|没有?|别)[太是那么怎很会觉得用]{0,3}$"
)
_DENIED_AFTER = re.compile(
    "(?:[くてで]|じゃ|して|ん?で|っ?て)?[はも]?[いあ]?り?(?:ない|なかった|ません)|[がは](?:取れ|とれ)[たま]"
    "|い?(?:曲|歌|映画|話|ドラマ)| (?:song|movie|film|story|music)|的?(?:歌|电影)"
)
_TRAILING_OFF = re.compile(f"(?:{'|'.join(each.pattern for each in _FEELINGS.values())})[くっん]?[てで](?=$|。)")
_QUOTED = re.compile('「[^」]*」|"[^"]*"|“[^”]*”')
_ABOUT_YOU_OR_A_WORD = _any(
    r"\bare you\b|how do (?:you|i) say|what does|你.{0,6}(?:吗|什么)|让你|认识你|怎么说|意思|意味|[すた]か[。?]?$"
)

_SIMPLER = "(?:簡単|かんたん|やさし|易し|優し|[わ分]かりやす)"
_EASIER = _any(
    rf"(?:(?:すみません|ごめん|難しい|むずかしい|[わ分]かりません)\S{{0,3}} ?)?"
    rf"(?:もっと|もう少し|もうすこし|もうちょっと)? ?{_SIMPLER}"
    r"(?:に|く|[ない](?:日本語|にほんご|言葉|ことば|質問)[でにを]?) ?(?:もう一度)?"
    r"(?:(?:言って|いって|して|話して|説明して|書いて|言い直して|言い換えて)\S{0,9}| ?(?:お願い|おねがい)\S{0,5})?",
    r"(?:ちょっと)?(?:難し|むずかし)すぎ\S{0,4}",
    r"(?:(?:sorry|please|can|could|would|you|say|make|put|explain|rephrase|rewrite|write|use|speak|that|it|this|again"
    r"|in|a|bit|little|i|don'?t|understand) )*(?:easier|simpler|more simply|simplify"
    r"|(?:simple|easy|plain) (?:japanese|words)|(?:that's |it's )?too (?:hard|difficult))"
    r"(?: (?:please|pls|japanese|words|terms|way|one|version|question|that|it|for me))*",
    r"(?:(?:太难了|[听看]不懂) ?)?(?:请|麻烦|你|能不能|可以|能|再|说|讲|写|得|的|用|换|个|更)*(?:简单|容易)"
    r"(?:一?点儿?|一?些|的?日语|的说法)(?:的|地|日语|再|说|讲|一遍|一下|吗|吧|好吗|可以吗| ?谢谢)*",
    "太难了(?: ?[听看]不懂)?",
)
_LOST = _any(
    r"(?:すみません ?)?(?:(?:質問の?|意味)が?)*(?:ちょっと|よく|全然)?"
    r"(?:[わ分]か(?:りません|らない|んない)|難しい|むずかしい)(?:です)?",
    r"(?:それは? ?)?どういう意味(?:ですか)?|(?:もっと|もう少し)?ゆっくり ?(?:言って|話して|お願い)\S{0,6}",
    r"(?:sorry )?(?:i (?:don'?t|do not|can'?t) (?:understand|get it)(?: (?:that|it|you|the question))?"
    r"|what does (?:that|it|this) mean|what do you mean"
    r"|(?:(?:can|could) you |please )*(?:speak )?(?:more slowly|slower)"
    r"(?: please)?)",
    r"(?:这是?|是)?什么意思啊?|我?(?:[听看]不懂|没[听看]懂|不明白|不懂)|请?说?慢一?点",
)
_REPEAT = _any(
    r"(?:すみません ?)?もう(?:一度|いちど|一回|いっかい) ?(?:言って|いって|お願い|おねがい)\S{0,6}",
    r"(?:英語|中国語)で ?(?:言って|お願い|おねがい)\S{0,6}",
    r"(?:sorry )?(?:(?:can|could) you |please )*"
    r"(?:repeat(?: that| it| the question)?|say (?:that|it) again)(?: please)?",
    "请?再说一[遍次]吧?",
)
_AMOUNT = re.compile(
    r"(?:だいたい|大体|たぶん)? ?(?:(?:一?週間?|一?[日年]|一?か?月)に ?|毎[日週月] ?)?[\d一二三四五六七八九十半]+"
    r"(?:回|度|時間半?|分|年間?|[かヶ]月|週間|人|冊|杯)(?:[ぐく]らい)?(?:です)?"
)
_STOP = _any(
    "(?:ロールプレイ|クイズ)?[をは]? ?(?:終了|ストップ|(?:やめ|終わり|おわり)(?:る|ます|たい|よう)?)"
    "(?:する|します|です)?",
    "(?:stop|end|quit|exit)(?: (?:the )?(?:role ?play|quiz))?(?: please)?|(?:结束|退出|停止)(?:角色扮演|测验)?吧?",
)
_PASS = _any("スキップ|パス|[わ分]か(?:りません|らない)|skip|pass|i don'?t know|no idea|跳过|不知道|不会")
_QUIZ = _any(
    r"(?:クイズ|問題|[\d一二三四五十]問)を?.{0,4}(?:出して|だして|作って)(?!もらい|もらっ|い|しま|くれ[たま][^せす])|クイズを?(?:して|しよう|したい|お願い)|^クイズ$",
    r"\b(?:quiz|test) me\b|\b(?:give me|make|start|do) (?:\S+ ){0,3}quiz\b|^quiz\b(?: please|$)",
    "考考?我|出.{0,4}题|^测验$",
)
_NOTES = _any(r"クイズ|ノート|復習|間違[いえ]|\b(?:quiz|notebook|mistakes|saved words)\b|测验|笔记本|复习|错误|错题")
_COUNT = re.compile(
    rf"(\d{{1,4}}|{numbers.HAN_NUMBER}|{numbers.ENGLISH_NUMBER})(?: ?[問道题]|个问?题|[- ](?:\w+ )?question)"
)
_ROLE = _any(
    r"ロールプレイ(?!ング)|ロープレ|役[をに](?:やって|して|なって)|\brole.?play\b",
    r"\bpretend (?:to be|you)|\bact as\b|扮演|你来?[演当](?![然时])",
)
_REMEMBER = _any(
    "(?:覚|おぼ)え(?:ておいて|といて|ていて|てて|て(?:ください|下さい|ね))|忘れないで",
    r"(?:^|[.,!] |please )(?:remember|keep in mind|don'?t forget)\b(?! to\b)",
    "记住|记一下|别忘了",
)
_LOOKING_BACK = _any(
    "(?:覚|おぼ)えて(?:い?る|い?ます)|っけ|(?:言|話し|伝え)(?:った|いました|た|ました)",
    r"\b(?:you (?:still )?(?:remember|recall)|did i (?:say|tell|mention)|i (?:told|said|mentioned)|know about me)\b",
    "记得|来着|我(?:之前|刚才|上次|以前)?(?:跟你|和你)?(?:说过|说的|告诉|提)",
)
_ABOUT_ME = _any(r"私|わたし|僕|俺|\b(?:my|i|me)\b|我")
_OWN_FACT = _any(
    r"^(?:what|when|where|who|which)(?:'s| is| was| are)? my\b|^(?:what|where) (?:do|did|am) i\b(?! (?:need|have to))",
    "^(?:私|わたし|僕)の(?!.*(?:どう|正し|上手))|^我的(?!.*(?:怎么|对|好))|^我叫什么",
)
_IS_IT_RIGHT = _any(
    "(?:正しい|合って|あって|自然|おかしい|変|間違って)い?(?:です|ます|る)?(?:か|\\?)|添削|直して",
    r"\b(?:correct|natural|right|wrong)\?|\b(?:correct|check) (?:my|this)\b|对吗|对不对|正确吗|自然吗",
)
_WAS_THAT_RIGHT = _any(
    "(?:[こそ]れ|(?:[こそ]の|今の|さっきの|私の)(?:文|日本語)?)[はで]? ?"
    "(?:正しい|合って|あって|自然|おかしい|変|間違って)"
    "い?(?:です|ます|る)?か?",
    "(?:is|was) (?:that|this|it|my (?:japanese|sentence))(?: sentence)? (?:correct|natural|grammatical)",
    "(?:这样|这句话?|刚才那句|我)(?:说|写)?[得的]?(?:对吗|对不对|正确吗|自然吗)",
)
_ADVICE = _any(r"どうやって|どうすれば|どうしたら|べき|\bhow (?:do|can|to)\b|\bshould\b|怎[么样]|如何|应该|一般|通常")
_ALL_ABOUT_ME = _any(r"(?:私|わたし|僕)(?:のこと|について)|\b(?:about|remember) me\b|关于我|记得我[吗么]")

Courtesy = Literal["morning", "evening", "hello", "meet", "how_are_you", "thanks", "sorry", "night", "bye"]
_COURTESIES: dict[Courtesy, re.Pattern[str]] = {
    "night": _any(r"おやすみ|お休みなさい|\bgood ?night\b|晚安"),
    "bye": _any(
        r"さよう?なら|またね|また(?:明日|あした)$|じゃあね|バイバイ|\b(?:(?:good)?bye|see you)\b|再见|拜拜|明天见"
    ),
    "how_are_you": _any(r"元気ですか|げんきですか|^元気$|\bhow are you\b|\bhow's it going\b|你好吗|最近怎么样"),
    "meet": _any(r"はじめまして|初めまして|よろしく|\bnice to meet\b|初次见面|认识你"),
    "thanks": _any(r"ありがと|有難う|^どうも$|サンキュー|\b(?:thanks?|thx)\b|谢谢|多谢|感谢"),
    "morning": _any(r"^おはよ|^good morning|^早上好|^早安|^早$"),
    "evening": _any(r"^こんばん[はわ]|^good evening|^晚上好"),
    "hello": _any(r"^こんにち[はわ]|^やあ|^もしもし|^(?:hi|hello|hey|good afternoon)\b|^[你您]好|^嗨|^哈喽"),
    "sorry": _any(r"^(?:すみません|ごめん(?:なさい|ね)?|(?:i'm )?sorry|对不起|抱歉)$"),
}


def _plain(text: str) -> str:
    """A long message shows what it does at its two ends."""
    ends = text if len(text) <= 600 else f"{text[:300]} {text[-300:]}"
    return lowered(ends)


def _bare(text: str) -> str:
    return " ".join(re.sub(r"[^\w']", " ", _plain(text)).split())


def emotion(text: str) -> Emotion:
    """The feeling that the writer states. The last one wins, as in 疲れたけど楽しかった."""
    said = _QUOTED.sub("", _plain(text))
    stated: list[tuple[int, int, Emotion]] = []
    end = 0
    for sentence in split_sentences(said):
        start, end = end, end + len(sentence)
        if _ABOUT_YOU_OR_A_WORD.search(sentence.strip()):
            continue
        for feeling, pattern in _FEELINGS.items():
            for match in pattern.finditer(said, start, end):
                if not _DENIED_BEFORE.search(said[: match.start()]) and not _DENIED_AFTER.match(said, match.end()):
                    stated.append((match.end(), -match.start(), feeling))
    return max(stated)[2] if stated else "neutral"


def wants_easier(text: str) -> bool:
    return len(text) < 80 and bool(_EASIER.fullmatch(_bare(text)))


def is_lost(text: str) -> bool:
    return len(text) < 60 and bool(_LOST.fullmatch(_bare(text)))


def wants_repeat(text: str) -> bool:
    return len(text) < 60 and bool(_REPEAT.fullmatch(_bare(text)))


def is_amount(text: str) -> bool:
    """週に三回, 二時間ぐらい: a whole answer that looks like a piece of a deadline."""
    return len(text) < 30 and bool(_AMOUNT.fullmatch(_bare(text)))


def wants_stop(text: str) -> bool:
    return len(text) < 40 and bool(_STOP.fullmatch(_bare(text)))


def passes(text: str) -> bool:
    return len(text) < 20 and bool(_PASS.fullmatch(_bare(text)))


def wants_quiz(text: str) -> bool:
    return bool(_QUIZ.search(_bare(text)))


def mentions_notes(text: str) -> bool:
    """Whether the Notebook is worth its tokens. A miss costs only a second model call."""
    return bool(_NOTES.search(_plain(text)) or _QUIZ.search(_bare(text)))


def questions_wanted(text: str) -> int:
    return numbers.number(count[1]) if (count := _COUNT.search(_plain(text))) else 0


def wants_role(text: str) -> bool:
    return bool(_ROLE.search(_plain(text)))


def is_request(text: str) -> bool:
    """A feeling that trails off, as in 今日は疲れて, has the form of one."""
    return questions.is_request(_TRAILING_OFF.sub("", _plain(text)))


def is_question(text: str) -> bool:
    return questions.is_question(_plain(text), loosely=True)


def is_answer(text: str) -> bool:
    """A polite Japanese statement."""
    return bool(re.search("(?:です|でした|ます|ました|ません)[よね]?$", _bare(text))) and not is_request(text)


def asks_to_remember(text: str) -> bool:
    return bool(_REMEMBER.search(_plain(text))) and not looks_back(text)


def looks_back(text: str) -> bool:
    """A question about what was said before."""
    return is_question(text) and bool(_LOOKING_BACK.search(_plain(text)))


def asks_own_fact(text: str) -> bool:
    """A question that only the user's own earlier words could answer."""
    return looks_back(text) or bool(_OWN_FACT.search(_plain(text)))


def asks_if_right(text: str) -> bool:
    """Asks for a check of some Japanese that stands in the message."""
    return bool(_IS_IT_RIGHT.search(_plain(text)) and re.search("[ぁ-ん]", _IS_IT_RIGHT.sub("", text)))


def asks_if_that_was_right(text: str) -> bool:
    """Asks for a check of the message before, and holds no sentence of its own."""
    return len(text) < 50 and bool(_WAS_THAT_RIGHT.fullmatch(_bare(text)))


def asks_advice(text: str) -> bool:
    """A question that the user's own earlier words cannot answer, however close their topic."""
    return bool(_ADVICE.search(_plain(text))) and not looks_back(text)


def is_about_self(text: str) -> bool:
    return bool(_ABOUT_ME.search(_plain(text)))


def courtesy(text: str) -> Courtesy | None:
    bare = _bare(text)
    longest = 50 if bare.isascii() else 30
    return next((kind for kind, words in _COURTESIES.items() if len(bare) <= longest and words.search(bare)), None)


def asks_what_is_known(text: str) -> bool:
    return bool(_ALL_ABOUT_ME.search(_plain(text)))


def subject_of(question: str) -> str:
    """A question without its "do you remember"."""
    return _LOOKING_BACK.sub(" ", _plain(question))
