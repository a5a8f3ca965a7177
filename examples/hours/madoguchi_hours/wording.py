"""What the skill says."""

from madoguchi import Phrase

SHIFT = Phrase("{day}のバイト{hours:g}時間", "{hours:g} h of work on {day}", "{day} 打工 {hours:g} 小时")
CONFIRM = Phrase("{shift}を記録しますか。", "Shall I record {shift}?", "要记录 {shift}吗？")
RECORDED = Phrase("{shift}を記録しました。", "Recorded {shift}.", "已记录 {shift}。")
REMOVED = Phrase("{shift}を取り消しました。", "Removed {shift}.", "已撤销 {shift}。")
DAY_FULL = Phrase(
    "1日に24時間を超えるので、記録していません。",
    "That would be over 24 hours on one day, so it was not recorded.",
    "这样一天会超过 24 小时，因此没有记录。",
)
UNCHANGED = Phrase(
    "記録は変えていません。今日か昨日の分を「今日バイト5時間」のように言うと記録します。",
    "Nothing was changed. To record today's or yesterday's shift, say “I worked 5 hours today”.",
    "记录没有改动。要记录今天或昨天的打工，请说“今天打工5小时”。",
)
WITHIN = Phrase(
    "直近7日間は{total:g}時間で、{limit}時間まであと{gap:g}時間です。",
    "The last seven days come to {total:g} h, which leaves {gap:g} of {limit}.",
    "最近 7 天共 {total:g} 小时，距 {limit} 小时还剩 {gap:g} 小时。",
)
OVER = Phrase(
    "直近7日間は{total:g}時間で、{limit}時間を{gap:g}時間超えています。",
    "The last seven days come to {total:g} h, which is {gap:g} over the limit of {limit}.",
    "最近 7 天共 {total:g} 小时，比 {limit} 小时多了 {gap:g} 小时。",
)
SCOPE = Phrase(
    "ここで記録した分だけの合計です。学校の長期休業中は上限が異なります。",
    "Only shifts recorded here are counted. The limit differs during your school's long vacations.",
    "只统计在这里记录的打工。学校长假期间上限不同。",
)
