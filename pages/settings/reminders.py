"""Reminders on the phone: the user's address and, for admins, the services that are allowed."""

import datetime as dt

import streamlit as st

from agent.reminders.addresses import SERVICES
from agent.reminders.sending import PROBLEMS
from agent.reminders.service import Status
from agent.reminders.store import Policy

from ..widgets import safe
from ..widgets.session import assistant, is_admin, preferences, tr, user_id


def render() -> None:
    st.subheader(tr("スマホへの通知", "Reminders on your phone", "手机提醒"), anchor=False)
    safe.caption(
        tr(
            "アプリが動いていれば、タブを閉じていても締め切りの前日・3時間前・期限切れのときに届きます。",
            "While the app runs, even with no tab open: the day before a deadline, 3 hours before, and once overdue.",
            "只要应用在运行，即使关闭标签页，也会在截止前一天、前3小时和逾期时提醒。",
        )
    )
    reminders = assistant().reminders
    # Its place is kept, as an admin's change below decides what is drawn here.
    own = st.container()
    if reminders.restricted and is_admin():
        _policy()
    with own:
        status = reminders.status(user_id())
        with st.container():
            if status:
                _saved(status)
            elif not assistant().settings.web:
                safe.alert(PROBLEMS["web_off"], "warn")
        _form(saved=bool(status))


def _saved(status: Status) -> None:
    reminders, sent = assistant().reminders, False
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(safe.chip(f"{status.service} ••••••••", "accent"))
        tests = st.button(tr("テスト送信", "Send a test", "发送测试"), icon=":material/send:")
        if st.button(tr("削除", "Remove", "删除"), type="tertiary", key="reminders-remove"):
            reminders.remove(user_id())
            st.rerun()
    if tests:
        with safe.errors_shown(), st.spinner(tr("送信中…", "Sending…", "发送中…")):
            sent = not reminders.test(user_id())
        status = reminders.status(user_id()) or status
    if status.problem:
        safe.alert(status.problem)
    elif sent:
        safe.alert(
            tr("送信しました。スマホを確かめてください。", "Sent. Check your phone.", "已发送，请查看手机。"), "good"
        )
    if status.retrying or status.given_up:
        again, lost = status.retrying, status.given_up
        safe.alert(
            tr(
                f"送れていない通知：再送待ち{again}件、送信を断念{lost}件。アドレスを保存し直すと、もう一度送ります。",
                f"Reminders not sent: {again} to be tried again, {lost} given up. Saving an address tries them afresh.",
                f"未送达的提醒：{again}条等待重试，{lost}条已放弃。重新保存地址后会再次发送。",
            ),
            "warn",
        )
    if status.tried_at:
        when = dt.datetime.fromtimestamp(status.tried_at, preferences().zone(assistant().settings.timezone))
        safe.caption(f"{tr('最後の送信', 'Last tried', '上次发送')}: {when:%Y-%m-%d %H:%M}")


def _form(saved: bool) -> None:
    reminders = assistant().reminders
    if not (allowed := reminders.policy().services):
        safe.caption(
            tr(
                "管理者がまだどのサービスも許可していません。",
                "An administrator has not allowed any service yet.",
                "管理员尚未允许任何服务。",
            )
        )
        return
    with st.form("reminders-address", clear_on_submit=True, border=False):
        label = tr("新しい通知先", "New address", "新的接收地址") if saved else tr("通知先", "Send to", "接收地址")
        address = st.text_input(label, type="password", placeholder=SERVICES[allowed[0]].example, autocomplete="off")
        if st.form_submit_button(tr("このアドレスを使う", "Use this address", "使用此地址")):
            with safe.errors_shown():
                reminders.save(user_id(), address)
                st.rerun()
    with st.expander(tr("アドレスの例", "Address examples", "地址示例")):
        if "ntfy" in allowed:
            safe.caption(
                tr(
                    "手軽なのは ntfy です。"
                    "アプリを入れ、推測されにくい長いトピック名を購読して、その名前を TOPIC に入れます。",
                    "ntfy is the quickest: install its app, subscribe to a long topic that nobody could guess, and put "
                    "it in place of TOPIC.",
                    "最简单的是 ntfy：安装应用，订阅一个难以猜到的长主题名，并用它替换 TOPIC。",
                )
            )
        rows = ([safe.text(_name(key)), safe.text(SERVICES[key].example)] for key in allowed)
        st.html(safe.table([tr("サービス", "Service", "服务"), tr("アドレス", "Address", "地址")], rows))


def _policy() -> None:
    reminders = assistant().reminders
    policy = reminders.policy()
    with st.form("reminders-policy"):
        services = st.multiselect(
            tr("全員に許可するサービス", "Services allowed for everyone", "允许所有人使用的服务"),
            list(SERVICES),
            policy.services,
            format_func=_name,
            placeholder=tr("なし", "None", "无"),
        )
        private = st.checkbox(
            tr("プライベートネットワークへの送信を許可", "Allow private network addresses", "允许发送到内部网络地址"),
            policy.private,
            help=tr(
                "どのユーザーも、このサーバーから内部のサービスへリクエストを送れるようになります。",
                "Any user could then make this server send requests to services inside your network.",
                "任何用户都将能让本服务器向内部网络的服务发送请求。",
            ),
        )
        if st.form_submit_button(tr("これらを許可", "Allow these services", "允许这些服务")):
            reminders.save_policy(Policy(services, private))


def _name(service: str) -> str:
    return tr("メール", "Email", "邮件") if service == "email" else SERVICES[service].name
