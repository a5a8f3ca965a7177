# Chatting, questions, role-play and the quiz.
# The messages and expectations are model-written. A turn with no `writes` must write nothing.
now: 2027-01-11 10:00  # a Monday
conversations:
- name: chat-then-why
  turns:
  - say: 週末に京都へ行きました。お寺はきれかったです。でも電車が高いでした。
    may_write: memory_facts
    intent: talk
    language: ja
    data: {corrections: {has: 高かった}, text: {max_count: 160}}
    calls: {max: 1}
  - say: Why was the bit about the train wrong?
    needs_model: true
    intent: talk
    language: en
    data: {text: {has: 高かった}}
  - say: 机の上に木の犬があります。お土産です。
    needs_model: true
    may_write: memory_facts
    data: {corrections: {lacks: 犬がいます}}

- name: grammar-zh
  needs_model: true
  turns:
  - say: ように和ために到底怎么区分啊，老是用错
    may_write: memory_facts
    intent: talk
    language: zh
    data: {text: {has: [ように, ために], min_count: 150}}
    calls: 1
  - say: 前一个再多给俩例句
    data: {text: {has: ように}, language: zh}
  - say: 能用英语再讲一遍吗，我要转给同学
    language: en

- name: grammar-en
  needs_model: true
  turns:
  - say: whats the difference between もらう and くれる, i keep mixing them up
    may_write: memory_facts
    intent: talk
    language: en
    data: {text: {has: [もらう, くれる], min_count: 300}}
    calls: 1
  - say: and the polite versions?
    language: en
    data: {text: {has: [いただ, くださ]}}

- name: advice-ja
  needs_model: true
  turns:
  - say: 「了解しました」って先生に使ったら失礼？理由も知りたい
    intent: talk
    language: ja
    data: {text: {has_any: [承知, かしこまり], min_count: 80}}
  - say: ありがとう！助かった
    intent: talk
    data: {text: {max_count: 160}}
    calls: 1

- name: sad-with-a-question
  needs_model: true
  turns:
  - say: 今天被店长骂了，好难过。明天见到他该怎么用日语道歉？
    may_write: memory_facts
    intent: talk
    language: zh
    data: {text: {has_any: [申し訳, すみません]}}

- name: sad-alone
  turns:
  - say: 友達がみんな帰国して、さびしいです
    may_write: memory_facts
    intent: talk
    state: {context.awaiting: music.recommend}
  - say: うん、お願い
    intent: music.recommend

- name: clinic
  model_only: true  # With no model no scene begins, so these lines would be the user's own.
  turns:
  - say: Pretend you're the receptionist at a clinic and I'm a patient. In Japanese please
    intent: talk
    language: ja
  - say: 田中と申します。卵アレルギーがあります。昨日から熱があります。
    intent: talk
    language: ja
  - say: 保険証は金曜日までに持ってきます
    intent: talk
  - say: ok stop the role-play. What does 問診票 mean?
    language: en
    data: {text: {has_any: [questionnaire, form]}}

- name: landlord
  needs_model: true
  turns:
  - say: 你来演房东，我练一下用日语说退租
    intent: talk
  - say: 3月31日までに部屋を出たいです。4月から福岡に住みます。
    intent: talk
    language: ja
  - say: 好了不演了。敷金一般能退回来吗
    language: zh

- name: quiz
  turns:
  - say: 昨日のテストは難しいでした
    data: {corrections: {has: 難しかった}}
  - say: 用我笔记本里的错题考考我
    thread: quiz
    needs_model: true
    intent: talk
    data: {text: {has: 難し}}
  - say: 難しかったです
    thread: quiz
    needs_model: true
    intent: talk
    data: {corrections: {count: 0}}
