#!/usr/bin/env python3
"""A throwaway PostgreSQL server on a free loopback port.

In a test: `with PostgreSqlServer() as server: ... server.url ...`.
From a shell: `postgresql_server.py COMMAND...` runs the command with the URL in SCRIPTELLA_TEST_POSTGRESQL.
PostgreSQL refuses to run as root, so root runs it as `nobody`.
"""

from __future__ import annotations

import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from urllib.parse import quote

HOST = "127.0.0.1"
USER = "postgres"
START_SECONDS = 60


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return int(probe.getsockname()[1])


def program(name: str) -> Path:
    """One of the server's programs, which Debian keeps off the PATH."""
    return Path(subprocess.check_output(["pg_config", "--bindir"], text=True).strip()) / name


def unprivileged() -> dict[str, Any]:
    """The arguments that have `subprocess` run a program as someone other than root."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


class PostgreSqlServer:
    """With a `password` the server asks for it (SCRAM). Without one it trusts every client."""

    def __init__(self, password: str | None = None) -> None:
        self.password = password
        self.port = free_port()
        self._folder = Path()
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def url(self) -> str:
        login = USER if self.password is None else f"{USER}:{quote(self.password, safe='')}"
        return f"postgresql://{login}@{HOST}:{self.port}/postgres"

    def __enter__(self) -> PostgreSqlServer:
        self._folder = Path(tempfile.mkdtemp(prefix="scriptella-postgresql-"))
        try:
            self._create()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self._folder)

    def start(self) -> None:
        """Returns once the server accepts connections. After `stop`, it has what was committed."""
        settings = {"listen_addresses": HOST, "port": self.port, "unix_socket_directories": "", "fsync": "off"}
        command = [str(program("postgres")), "-D", "data", *(f"--{name}={value}" for name, value in settings.items())]
        log = self._folder / "log"
        with log.open("ab") as output:
            self._process = subprocess.Popen(
                command, cwd=self._folder, stdout=output, stderr=output, start_new_session=True, **unprivileged()
            )
        ready = [str(program("pg_isready")), "--quiet", "--host", HOST, "--port", str(self.port), "--username", USER]
        deadline = time.monotonic() + START_SECONDS
        while subprocess.run(ready, check=False).returncode != 0:
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"PostgreSQL did not start:\n{log.read_text()}")
            time.sleep(0.05)

    def stop(self, how: signal.Signals = signal.SIGINT) -> None:
        """SIGINT ends the sessions and shuts down in order. SIGQUIT is like a crash."""
        if self._process is not None:
            self._process.send_signal(how)
            self._process.wait()
            self._process = None

    def _create(self) -> None:
        owner = unprivileged()
        if owner:
            os.chown(self._folder, owner["user"], owner["group"])
        command = [str(program("initdb")), "-D", "data", "-U", USER, "-E", "UTF8", "--locale=C", "--no-sync"]
        if self.password is None:
            command.append("--auth=trust")
        else:
            secret = self._folder / "password"
            secret.write_text(self.password, encoding="utf-8")
            secret.chmod(0o644)
            command += ["--auth=scram-sha-256", "--pwfile=password"]
        subprocess.run(command, cwd=self._folder, stdout=subprocess.DEVNULL, check=True, **owner)


def main(command: list[str]) -> int:
    if not command:
        sys.exit(__doc__)
    with PostgreSqlServer() as server:
        return subprocess.run(command, env=os.environ | {"SCRIPTELLA_TEST_POSTGRESQL": server.url}, check=False).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
