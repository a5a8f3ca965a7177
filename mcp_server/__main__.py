"""`python -m mcp_server` serves the tools over stdio."""

from .server import build_server

if __name__ == "__main__":
    build_server().run(show_banner=False, log_level="WARNING")
