"""The real app as a process, and the environment that tests run it in."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx

from .warm import python_path

ROOT = Path(__file__).parents[2]
_OURS = ("MADOGUCHI_", "OPENAI_", "SPOTIFY_", "TAVILY_", "EDINET_", "LANGFUSE_", "STREAMLIT_")


def environment(home, **more):
    """No web, no chat model and no embeddings unless `more` says so, and nothing of the developer's own settings."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(_OURS) or k == "MADOGUCHI_CACHE"}
    quiet = {"MADOGUCHI_WEB": "off", "MADOGUCHI_MODEL": "none", "MADOGUCHI_EMBEDDINGS": "off"}
    if "PYTHONPATH" in more:
        more["PYTHONPATH"] = python_path(more["PYTHONPATH"])
    return inherited | quiet | {"MADOGUCHI_HOME": str(home)} | {name: str(value) for name, value in more.items()}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(condition, seconds=60):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.03)
    return value


class App:
    """`url` is the page and `api` an httpx client for REST. It runs in `folder`, and keeps its data and log there."""

    def __init__(self, folder, command=None, **env):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = int(env.get("STREAMLIT_SERVER_PORT") or free_port())
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = command or [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")]
        serving = {"STREAMLIT_SERVER_PORT": self.port, "STREAMLIT_SERVER_HEADLESS": "true"}
        self.env = environment(self.folder / "home", **(serving | env))
        self.api = httpx.Client(base_url=f"{self.url}/api/langgraph", timeout=120, trust_env=False)
        self.process = None

    @property
    def log(self):
        return (self.folder / "app.log").read_text()

    def launch(self):
        with (self.folder / "app.log").open("a") as log:
            self.process = subprocess.Popen(self.command, cwd=self.folder, env=self.env, stdout=log, stderr=log)
        return self

    def start(self):
        self.launch()
        eventually(self._answers, 180)
        return self

    def stop(self, kill=False):
        if self.process and self.process.poll() is None:
            (self.process.kill if kill else self.process.terminate)()
            try:
                self.process.wait(60)
            finally:
                self.process.kill()

    def restart(self, kill=False):
        self.stop(kill)
        return self.start()

    def chat(self, text, thread=None, **more):
        response = self.api.post("/chat", json={"user_input": text, "session_id": thread, **more})
        assert response.status_code == 200, response.text
        return response.json()

    def _answers(self):
        assert self.process.poll() is None, self.log
        try:
            return self.api.get("/health")
        except httpx.TransportError:
            return None
