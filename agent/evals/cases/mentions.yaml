# A date or a company in a message that asks for something else.
# The messages and expectations are model-written. A turn with no `writes` must write nothing.
now: 2027-01-11 10:00  # a Monday
conversations:
- name: dates-en
  needs_model: true
  turns:
  - say: "What does this mean? 申請書は今週の金曜日までに窓口へ出してください"
    not_intent: kadai.reminder
    language: en
    data: {text: {has: Friday}}
  - say: Write a short message telling my boss I can't do my shift next Tuesday
    not_intent: kadai.reminder
  - say: my roommate's thesis is due Feb 5 and she's freaking out lol
    thread: other
  - say: When is the JLPT application deadline usually, is it by April 10?
    thread: other

- name: dates-ja
  needs_model: true
  turns:
  - say: 「明後日までに宿題を出します」って文法的に合ってる？
    intent: talk
    language: ja
  - say: 「月末までに家賃を払ってください」を中国語にして
    not_intent: kadai.reminder
    says_any: [房租, 租金]
  - say: 先週の金曜までのレポート、ぎりぎりで大変でした
    thread: other
  - say: 明日は雨らしいから家でゲームしようかな
    thread: other
    intent: talk

- name: dates-zh
  needs_model: true
  turns:
  - say: “请在下周三之前提交材料”用日语怎么说
    not_intent: kadai.reminder
    says: 水曜
  - say: 帮我给房东写条消息，问能不能1月30号再交房租
    not_intent: kadai.reminder
    says: 家賃
  - say: 如果论文3月1号截止的话，现在开始写来得及吗
    thread: other
    may_write: memory_facts
    language: zh

- name: companies-in-passing
  needs_model: true
  turns:
  - say: 任天堂は人気の高いな会社だと思います
    intent: talk
    data: {corrections: {min_count: 1}}
  - say: Panasonic rejected me this morning and I feel awful
    thread: second
    may_write: memory_facts
    parts: [job.application, talk]
    writes:
      applications: {added: {stage: rejected}}
    never_says: "6752"
  - say: 我的索尼耳机坏了，去店里修的时候日语该怎么说
    thread: third
    may_write: memory_facts
    intent: talk
    says: 修理
