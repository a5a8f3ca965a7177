"""Our own server, which needs no entry in the config file."""

import os
import sys
from dataclasses import replace

from ..settings import ROOT, Settings
from .names import prefix
from .server_config import ServerConfig

OWN = "madoguchi"
# -P keeps the working folder off the import path: it may hold another `mcp_server`.
COMMAND = (sys.executable, "-P", "-m", "mcp_server")

_PASSED = ("MADOGUCHI_", "SPOTIFY_", "TAVILY_", "EDINET_", "XDG_", "PYTHON", "PG")
_WITHHELD = ("MADOGUCHI_API_", "MADOGUCHI_MODEL", "MADOGUCHI_MCP_", "MADOGUCHI_CHECKPOINT_")
_SYSTEM = {
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS"),
    *("LANG", "LC_ALL", "TZ", "TMPDIR", "LD_LIBRARY_PATH"),
}


def full_name(name: str) -> str:
    """`server__tool`, also for the bare name of one of ours."""
    return name if "__" in name else prefix(OWN) + name


def system_variables(settings: Settings) -> dict[str, str]:
    """What any child needs to reach the network. It inherits only PATH, HOME and the like."""
    return {name: value for name, value in settings.env.items() if name.upper() in _SYSTEM}


def own_server(settings: Settings, entry: ServerConfig | None = None) -> ServerConfig:
    """A child process, unless MADOGUCHI_MCP_URL or a config entry of this name gives an address."""
    if url := settings.text("MADOGUCHI_MCP_URL"):
        token = settings.text("MADOGUCHI_MCP_TOKEN") or settings.text("MADOGUCHI_API_TOKEN")
        unset = () if token else ("MADOGUCHI_MCP_TOKEN",)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return ServerConfig(OWN, "http", url=url, headers=headers, unresolved=unset, own=True)
    if entry and entry.url and entry.enabled:
        return replace(entry, own=True)
    return ServerConfig(OWN, "stdio", command=COMMAND[0], args=COMMAND[1:], env=server_variables(settings), own=True)


def server_variables(settings: Settings) -> dict[str, str]:
    """What our server needs, and not the keys of the model or of REST."""
    env = {k: v for k, v in settings.env.items() if k.startswith(_PASSED) and not k.startswith(_WITHHELD)}
    env |= {
        "MADOGUCHI_HOME": str(settings.home),
        "MADOGUCHI_CACHE": str(settings.cache),
        "FASTMCP_CHECK_FOR_UPDATES": "off",
        "PYTHONPATH": os.pathsep.join(filter(None, [str(ROOT.absolute()), settings.text("PYTHONPATH")])),
    }
    if settings.text("MADOGUCHI_API_TOKEN"):
        env["MADOGUCHI_MULTI_USER"] = "on"
    return env
