"""What a research request is about, read without a model."""

import re
from dataclasses import dataclass

from ...text.folding import normal_width, single_spaced
from .citations import addresses_in

_NOTES = re.compile(
    r"(?:(?:前|以前|今まで|これまで|最近|昨日|さっき|先週)に?)?"
    r"(?:(?:保存|メモ)(?:した|して(?:ある|いる|いた|おいた|る|た)|しました|しています|済みの?)"
    r"(?:メモ|ノート|情報|内容|記事|資料|検索結果|結果|こと|もの|の)?"
    r"|調べた(?:メモ|ノート|情報|内容|結果|こと(?!が?(?:ない|ありません))|もの)"
    r"|(?:私の)?(?:メモ|ノート)(?:から|の中(?:から|で|に)?|にある|の?一覧|(?=を(?:見せ|みせ|検索|探|さが)|[はが]?あ[るり])))"
    r"|(?:前|以前|今まで|これまで|最近)に?(?:何を)?調べた"
    r"|\b(?:(?:have|did) i (?:already )?(?:save|note|research|look(?:ed)? up)(?:e?d)?(?! (?:enough|money|up))"
    r"|i(?: have|'ve)? (?:saved|looked up|researched)"
    r"(?= (?:about|on|so far|earlier|before|recently|yesterday|last)|\W*$)"
    r"|(?:(?:in|from) )?(?:my (?:saved |research |recent )*notes|(?:my )?saved (?:notes|results|research|sources))"
    r"(?: say)?|notes (?:do|have) i(?: have| saved)?)\b"
    r"|我?(?:之前|以前|最近)?(?:保?存[过了的]{1,3}(?=.{0,200}笔记)|保存[过了的]+|查过的?)"
    r"(?:哪些|什么)?(?:笔记|资料|内容)?|(?:我的笔记[里中]?|笔记[里中])",
    re.IGNORECASE,
)
_LEADING = re.compile(
    r"^(?:(?:please|hey|hi|(?:can|could|would|will) you|help me|i(?: want| need| would like|'d like)(?: you)? to"
    r"|look (?:up|into|for)|search(?: (?:the web|the internet|online))?(?: for)?|do some research"
    r"|research(?! (?:student|proposal|plan))|find(?: out| me)?|investigate"
    r"|google(?= (?:how|what|the|it))|check|(?:tell|give) me|describe|show(?: me)?|know|more"
    r"|(?:some )?info(?:rmation)?|about|on|regarding|look(?= .* up$))\b"
    r"|すみませんが?|ちょっと|もっと|もう少し|詳しく|(?:インター)?ネットで|ウェブで|について|に関して"
    r"|请问|请你?|麻烦你?|你?(?:能不能|可以|能)(?=[帮给查告])|告诉我|[帮给替]我(?:查(?![一询找查下])|看看)?|帮忙"
    r"|我想(?:知道|了解|查)|在?网上|上网"
    r"|(?:查询|查找|搜索|调查|研究|了解|查|搜|找)一?下|查一?查|搜索|查询|查找|找到|一下|关于|有关)[\s,、:]*",
    re.IGNORECASE,
)
_ASKING = (
    r"(?:て|で)(?:み|おい)?て?(?:ください|下さい|くれ(?:る|ない|ますか|ませんか)?"
    r"|もらえ(?:る|ますか|ませんか)|いただけ(?:ますか|ませんか)|ほしい|欲しい)?"
)
_TRAILING = re.compile(
    rf"(?:(?:調べ|しらべ|検索し|探し|さがし|調査し|リサーチし|ググっ|教え|おしえ|まとめ|見せ|みせ|保存し|読ん|要約し|見つけ|説明し)"
    rf"{_ASKING}(?:です|んですが)?[よね]?"
    r"|(?:調べ|知り|検索し)たい(?:です|んですが)?|について(?:の情報)?|に関して|に関する(?:情報)?|のこと|を検索|[をは]|詳しく|ちょっと"
    r"|(?:インター)?ネットで|ウェブで|[をは]?辞書で|お願いします|とは何?(?:ですか)?|って(?:何|なに|誰)(?:ですか)?"
    r"|は(?:何|なに|誰|いつ|どこ)(?:ですか)?"
    r"|\b(?:please|for me|online|on the web|and save (?:it|them))|(?<=\bit )up|(?<=\bthat )up|(?<=\bthis )up"
    r"|的?(?:相关)?(?:资料|信息)|是什么(?:意思)?|好吗|可以吗|[吗吧呢]|[帮给]我查一?[下查]|查一?[下查])$",
    re.IGNORECASE,
)
_ABOUT_NOTES = re.compile(
    r"\b(?:what(?:'s)?|which|how many|do(?:es)?|is|are|there|any(?:thing)?|everything|all|list|so far|earlier|before"
    r"|recently|yesterday|say|notes?)\b|は?(?:何件|いくつ)|(?:何|なに)[かをが]?|[はが]?(?:ありますか|ある)(?=\W*$)|っけ|ですか|全部|一覧|最近の?|の?(?:メモ|ノート)"
    r"|有没有|(?<!\w)有(?!关)|是?怎么[写说]的|多少条?|有?哪些|有?什么|给我看看?|看看|显示|列出|所有|的?(?:笔记|内容)",
    re.IGNORECASE,
)
_LOOK_UP = re.compile(
    r"調べ|しらべ|調査|ググ|look.{0,200} up|look into|research|find out|the web|online|查|搜", re.IGNORECASE
)
_PRONOUN = re.compile(
    r"[こそあ]れ|[こそあ]の(?:件|話)?|it|that|this|[这那][个件]?事?|它|[のかをにでて的]", re.IGNORECASE
)
_PUNCTUATION = " \n。、,.?!:"


@dataclass(frozen=True)
class Request:
    topic: str
    """Empty when the message names none, as in "調べて" or "look it up"."""
    notes_only: bool
    says_look_up: bool
    addresses: tuple[str, ...]


def asks_about_notes(text: str) -> bool:
    return bool(_NOTES.search(normal_width(text[:600])))


def read_request(text: str) -> Request:
    addresses = tuple(dict.fromkeys(addresses_in(text)))
    topic = text
    for address in addresses:
        topic = topic.replace(address, " ")
    topic = single_spaced(normal_width(topic))[:400]
    says_look_up = bool(_LOOK_UP.search(topic))
    if notes_only := asks_about_notes(topic):
        topic = " ".join(_ABOUT_NOTES.sub(" ", _NOTES.sub(" ", topic)).split())
    shorter = topic.strip(_PUNCTUATION)
    while True:
        topic, shorter = shorter, _TRAILING.sub("", _LEADING.sub("", shorter)).strip(_PUNCTUATION)
        if notes_only:
            shorter = shorter.rstrip("の的か ")
        if shorter == topic:
            return Request("" if _PRONOUN.fullmatch(topic) else topic, notes_only, says_look_up, addresses[:3])
