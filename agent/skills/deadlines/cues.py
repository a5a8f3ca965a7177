"""Words that say what to do with a deadline, in Japanese, Chinese and English.

They are matched against a message in which each date has been replaced by one private-use character.
"""

import re

from ...text.numbers import ENGLISH_NUMBER

FIRST_DATE = 0xE000
DATE = "[\ue000-\uf8ff]"


def any_of(*patterns: str) -> re.Pattern[str]:
    """Word boundaries are ASCII, so that "delete" is a word beside kanji too; \\W still means punctuation."""
    return re.compile("|".join(patterns).replace(r"\W", r"(?u:[^\w\ue000-\uf8ff])"), re.IGNORECASE | re.ASCII)


_PLEASE = (
    r"(?:して|する|します|したい|しといて|しておいて|しました|した"
    r"|されました|された|になった|になりました|を?お願い(?:します)?)?"
)
_TE = r"(?:て|といて|ておいて|たい)"
_END = (
    r"(?:ください|下さい|くれる|くれ|ほしい|もらえる|もらえますか|ですか?|よ|ね|ぞ|わ|から|ので"
    r"|[\s、。!！~〜ー]){0,12}$"
)
_ASKING = (
    r"^\W*(?:(?:please|pls|ok|okay|and|then|also|now|actually|just|can you|could you|i want to|i'd like to)[\s,]+){0,6}"
)

QUOTATION = re.compile('「[^「」]*」|《[^《》]*》|“[^“”]*”|"[^"]*"')
TASK_NOUN = any_of(
    "課題|かだい|宿題|しゅくだい|レポート|論文|卒論|修論|作文|感想文|エッセイ|テスト|試験|クイズ|発表|プレゼン|提出物|予習|復習|ゼミ",
    "申請|申し?込み?|登録|更新|書類|履歴書|願書|エントリー(?:シート)?|面接|面談|説明会|支払い?|振り?込み?|家賃|学費|資料|会議",
    "作业|作業|论文|报告|報告|考试|测验|小测|实验|申请|报名|简历|面试|网申|宣讲会|房租|学费|会议|课题",
    r"(?<![a-z])(?:homework|hw|assignment|essay|report|paper|thesis|quiz|exam|test|midterm|project|presentation|slides|lab",
    r"problem set|pset|reading|application|registration|interview|entry sheet"
    r"|es|resume|form|rent|tuition|meeting|pre|ppt)s?(?![a-z])",
)
JOB = any_of(
    "エントリー|面接|面談|説明会|インターン|選考|適性|webテスト|内定|応募|履歴書|面试|网申|宣讲|笔试|实习|简历",
    r"(?<![a-z])(?:es|spi|interview|entry sheet|internship|application|briefing|info session)(?![a-z])",
)
DEADLINE = any_of(r"締め?切|〆切|しめきり|期限|までに|必着|截止|(?<![a-z])(?:ddl|deadlines?|due(?! to\b))(?![a-z])")
LIST_NAME = any_of(
    "(?:やること|課題|宿題|買い物)?リスト|to[ -]?do ?(?:リスト|list)?"
    "|リマインダー|リマインド|カレンダー|スケジュール|予定表?|一覧",
    "(?:待办|任务)?(?:清单|列表)|待办(?:事项)?|日程表?|日历|提醒事项",
    r"\b(?:list(?: of (?:things to (?:do|remember)|reminders|tasks))?|calendar|schedule|reminders?)\b",
)
EVERYTHING = any_of(r"全部|ぜんぶ|すべて|全て|所有|清空|\b(?:all|everything|every one)\b")
THAT = any_of(
    "これ|それ|あれ|この|その|さっきの|今の|最後の|最新の|やつ|这[个条项]?|那[个条项]?|它|刚才的?|刚刚的?|最后一[个条项]",
    r"\b(?:it|this|that|them|those|these|one|last|latest)\b",
)
GENERAL = any_of(
    "課題|宿題|提出物|タスク|締め?切り?|〆切|期限|予定|やること|残り|通知|もの|やつ|こと|作业|任务|事情?|东西|安排|日程|截止(?:日期|时间)?|提醒",
    r"(?<![a-z])(?:ddl|deadline|assignment|homework|task|item"
    r"|thing|anything|reminder|due date|work|stuff|left)s?(?![a-z])",
)

UNDO = any_of(
    r"^\W*(?:やっぱり?|ごめん|間違えた|今の[はを]?|さっきの[はを]?|操作を|[\s、]){0,8}"
    rf"(?:元に戻|もとに戻|戻|取り消|とりけ)(?:して|す|し){_END}",
    r"^\W*(?:请|帮我)?(?:撤销|撤回|恢复)(?:一下|刚才的?|上一步|操作){0,4}[吧。!！]*$",
    _ASKING + r"undo\b.{0,20}$",
)
REMIND = any_of(
    "リマインド(?![のをは])|思い出させ|忘れないよう|忘れずに|メモして|覚えて|通知して|知らせて|提醒我|提醒一下|记一下|记得|记下|别(?:让我)?忘|不要忘|通知我",
    r"\b(?:remind|alert|notify|ping) me\b|\bbe reminded\b|\b(?:don'?t|do not) (?:let me )?forget\b|\bremember to\b",
)
ADD = any_of(
    rf"追加|(?:登録|設定|セット)(?:して(?![あい]?[るま])|したい)|(?:に|で|を|も)入れ{_TE}|に加え{_TE}|を加え{_TE}|リマインダーを作|添加|加到|加入|加上|加一?[个条]|新增|新建|设置|设一?个|创建",
    _ASKING + r"(?:add|put|set|create|schedule|note|save|new)\b",
    r"(?<!did i )\b(?:set|make) (?:up )?an? (?:new )?(?:reminder|deadline)\b",
)
NOT = any_of(
    "(?:削除|消|変更|完了に?|キャンセル)[しさ](?:ないで|なくて|ちゃだめ)|(?:[てで]い?(?:ない|ません))" + _END,
    r"終わ(?:らない|りそうにない|らなかった|りません)|まだ(?:です|だ)?\W*$|[还没未]{1,4}有?(?:做|写|交|提交|完成|搞定|弄)|(?:别|不要|不用)(?:删|改|取消)",
    r"\b(?:don'?t|do not|never) (?:delete|remove|cancel|change|move|mark)\b"
    r"|(?:n't|\bnot|\bnever) (?:yet |been )?(?:done|finish|submit|complet|hand|turn)",
    r"\b(?:almost|nearly|half) (?:done|finished)|快(?:做|写)完|差不多|一半|ほぼ|ほとんど|半分",
)
REOPEN = any_of(
    f"未完了に(?:戻|もど)?(?:して|す|する)?|完了を取り消(?:して|す)|(?:标记?|改|恢复)[为成]未完成|{_ASKING}(?:reopen|unmark)\\b",
    r"\bmark\b(?=.{0,200}\b(?:not done|undone|incomplete|unfinished)\b)"
    r"|\b(?:as )?(?:not done|undone|incomplete|unfinished)\W*$(?<!\?)",
)
DELETE = any_of(
    f"(?:(?:削除|消去|さくじょ){_PLEASE}|(?:キャンセル|中止){_PLEASE}|(?:消|け|取り消|外)(?:し{_TE}|す)|なくなった|なくなりました|(?:もう)?[い要]らない){_END}",
    "删除|删掉|删了|刪除|刪掉|删去|去掉|移除|清除|清空|取消了?|不用[交做写]了|不要了",
    _ASKING + r"(?:delete|remove|cancel|drop|erase|clear|scrap|scratch|get rid of|forget about|take(?=.*\boff\b))\b",
    r"\b(?:is|was|got|has been) (?:cancell?ed|called off)\b|\bi (?:no longer|don'?t) need\b",
)
COMPLETE = any_of(
    "(?:(?:終わ|おわ)(?:った|りました|らせた|らせました|り)|終え(?:た|ました)|済(?:んだ|みました|ませた)|(?:提出)?済み?(?:にして)?"
    "|(?:提出|完了|完成|終了)(?:した|しました|できた)|(?:完了|完成)(?:にして|にする|に)?|出(?:した|しました|せた)|でき(?:た|ました)"
    f"|(?<!じ)やった|やりました|払(?:った|いました)|書(?:いた|けた|き終わった|き終えた)){_END}",
    "(?:标记?[为成]已?|已经?)(?:完成|提交|交|做完|写完)了?|(?<![要该得快])(?<!要提)(?:完成|[做写弄考搞][完好]|提?交[完掉上]?|搞定|结束)[了啦]|搞定|完成$",
    r"\b(?:finished|(?<!be )(?:submitted|completed|(?:handed|turned)(?: \w+){0,3}? in|paid))\b"
    r"|(?<!be )(?<!get )(?<!get it )\bdone\b",
    _ASKING
    + r"(?:(?:mark|tick(?: off)?|check off|cross(?: off| out)?|i did)\b|(?:complete|finish)\b(?!.*"
    + DATE
    + "))",
)
CHANGE = any_of(
    f"(?:変更|延長|延期|修正|訂正|前倒し){_PLEASE}|繰り?[上下]げ(?:{_TE}|{_PLEASE})|(?:変え|かえ|早め|遅らせ){_TE}|(?:ずら|延ば|伸ば|のば|移|直)し{_TE}|(?:延|伸|の)び(?:た|ました)",
    f"(?:変わ|早ま)(?:った|りました)|(?:(?<={DATE})|(?<={DATE}まで))(?:に(?:して|なった|なりました)|だった|でした){_END}",
    "改(?:到|成|为|在|期到?)|改了|修改(?=.{0,200}[为到成])|延(?:期|长|后|迟)?(?:到|至|了)|延期|推迟到?|推到|提前到|挪到|换到|变成|(?:延长|提前)(?=.{1,3}[天周])(?!.{0,200}提醒)",
    _ASKING + r"(?:change|move|postpone|extend|reschedule|push|delay|shift|update|make (?:it|that)|bring)\b",
    r"\b(?:(?:is|was|got|has been|has) )?(?:changed|moved|postponed|extended|rescheduled|pushed|delayed)\b"
    r"|\bis (?:now|actually)\b|\binstead\b|\b(?:now|actually) due\b|\bnow\W*$(?<=[\ue000-\uf8ff] now)",
)
CORRECTS = any_of(r"やっぱり?|^\W*(?:actually|no,|sorry,)")
RENAME = [
    any_of(
        r"^(?=.*$)(?P<old>.*?)の?(?:名前|タイトル|名称|件名)[をは](?P<new>.+?)(?:に(?:変更|変え|して|する|直し).*)?$"
    ),
    any_of(r"^(?=.*$)(?P<old>.*?)(?:的?(?:名字|名称|标题)改[为成]|改名[为成叫]?|重命名为)(?P<new>.+)$"),
    any_of(_ASKING + r"(?:rename|change the (?:name|title)(?: of)?) (?=.*$)(?P<old>.*?) ?\b(?:to|as) (?P<new>.+)$"),
]
LENGTH = any_of(
    r"(?:(?<!\d)\d+|[一二两三四五六七八九十]{1,8})(?:日|天|週間|个?(?:周|星期|小时|月)|[かヶ]月|時間)"
    r"(?!に|まで)(?=.{0,3}(?:延|伸|の[ばび]|早|遅|ずら|前倒|繰り?[上下]))",
    r"(?:(?<=[长迟前期后])|(?<=[长迟前期后]了))(?:\d+|[一二两三四五六七八九十]+)个?(?:天|周|星期|小时|月)",
    rf"\b(?:\d+|an?|{ENGLISH_NUMBER}) (?:day|week|month|hour)s?\b",
)
EARLIER = any_of(r"早|前倒|繰り?上|提前|\b(?:earlier|forward|sooner)\b")
BROUGHT_FORWARD = any_of(
    "早[めま](?![にの])|前倒|繰り?上|提[前早](?!.{0,8}提醒)",
    r"\b(?:(?<!ed )(?<!said )earlier|sooner|br(?:ing|ought)\b.{0,40} forward)\b",
)
LIST = any_of(
    "一覧|見せて|みせて|見たい|表示|確認(?:したい|して|させて)|教えて|おしえて|読んで|読み上げ|どうなって|何(?:が|か|だ|です|を|時|日|曜)|なに|なん(?:だ|です)|いつ|どれ|どんな",
    r"(?:ある|あります|残って(?:る|い(?:る|ます)))(?:[?？]|か|の[?？]|っけ)|っけ|は[?？]",
    "哪些|什么时候|什么|啥|查看|查一下|查询|看看|看一下|读一下|显示|列出|列一下|有没有|几[个号点]|多少|哪天|吗",
    _ASKING + r"(?:what's|whats|what|when's|when|which|show|list|view|see"
    r"|display|read(?= (?:me|my|out))|tell me|check(?! off)|any"
    r"|anything|how many|is there|are there|do i|did i|have i|is|are)\b",
)
FEELING = any_of(
    r"たくない|怖い|こわい|嫌|いやだ|多い|多すぎ|多くて|難し|むずかし|不安|心配|緊張|楽しみ|疲れ|つらい|めんど|不想|好[烦累难多怕]|紧张|担心",
    r"\b(?:hate|scared|nervous|worried|stress\w*|tired|excited|boring)\b",
)
ADVICE = any_of(r"[きりしみ]方|方法|コツ|怎么[写做]|如何|\bhow (?:to|do|should|can)\b|\btips?\b")
EXPORTED = any_of(r"BEGIN:VCALENDAR|受付終了日時|\d{4}-\d\d-\d\d \d\d:\d\d\s++\d{4}-\d\d-\d\d \d\d:\d\d")
EXPORT = any_of(
    f"(?:エクスポート|ダウンロード){_PLEASE}|書き出し{_TE}|导出|下载",
    r"\b(?:export|download)\b|\b(?:to|as|into) (?:my |an? )?(?:phone|calendar|\.?ics|file)\b",
)
LOOK = any_of(_ASKING + r"(?:show|list|view|see|display|check|tell)\b")
OVERDUE = any_of(r"期限切れ|過ぎ|遅れ|过期|逾期|\b(?:overdue|late|missed|past due)\b")
FINISHED = any_of(
    r"(?:終わった|完了した|完了済みの?|提出済みの?|済んだ)(?:課題|もの|やつ|の)|已?(?:完成|做完)的"
    r"|\b(?:completed|finished|done) \w+s\b(?<=[^s]s)(?<!ics)$|have i (?:done|finished)"
)
WHICH_OR_WHETHER = any_of(r"哪些|没有?\W*$")
POLITE_QUESTION = any_of(r"(?:くれ|もらえ|いい|できる|できます)|帮我|可以|能不?能?|\b(?:can|could|would|will) you\b")
GIVES_UP = any_of(
    r"^\W*(?:わからない|未定|不知道|stop|skip|i don'?t know)(?>(?:です|了|吧|(?<= )thanks?(?: you)?|\W)*)$"
)


def ends_with_a_task(words: str) -> bool:
    """数学の宿題 names a task; 宿題が多すぎる only speaks of one."""
    return any(not words[noun.end() :].strip(" #0123456789提出") for noun in TASK_NOUN.finditer(words))


def names_the_list(text: str) -> bool:
    return bool(
        DEADLINE.search(text)
        or LIST_NAME.search(text)
        or OVERDUE.search(text)
        or (GENERAL.search(text) and LIST.search(text) and not ADVICE.search(text))
    )
