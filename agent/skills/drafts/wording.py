"""What the drafts skill says."""

from ...phrase import Phrase
from ...text.markdown import literal
from ...tools.rerun import CHANGED_SINCE
from .length import Length, count
from .tools import Author, Kind

INTENT = "writing.draft"
NOTHING = Phrase.same("")
KINDS: dict[Kind, Phrase] = {
    "entry_sheet": Phrase("エントリーシート", "Entry sheet", "ES"),
    "email": Phrase("メール", "Email", "邮件"),
    "text": Phrase("文章", "Text", "文章"),
}
AUTHORS: dict[Author, Phrase] = {
    "user": Phrase("あなたの文", "Yours", "你写的"),
    "model": Phrase("モデル", "Model", "模型"),
    "rules": Phrase("ルールで修正", "Rule corrections", "规则修改"),
    "template": Phrase("ひな形", "Template", "模板"),
}
VERSION = Phrase("第{n}版", "version {n}", "第{n}版")
STANDS = Phrase("「{title}」{version}：{size}。", "“{title}”, {version}: {size}.", "《{title}》{version}：{size}。")
SAVED = Phrase(
    "「{title}」を{version}として保存しました：{size}。",
    "Saved “{title}” as {version}: {size}.",
    "已将《{title}》保存为{version}：{size}。",
)
WAS = Phrase("{version}は{size}でした。", "It was {size} in {version}.", "{version}为{size}。")
NOW_LONGER = Phrase(
    "今の{version}は{size}で、これより{by}多いです。",
    "The current one, {version}, has {size}: {by} more.",
    "当前的{version}为{size}，比它多{by}。",
)
NOW_SHORTER = Phrase(
    "今の{version}は{size}で、これより{by}少ないです。",
    "The current one, {version}, has {size}: {by} fewer.",
    "当前的{version}为{size}，比它少{by}。",
)
NOW_AS_LONG = Phrase(
    "今の{version}も{size}です。", "The current one, {version}, has {size} too.", "当前的{version}也是{size}。"
)
RESTORED = Phrase("{version}の文面に戻しました。", "It has the text of {version} again.", "已恢复为{version}的内容。")
UNCHANGED = Phrase("文面は変えていません。", "The text is unchanged.", "内容没有改动。")
PASTED_SIZE = Phrase("貼られた文章は{size}です。", "The pasted text has {size}.", "粘贴的文字共{size}。")
SIZE = Phrase("{size}です。", "It has {size}.", "共{size}。")
NOT_SAVED = Phrase(
    "この文章は下書きに保存していません。", "This text was not saved to your drafts.", "这段文字没有保存到你的草稿。"
)
BELONGS = Phrase("応募先：{company}。", "It is filed under {company}.", "已归入：{company}。")
OVER = Phrase(
    "**制限を{size}超えています。** このままでは提出できません。",
    "**It is {size} over the limit**, so it cannot be sent as it is.",
    "**超出限制{size}**，还不能直接提交。",
)
UNDER = Phrase(
    "**指定より{size}足りません。** 書き足せる具体的な内容を教えてください。",
    "**It is {size} short of the length asked for.** Tell me a detail that can be added.",
    "**比要求少{size}。** 请告诉我可以补充的具体内容。",
)
TRIED = Phrase(
    "字数を伝えて書き直させましたが、モデルは合わせられませんでした。",
    "The model was given the count and asked again, and still missed.",
    "已把字数告诉模型并让它重写，但仍未达到要求。",
)
NOT_SHORTER = Phrase("前の版より短くなっていません。", "It is no shorter than before.", "没有比上一版更短。")
ROOM_LEFT = Phrase(
    "エントリーシートは、制限の8割以上を埋めるのが目安です。",
    "An entry-sheet answer usually fills 80% of its limit or more.",
    "ES 一般要写到字数上限的八成以上。",
)
GAPS = Phrase("送る前に埋めてください：{gaps}。", "Fill in before you send it: {gaps}.", "发送前请补全：{gaps}。")
MARKED = Phrase(
    "聞いていない内容をモデルが書いたので、印に置き換えました：{words}。",
    "The model wrote what you never told me, so a mark stands in its place: {words}.",
    "模型写了你没有提过的内容，已用标记代替：{words}。",
)
SPELLING = Phrase(
    "次の名前は、この表記では聞いていません。確かめてください：{words}。",
    "You did not give these names in this spelling, so check them: {words}.",
    "以下名称你没有按这个写法提过，请核对：{words}。",
)
HOW_COUNTED = Phrase(
    "字数はコードで数えています。改行・空白・絵文字はそれぞれ1字です。",
    "Counted by code. A line break, a space or an emoji is one character.",
    "字数由程序统计。换行、空格和表情各算1字。",
)
BY_RULES = Phrase(
    "モデルなしのチェックです。よくある文法と敬語の誤りだけを見ていて、内容の評価や書き換えはできません。",
    "Checked without a model: only for common mistakes of grammar and keigo. Judging or rewriting takes a model.",
    "未使用模型：只检查常见的语法和敬语错误，无法评价内容或改写。",
)
FROM_TEMPLATE = Phrase(
    "モデルなしで、ひな形から作りました。印の部分は「下書き」ページで書き込めます。",
    "Made from a template, without a model. You can fill in the marks on the Drafts page.",
    "未使用模型，由模板生成。可以在“草稿”页面补全标记处。",
)
NO_FINDING = Phrase(
    "ルールで直すところは見つかりませんでした。", "The rules found nothing to correct.", "规则没有发现需要修改的地方。"
)
ONLY_JAPANESE = Phrase(
    "ルールで直せるのは日本語だけです。",
    "The rules check only Japanese, so it was not proofread.",
    "规则只能检查日语，因此没有校对。",
)
NEEDS_MODEL = Phrase(
    "書き換えにはモデルが必要なので、何も変えていません。「下書き」ページでは、字数を見ながら自分で直せます。",
    "Rewriting takes a model, so nothing was changed. On the Drafts page you can edit it with a live count.",
    "改写需要模型，所以没有做任何更改。你可以在“草稿”页面边看字数边修改。",
)
SEE_FOR_YOURSELF = Phrase(
    "モデルなしでは内容の質問に答えられないので、文面をそのまま出します。",
    "Without a model I cannot answer questions about it, so here is its text.",
    "没有模型时无法回答关于内容的问题，这是它的全文。",
)
WHAT_TO_WRITE = Phrase(
    "何も保存していません。直したい文章を「添削して」の次の行に貼るか、書きたいものを選んでください。",
    "Nothing was saved. Paste your text on the line after “Check this”, or choose what to write.",
    "没有保存任何内容。请在“帮我改一下”的下一行粘贴文字，或选择要写的内容。",
)
OFFERS = (
    Phrase(
        "先生に欠席のメールを書いて", "Write an email to my professor about an absence", "帮我写一封给老师的请假邮件"
    ),
    Phrase("面接のお礼メールを書いて", "Write a thank-you email after an interview", "帮我写一封面试感谢邮件"),
    Phrase("ガクチカを書いて", "Write my gakuchika", "帮我写ガクチカ"),
)
SHORTER = Phrase("もう少し短くして", "Make it shorter", "再短一点")
POLITER = Phrase("もっと丁寧にして", "Make it more polite", "再礼貌一点")
CRITIQUE = Phrase("この下書きを厳しく講評して", "Critique this draft", "点评一下这份草稿")
WHICH = Phrase("どの下書きですか？", "Which draft do you mean?", "你指的是哪一份草稿？")
NONE_YET = Phrase("下書きはまだありません。", "You have no drafts yet.", "还没有草稿。")
LISTED = Phrase("下書きは{n}件あります。", "Your drafts: {n}.", "共有{n}份草稿。")
NO_VERSION = Phrase(
    "「{title}」にその版はありません。あるのは {versions} です。",
    "“{title}” has no such version. It has {versions}.",
    "《{title}》没有这个版本。现有版本：{versions}。",
)
DELETE = Phrase(
    "「{title}」をすべての版と一緒に削除しますか？",
    "Delete “{title}” with all its versions?",
    "要删除《{title}》及其所有版本吗？",
)
YES, NO = Phrase("はい", "Yes", "是的"), Phrase("いいえ", "No", "不用")
DELETED = Phrase("「{title}」を削除しました。", "Deleted “{title}”.", "已删除《{title}》。")
CHANGED = Phrase("下書き「{title}」を保存", "Saved the draft “{title}”", "保存草稿《{title}》")
UNDONE = Phrase("元に戻しました。", "Undone.", "已撤销。")
LEFT_OUT = Phrase(
    "設問が多いため、最初の{n}問だけを保存しました。",
    "Only the first {n} questions were saved.",
    "问题太多，只保存了前{n}题。",
)
NOT_ALL_REVISED = Phrase(
    "添削したのは最初の{n}問です。残りは一つずつ頼んでください。",
    "The first {n} answers were revised. Ask for the others one at a time.",
    "只修改了前{n}题，其余的请逐题提出。",
)
REFUSALS = {
    "changed_since": CHANGED_SINCE,
    "no_draft": Phrase("その下書きはもうありません。", "That draft no longer exists.", "这份草稿已不存在。"),
    "no_change": Phrase(
        "古い操作なので元に戻せません。", "That change is too old to undo.", "该操作太久了，无法撤销。"
    ),
    "incomplete_draft": Phrase(
        "タイトルと本文を入力してください。", "Fill in the title and the text.", "请填写标题和正文。"
    ),
    "bad_draft_text": Phrase(
        "本文は1〜20,000字にしてください。長い文章は分けて保存できます。",
        "A draft holds 1 to 20,000 characters. Save a longer text in parts.",
        "正文须为 1 到 20,000 字。更长的文字请分开保存。",
    ),
    "draft_changed": Phrase(
        "この下書きは別の場所で変更されました。文面をコピーしてから、開き直してください。",
        "This draft was changed elsewhere meanwhile. Copy your text, then open the draft again.",
        "这份草稿已在别处被修改。请先复制你的文字，再重新打开。",
    ),
    "too_many_drafts": Phrase(
        "下書きが上限の500件に達しました。「下書き」ページで古いものを削除してください。",
        "You have reached 500 drafts. Delete old ones on the Drafts page.",
        "草稿已达 500 份上限。请在“草稿”页面删除旧草稿。",
    ),
    "too_many_versions": Phrase(
        "版が上限の200に達しました。新しい下書きとして保存してください。",
        "This draft has reached 200 versions. Save the text as a new draft.",
        "版本已达 200 个上限。请另存为新草稿。",
    ),
}

_AMOUNTS = {"characters": Phrase("{n}字", "{n} characters", "{n}字"), "words": Phrase("{n}語", "{n} words", "{n}词")}
_RANGE = Phrase("{least}〜{most}", "{least} to {most}", "{least}至{most}")
_MOST = Phrase("{n}以内", "at most {n}", "{n}以内")
_LEAST = Phrase("{n}以上", "at least {n}", "{n}以上")
_ABOUT = Phrase("{n}程度", "about {n}", "{n}左右")
_AGAINST = Phrase("{size}（{length}）", "{size} ({length})", "{size}（{length}）")


def amount(n: int | str, length: Length | None = None) -> Phrase:
    return _AMOUNTS[length.unit if length else "characters"].format(n=n)


def asked(length: Length) -> Phrase:
    if length.least and length.most:
        return _RANGE.format(least=length.least, most=amount(length.most, length))
    form = _MOST if length.most else _ABOUT if length.about else _LEAST
    return form.format(n=amount(length.limit or length.floor, length))


def size(text: str, length: Length | None) -> Phrase:
    counted = amount(count(text, length.unit if length else "characters"), length)
    return _AGAINST.format(size=counted, length=asked(length)) if length else counted


def missed(text: str, length: Length | None) -> Phrase:
    miss = length.miss(text) if length else 0
    return (OVER if miss > 0 else UNDER).format(size=amount(abs(miss), length)) if miss else NOTHING


def listed(words: list[str]) -> Phrase:
    shown = [literal(each) for each in dict.fromkeys(words)]
    return Phrase("、".join(shown), ", ".join(shown), "、".join(shown))
