"""Who may open the app, and as whom."""

import ipaddress

import streamlit as st

from agent.errors import ConfigError
from agent.settings import LOCAL_USER, Settings


def sign_in_is_on() -> bool:
    return st.secrets.load_if_toml_exists() and "auth" in st.secrets


def providers() -> list[str | None]:
    """The sections under [auth] in secrets.toml; None stands for the provider written in [auth] itself."""
    auth = st.secrets["auth"]
    named = [name for name, section in auth.items() if hasattr(section, "keys") and "client_id" in section]
    return [*([None] if "client_id" in auth or not named else []), *named]


def allowed_hosts() -> list[str]:
    return list(st.get_option("server.allowedHosts") or ())


def checked_settings() -> Settings:
    """Refuses to serve the network without sign-in: every visitor would be the owner."""
    settings = Settings.load()
    if sign_in_is_on():
        return Settings({**settings.env, "MADOGUCHI_MULTI_USER": "on"})
    address = st.get_option("server.address") or "0.0.0.0"
    if not _is_loopback(address) and not settings.flag("MADOGUCHI_ALLOW_PUBLIC", False):
        raise ConfigError(
            f"server.address is {address}, which is not loopback, and sign-in is off, so anyone who reaches it could "
            "read your data and run programs. Set up sign-in (docs/deploy.md), or set MADOGUCHI_ALLOW_PUBLIC=on."
        )
    return settings


def current_user() -> str | None:
    """Issuer and subject, which OpenID Connect keeps unique for good; an e-mail address can change hands."""
    if not sign_in_is_on():
        return LOCAL_USER
    if not st.user.get("is_logged_in") or not st.user.get("sub"):
        return None
    return f"{st.user.get('iss')}#{st.user['sub']}"


def is_admin(settings: Settings) -> bool:
    if not sign_in_is_on():
        return True
    admins = settings.admins
    email = str(st.user.get("email")).lower() if st.user.get("email_verified") is True else None
    return current_user() in admins or email in {name.lower() for name in admins}


def _is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address.strip("[]")).is_loopback
    except ValueError:
        return address == "localhost" or address.startswith("unix://")
