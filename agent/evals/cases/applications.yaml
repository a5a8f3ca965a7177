# Job applications and their linked deadlines.
# The messages and expectations are model-written. A turn with no `writes` must write nothing.
now: 2027-01-11 10:00
conversations:
- name: from-an-interview-to-an-offer
  setup:
  - application_change: {edits: [{company: デンソー, stage: second_interview, date: 2027-01-08}]}
  turns:
  - say: デンソーの二次、通過しました！最終面接は2月3日の10時です
    intent: job.application
    writes:
      applications: {changed: {stage: final_interview}}
      deadlines:
        changed: {status: done}
        added: {title: {has: 最終面接}, date: 2027-02-03, time: "10:00"}
  - say: 电装的终面改到5号了
    intent: job.application
    writes:
      deadlines: {changed: {date: 2027-02-05, time: "10:00"}}
  - say: what stage am I at with Denso?
    thread: later
    intent: job.application
    data: {applications.0.next: "2027-02-05 10:00"}
  - say: I got an offer from Denso!
    intent: job.application
    says: おめでとう
    writes:
      applications: {changed: {stage: offer}}
      deadlines: {changed: {status: done}}
  - say: undo
    writes:
      applications: {changed: {stage: final_interview}}
      deadlines: {changed: {status: open}}
- name: several-companies
  turns:
  - say: 更新一下求职进度：佳能ES交了，理光一面过了，东芝笔试没过
    intent: job.application
    writes:
      applications:
        added:
        - {stage: entry_sheet, status: done}
        - {stage: first_interview, status: passed}
        - {stage: rejected}
  - say: 今の選考状況を見せて
    thread: later
    intent: job.application
    says: [佳能, 理光, 东芝]
  - say: リコーにメモ：面接官は人事の山本さん
    intent: job.application
    writes:
      applications: {changed: {notes: {has: 山本}}}
  - say: キヤノンから内定もらえたら最高なんだけどな
  - say: My roommate got rejected by Canon
- name: a-rejection-with-feeling
  setup:
  - application_change:
      edits: [{company: オムロン, stage: first_interview, date: 2027-01-20}, {company: クボタ, stage: test}]
  turns:
  - say: Omron rejected me. I really wanted that one and I feel useless. What should I do now?
    needs_model: true
    parts: [job.application, talk]
    says: クボタ
    writes:
      applications: {changed: {stage: rejected}}
      deadlines: {removed: {date: 2027-01-20}}
- name: in-other-words
  model_only: true
  setup:
  - add_deadline: {title: ニコン 一次面接, date: 2027-01-19}
  - application_change: {edits: [{company: ニコン, stage: test}, {company: 京セラ, stage: test}]}
  turns:
  - say: Nikon liked my test results, so I'm on to round one. They can only see me on January 21 at 3pm though
    intent: job.application
    writes:
      applications: {changed: {stage: first_interview}}
      deadlines: {changed: {title: ニコン 一次面接, date: 2027-01-21, time: "15:00"}}
  - say: 京セラは考えた結果、選考を受けるのをやめることにしました
    intent: job.application
    writes:
      applications: {changed: {stage: withdrawn}}
- name: two-postings
  setup:
  - application_change:
      edits: [{company: ホンダ, role: 技術職, stage: test}, {company: ホンダ, role: 事務職, stage: test}]
  turns:
  - say: ホンダのWebテストに通った
    intent: job.application
    asks: true
  - press: 技術職
    writes:
      applications: {changed: {role: 技術職, status: passed}}
