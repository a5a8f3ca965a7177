"""Runs `sender`, and says what came of it."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping

from .. import children
from ..phrase import Phrase
from ..settings import ROOT
from ..text.secrets import secrets_in

TIME_LIMIT = 60
PROBLEMS = {
    "invalid": Phrase(
        "アドレスの一部が足りないか、間違っています。「アドレスの例」と比べてください。",
        "A part of the address is missing or wrong. Compare it with the examples.",
        "地址不完整或有误，请对照地址示例。",
    ),
    "refused": Phrase(
        "サービスが受け付けませんでした。アドレスのトークンや宛先を確かめてください。",
        "The service did not accept the message. Check the token and the recipient in the address.",
        "服务未接受这条消息。请检查地址中的令牌和收件人。",
    ),
    "unreachable": Phrase(
        "サービスに接続またはログインできませんでした。ホスト名、パスワード、ネットワークを確かめてください。",
        "The service could not be reached or signed in to. Check the host, the password and the network.",
        "无法连接或登录该服务。请检查主机名、密码和网络。",
    ),
    "slow": Phrase("サービスが時間内に応答しませんでした。", "The service did not answer in time.", "服务未及时响应。"),
    "private": Phrase(
        "プライベートネットワークのアドレスには送れません。公開サーバーを使うか、管理者に相談してください。",
        "The address leads to a private network. Use a public server, or ask an administrator.",
        "该地址指向内部网络。请使用公网服务器，或联系管理员。",
    ),
    "broken": Phrase(
        "送信プログラムが動きませんでした。apprise がインストールされているか確かめてください。",
        "The program that sends did not run. Check that apprise is installed.",
        "发送程序未能运行。请确认已安装 apprise。",
    ),
    "not_allowed": Phrase(
        "このサービスは管理者が許可していません。ほかのサービスを使うか、管理者に相談してください。",
        "An administrator has not allowed this service. Use another, or ask them.",
        "管理员未允许使用该服务。请换用其他服务，或联系管理员。",
    ),
    "web_off": Phrase(
        "MADOGUCHI_WEB が off のため、通知は送られません。",
        "MADOGUCHI_WEB is off, so nothing is sent.",
        "MADOGUCHI_WEB 已关闭，不会发送任何提醒。",
    ),
}


def send(
    env: Mapping[str, str], address: str, title: str = "", body: str = "", public_only: bool = False
) -> str | None:
    """A key of PROBLEMS, or None if it went well. With no `body`, the address is checked and nothing is sent."""
    secrets = set(secrets_in(env)) - {""}
    passed = {name: value for name, value in env.items() if value.strip() not in secrets} | {"NETRC": os.devnull}
    if public_only:  # a proxy would make the connection for us, unchecked
        passed = {name: value for name, value in passed.items() if not name.lower().endswith("_proxy")}
        passed["no_proxy"] = "*"
    try:
        ended = children.run(
            [sys.executable, "-m", "agent.reminders.sender"],
            input=json.dumps({"address": address, "title": title, "body": body, "public_only": public_only}),
            text=True,
            errors="replace",
            timeout=TIME_LIMIT,
            cwd=ROOT,
            env=passed,
        )
    except subprocess.TimeoutExpired:
        return "slow"
    except OSError:
        return "broken"
    outcome = ended.stdout.strip()
    return None if outcome == "ok" else outcome if outcome in PROBLEMS else "broken"
