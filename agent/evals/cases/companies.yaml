# Companies, and the user's own figures. Every figure here is made up.
# The messages and expectations are model-written. A turn with no `writes` must write nothing.
now: 2027-01-11 10:00  # a Monday
conversations:
- name: hearsay
  turns:
  - say: Someone on Reddit said Canon's average salary is only 4 million yen. That can't be right?
  - say: 先輩の彼氏の会社、残業が月70時間もあるんだって
  - say: 听说佳能每个月加班60小时，真的假的
  - say: キヤノンの初任給って30万円ですか？
  - say: If Ricoh paid 9 million yen a year I'd apply tomorrow

- name: an-offer-en
  needs_model: true
  turns:
  - say: Got my offer letter from Ricoh! Starting salary is 265,000 yen a month and overtime is 15 hours. Save that
    may_write: memory_facts
    writes:
      company_records:
        added:
        - {name: {has: リコー}, slot: {has: starting_salary}, figures: {has: "265000"}}
        - {name: {has: リコー}, overtime: 15}
    data: {undo: {present: true}}
  - say: Sorry, make that 18 hours of overtime
    writes: {company_records: {added: {name: {has: リコー}, overtime: 18}}}
  - say: so how much overtime did I say it was?
    data: {text: {has: "18", max_count: 200}}

- name: a-briefing-zh
  needs_model: true
  turns:
  - say: 今天去了京セラ的说明会，HR说每月加班17小时，帮我记下来
    may_write: memory_facts
    writes: {company_records: {added: {name: {has: 京セラ}, overtime: 17}}}
  - say: 啊打错了，是27
    writes: {company_records: {added: {name: {has: 京セラ}, overtime: 27}}}
  - say: 我室友他们公司一个月才加班5小时，羡慕
    may_write: memory_facts

- name: follow-ups-ja
  setup: &two
  - note_company_figures:
      text: キヤノンは平均年収780万円、残業は月12時間。リコーは平均年収820万円、残業は月25時間
      companies: {キヤノン: キヤノン, リコー: リコー}
  turns:
  - say: キヤノンってどんな会社？
    intent: company.rating
    says: "7751"
    state: {companies_discussed: {has: キヤノン}}
  - say: 残業は多いほう？
    needs_model: true
    data: {text: {has: "12", lacks: "7751", max_count: 250}}
  - say: リコーと比べて
    intent: company.comparison
    data: {companies_to_compare: {count: 2, has: [キヤノン, リコー]}}
  - say: で、結局給料が高いのはどっち？
    needs_model: true
    data: {text: {has: リコー, max_count: 250}}

- name: follow-ups-en
  setup: *two
  turns:
  - say: Compare Canon and Ricoh
    intent: company.comparison
    data: {companies_to_compare: {count: 2}}
    readable_in: en
  - say: I care most about getting home early, so which one?
    needs_model: true
    may_write: memory_facts
    data: {text: {has_any: [Canon, キヤノン], max_count: 450}}
  - say: does either have a staff canteen?
    needs_model: true
    data: {text: {has_any: [canteen, cafeteria, 食堂, 社食]}}

- name: follow-ups-zh
  setup: *two
  turns:
  - say: 理光这家公司怎么样
    intent: company.rating
    data: {company_name: {has: リコー}}
  - say: 这个年薪数字是哪来的？
    needs_model: true
    readable_in: zh
    data: {text: {lacks: "7752", max_count: 300}}
  - say: 那佳能呢
    data: {company_name: {has: キヤノン}}
