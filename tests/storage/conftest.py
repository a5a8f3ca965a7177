"""Real Postgres and Redis servers, each in a temporary folder on a free loopback port."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import pytest


class Server:
    def __init__(self, user=None):
        self.folder = Path(tempfile.mkdtemp(prefix="madoguchi-test-"))
        self.options = {"cwd": self.folder, "user": user, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = None
        if user:
            shutil.chown(self.folder, user)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def start(self):
        self.process = subprocess.Popen(self.command, **self.options)
        while not self.answers():
            assert self.process.poll() is None, f"{self.command[0]} ended at once"
            time.sleep(0.05)

    def stop(self):
        if self.process:
            self.process.send_signal(signal.SIGINT)
            self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)


class Postgres(Server):
    password = "s3cret-of-the-test"

    def __init__(self, programs):
        super().__init__("nobody" if os.geteuid() == 0 else None)  # it refuses to run as root
        (self.folder / "password").write_text(self.password)
        (self.folder / "password").chmod(0o644)
        login = ["-U", "tester", "--pwfile", "password", "-A", "md5"]
        subprocess.run(
            [programs / "initdb", "-N", "-E", "UTF8", "--no-locale", *login, "data"], check=True, **self.options
        )
        self.command = [programs / "postgres", "-D", "data", "-F", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]

    def url(self, database):
        return f"postgresql://tester:{self.password}@127.0.0.1:{self.port}/{database}"

    def answers(self):
        import psycopg

        try:
            psycopg.connect(self.url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self):
        import psycopg

        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(Server):
    def __init__(self, program):
        super().__init__()
        self.command = [program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def client(self):
        import valkey

        return valkey.Valkey(host="127.0.0.1", port=self.port)

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@pytest.fixture(scope="session")
def postgres():
    pytest.importorskip("langgraph.checkpoint.postgres", reason="the postgres extra is not installed")
    found = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), *filter(None, [shutil.which("initdb")])]
    if not found:
        pytest.skip("Postgres is not installed (Debian: apt install postgresql)")
    with Postgres(Path(found[0]).parent) as server:
        yield server


@pytest.fixture(scope="session")
def redis():
    pytest.importorskip("valkey", reason="the redis extra is not installed")
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    if not program:
        pytest.skip("Redis is not installed (Debian: apt install redis-server)")
    with Redis(program) as server:
        yield server


@pytest.fixture(scope="session")
def variables_for(request, tmp_path_factory):
    """The environment of a new, empty installation on a back end."""

    def variables(backend):
        env = {
            "MADOGUCHI_HOME": str(tmp_path_factory.mktemp(backend)),
            "MADOGUCHI_WEB": "off",
            "MADOGUCHI_MODEL": "none",
            "MADOGUCHI_EMBEDDINGS": "off",
        }
        if backend == "postgres":
            env["MADOGUCHI_DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
        elif backend == "redis":
            env["MADOGUCHI_CHECKPOINT_URL"] = request.getfixturevalue("redis").url
        elif backend == "memory":
            env["MADOGUCHI_CHECKPOINT_URL"] = "memory"
        return env

    return variables
