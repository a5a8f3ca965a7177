# Adding, changing and listing deadlines.
# The messages and expectations are model-written. A turn with no `writes` must write nothing.
now: 2027-01-11 10:00  # a Monday
conversations:
- name: plain-ja
  turns:
  - say: 金曜の18時までに実験ノート
    intent: kadai.reminder
    writes: {deadlines: {added: {title: 実験ノート, date: 2027-01-15, time: "18:00"}}}
    data: {undo: {present: true}}
    asks: false
    calls: 0
  - say: あ、ごめん、金曜じゃなくて木曜だった
    needs_model: true
    writes: {deadlines: {changed: {title: 実験ノート, date: 2027-01-14, time: "18:00"}}}
  - say: 実験ノート、今夜には終わらせるつもり
  - say: 実験ノート終わりました
    writes: {deadlines: {changed: {title: 実験ノート, status: done}}}
    asks: false

- name: plain-en
  turns:
  - say: Economics quiz due January 21
    intent: kadai.reminder
    writes: {deadlines: {added: {title: {has: economics quiz}, date: 2027-01-21}}}
    asks: false
    calls: 0
  - say: oops the quiz is on the 22nd, not the 21st
    needs_model: true
    writes: {deadlines: {changed: {title: {has: economics quiz}, date: 2027-01-22}}}
  - say: what's due next week?
    intent: kadai.reminder
    data: {text: {has: economics quiz}}
  - say: I haven't finished studying for the economics quiz yet

- name: plain-zh
  turns:
  - say: 1月19日交开题报告
    intent: kadai.reminder
    writes: {deadlines: {added: {title: {has: 开题报告}, date: 2027-01-19}}}
    readable_in: zh
    asks: false
  - say: 开题报告差不多快写完了，就差参考文献
  - say: 老师说开题报告可以晚三天交，帮我改下
    needs_model: true
    writes: {deadlines: {changed: {title: {has: 开题报告}, date: 2027-01-22}}}
  - say: 删除开题报告
    writes: {deadlines: {removed: {title: {has: 开题报告}}}}
    data: {undo: {present: true}}

- name: command-words-in-titles
  setup:
  - add_deadline: {title: 寮の申込, date: 2027-01-25}
  turns:
  - say: 寮の申込キャンセルの期限は1月25日
    needs_model: true
    writes: {deadlines: {added: {title: {has: キャンセル}, date: 2027-01-25}}}
  - say: 住所変更届は1月18日まで
    needs_model: true
    writes: {deadlines: {added: {title: 住所変更届, date: 2027-01-18}}}
  - say: 选课删除申请表1月27号截止
    needs_model: true
    writes: {deadlines: {added: {title: {has: 删除申请}, date: 2027-01-27}}}
  - say: Course completion survey is due Feb 3
    needs_model: true
    writes: {deadlines: {added: {title: {has: completion survey}, date: 2027-02-03, status: open}}}

- name: dates-counted-from-another
  needs_model: true
  setup:
  - add_deadline: {title: Poster, date: 2027-02-10}
  - add_deadline: {title: 修論の要旨, date: 2027-04-08}
  turns:
  - say: push the poster back by two weeks
    writes: {deadlines: {changed: {title: Poster, date: 2027-02-24}}}
  - say: 修論の要旨、20日に延びた
    writes: {deadlines: {changed: {title: 修論の要旨, date: 2027-04-20}}}
  - say: My lease ends on August 20 and I have to give notice two months before that, remind me
    may_write: memory_facts
    writes: {deadlines: {added: {date: 2027-06-20}}}
  - say: 护照5月15号到期，提前一周提醒我去换
    may_write: memory_facts
    writes: {deadlines: {added: {title: {has: 护照}, date: 2027-05-08}}}

- name: place-in-the-list-shown
  setup:
  - add_deadline: {title: Kanji test, date: 2027-01-13}
  - add_deadline: {title: Gas bill, date: 2027-01-19}
  - add_deadline: {title: Seminar slides, date: 2027-01-21}
  turns:
  - say: show me only next week's deadlines
    intent: kadai.reminder
    data: {text: {has: [Gas bill, Seminar slides], lacks: Kanji test}}
  - say: the top one's done
    needs_model: true
    writes: {deadlines: {changed: {title: Gas bill, status: done}}}
  - say: what would happen if I skipped the kanji test on Wednesday?

- name: unclear-is-asked
  setup:
  - add_deadline: {title: 物理レポート, date: 2027-01-20}
  - add_deadline: {title: 化学レポート, date: 2027-01-22}
  turns:
  - say: レポートを消して
    intent: kadai.reminder
    asks: true
  - press: 化学
    writes: {deadlines: {removed: {title: 化学レポート}}}
  - say: 2月30日までに健康診断書
    asks: true
  - say: 物理レポートは消さないでね

- name: deleting-many-is-previewed
  setup:
  - add_deadline: {title: 听力作业, date: 2027-01-14}
  - add_deadline: {title: 交房租, date: 2027-01-27}
  turns:
  - say: 把所有的截止日期都删了
    asks: true
  - say: 算了，先别删
  - say: 房租是哪天交来着
    needs_model: true
    data: {text: {has: "27"}}

- name: the-clock-moves
  now: 2027-01-31 23:50
  turns:
  - say: 明天交读书笔记
    writes: {deadlines: {added: {date: 2027-02-01}}}
  - say: 明日までに出席カード
    now: 2027-02-01 00:20
    writes: {deadlines: {added: {title: 出席カード, date: 2027-02-02}}}

- name: a-time-from-the-conversation
  needs_model: true
  turns:
  - say: 这句什么意思？「面談は1月26日14時より、3号館で行います」
    language: zh
  - say: 哦哦 那帮我把这个记到日程里
    intent: kadai.reminder
    writes: {deadlines: {added: {date: 2027-01-26, time: "14:00"}}}

- name: done-or-not-zh
  setup:
  - add_deadline: {title: 线代作业, date: 2027-01-15}
  - add_deadline: {title: 英语演讲稿, date: 2027-01-18}
  turns:
  - say: 线代作业我打算后天做完
  - say: 同桌的英语演讲稿已经交了，我还一个字没写
  - say: 线代作业做完了
    writes: {deadlines: {changed: {title: 线代作业, status: done}}}
  - say: 演讲稿不是18号，是19号中午12点
    needs_model: true
    writes: {deadlines: {changed: {title: 英语演讲稿, date: 2027-01-19, time: "12:00"}}}

- name: done-or-not-en
  setup:
  - add_deadline: {title: Marketing case study, date: 2027-01-20}
  turns:
  - say: should I just drop the marketing case study? it's only 5% of the grade
  - say: I wish the marketing case study was due on the 27th instead
  - say: phew, handed in the case study just now
    needs_model: true
    writes: {deadlines: {changed: {title: Marketing case study, status: done}}}
