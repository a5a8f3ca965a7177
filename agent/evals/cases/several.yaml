# More than one request in a message.
# The messages and expectations are model-written. A turn with no `writes` must write nothing.
now: 2027-01-11 10:00  # a Monday
conversations:
- name: deadline-and-word
  needs_model: true
  turns:
  - say: remind me to pay the phone bill by Jan 26, also what does 口座振替 mean
    parts: [kadai.reminder, talk]
    writes: {deadlines: {added: {title: {has: phone bill, lacks: 口座}, date: 2027-01-26}}}
    data: {text: {has_any: [debit, transfer, withdraw]}}
  - say: undo that
    intent: kadai.reminder
    writes: {deadlines: {removed: {date: 2027-01-26}}}

- name: three-things
  needs_model: true
  turns:
  - say: 1月20号前要交实习申请，记一下。再推荐一首提神的歌，还有「恐縮です」是什么意思
    parts: [kadai.reminder, music.recommend, talk]
    writes: {deadlines: {added: {title: {has: 实习申请, lacks: 歌}, date: 2027-01-20}}}
    data: {parts.1.data.song: {present: true}}

- name: company-and-deadline
  needs_model: true
  turns:
  - say: 村田製作所ってどんな会社？あと、ESの締切が2月4日だから登録しといて
    may_write: memory_facts
    parts: [company.rating, kadai.reminder]
    writes: {deadlines: {added: {title: {has: ES}, date: 2027-02-04}}}
  - say: 2月4日は何の締切だっけ？それと、集中できる曲を2曲
    parts: [kadai.reminder, music.recommend]
    data: {text: {has: ES}, parts.1.data.songs: {count: 2}}
