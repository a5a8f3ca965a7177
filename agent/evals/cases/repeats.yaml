# Deadlines that repeat, working days and what to do first. 11 January 2027 is a Monday and a holiday.
# The messages and expectations are model-written. A turn with no `writes` must write nothing.
now: 2027-01-07 10:00
conversations:
- name: a-weekly-quiz
  turns:
  - say: Kanji quiz due every Monday at 9am until the end of February
    intent: kadai.reminder
    says: [every Monday, 18 Jan]
    writes:
      deadlines: {added: {title: {has: quiz}, date: 2027-01-11, time: "09:00", repeat: {has: "2027-02-28"}}}
  - say: skip the kanji quiz on Jan 11
    says: 18 Jan
    writes:
      deadlines: {added: {date: 2027-01-11, status: dismissed}}
  - say: what's due on February 8?
    thread: other
    says: quiz
  - say: move the kanji quiz to Tuesday
    asks: true
  - press: 1
    writes:
      deadlines: {added: {date: 2027-01-19, status: open}}
  - say: delete the kanji quiz
    asks: true
  - press: 3
- name: a-weekly-report
  preferences: {translation: zh}
  turns:
  - say: 每周三下午五点前交实验周报，共4次
    intent: kadai.reminder
    says: 2月3日
    writes:
      deadlines: {added: {date: 2027-01-13, time: "17:00"}}
  - say: 实验周报交了
    says: 1月20日
    writes:
      deadlines: {added: {date: 2027-01-13, status: done}}
  - say: 实验周报以后都改到周五
    says: 每周五
    writes:
      deadlines: {changed: {date: 2027-01-22}}
  - say: 老师说27号那周出差，所以那一周的周报就免了
    needs_model: true
    may_write: [deadlines]
    intent: kadai.reminder
- name: working-days-and-what-first
  setup:
  - add_deadline: {title: 奨学金の書類, date: 2027-01-05}
  - add_deadline: {title: 統計レポート, date: 2027-01-12}
  turns:
  - say: 今週は何から手をつけたらいい？
    intent: kadai.reminder
    says: [奨学金の書類, 統計レポート, 2日超過]
  - say: 内定承諾書の締め切りは3営業日以内
    says: 成人の日
    writes:
      deadlines: {added: {date: 2027-01-13}}
  - say: 毎月末までに家賃
    says: 2月28日
    writes:
      deadlines: {added: {date: 2027-01-31}}
