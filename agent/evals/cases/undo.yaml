# Taking a write back, and previews of pasted text.
# The messages and expectations are model-written. A turn with no `writes` must write nothing.
now: 2027-01-11 10:00  # a Monday
conversations:
- name: at-once
  turns:
  - say: Library books due January 28
    writes: {deadlines: {added: {date: 2027-01-28}}}
    data: {undo: {present: true}}
  - say: undo
    intent: kadai.reminder
    writes: {deadlines: {removed: {date: 2027-01-28}}}
    calls: 0
  - say: How do you say "undo" in Japanese?
    needs_model: true
    intent: talk

- name: later-from-another-thread
  turns:
  - say: 1月29日までに奨学金の継続願
    writes: {deadlines: {added: {date: 2027-01-29}}}
  - say: 奨学金の継続願を削除
    writes: {deadlines: {removed: {date: 2027-01-29}}}
  - say: 今日は寒いですね
  - say: 元に戻して
    thread: next-day
    now: 2027-01-12 09:00
    intent: kadai.reminder
    writes: {deadlines: {added: {title: 奨学金の継続願, date: 2027-01-29}}}

- name: a-move
  setup:
  - add_deadline: {title: 小论文, date: 2027-01-18}
  turns:
  - say: 把小论文改到1月25日
    writes: {deadlines: {changed: {date: 2027-01-25}}}
  - say: 撤销
    thread: other
    intent: kadai.reminder
    writes: {deadlines: {changed: {date: 2027-01-18}}}
    readable_in: zh

- name: a-figure
  turns:
  - say: 京セラの残業は月22時間
    writes: {company_records: {added: {name: {has: 京セラ}, overtime: 22}}}
    data: {undo: {present: true}}
  - say: 今のは取り消して
    intent: company.rating
    writes: {company_records: {removed: {overtime: 22}}}

- name: nothing-to-undo
  turns:
  - say: 撤销刚才的操作
    intent: undo
    data: {undo: {present: false}}

- name: pasted-mail
  turns:
  - say: |
      この締切、登録しといて
      留学生課からのお知らせ（1月6日配信）
      ・授業料免除の申請：1月22日（金）17時まで
      ・在籍確認票の提出：2月1日（月）まで
      なお、1月16日は入試のため窓口を閉めます。
    intent: kadai.reminder
    data: {ticks: {min_count: 2}}
  - say: はい
    needs_model: true
    writes:
      deadlines:
        added:
        - {title: {has: 授業料免除}, date: 2027-01-22, time: "17:00"}
        - {title: {has: 在籍確認}, date: 2027-02-01}
  - say: 元に戻して
    needs_model: true
    intent: kadai.reminder
    writes: {deadlines: {removed: [{date: 2027-01-22}, {date: 2027-02-01}]}}

- name: pasted-syllabus
  turns:
  - say: |
      can you add these from my syllabus
      Reading response: due Jan 20
      Group presentation: due Feb 3
      Final paper: due Feb 12
    data: {ticks: {count: 3}}
  - say: "yes"
    writes: {deadlines: {added: [{date: 2027-01-20}, {date: 2027-02-03}, {title: {has: final paper}, date: 2027-02-12}]}}
    data: {undo: {present: true}}

- name: pasted-and-declined
  turns:
  - say: |
      群里发的，帮我记一下
      各位同学：实验报告1月20日前交，期末论文2月5日前交，课程问卷2月8日截止。
    data: {ticks: {count: 3}}
  - say: 不用了，这是别的班的
  - say: 好的
