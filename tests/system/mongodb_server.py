"""A throwaway MongoDB server for tests: `mongod` from PATH, on a free loopback port, in a temporary folder.

Usage: mongodb_server.py COMMAND...   runs the command with SCRIPTELLA_TEST_MONGODB set
"""

import contextlib
import dataclasses
import os
import pathlib
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

START_SECONDS = 120


@dataclasses.dataclass(frozen=True)
class MongoDbServer:
    port: int
    process: "subprocess.Popen[bytes]"

    @property
    def url(self) -> str:
        """Without a database, as SCRIPTELLA_TEST_MONGODB takes it."""
        return f"mongodb://127.0.0.1:{self.port}"


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _await_start(process: "subprocess.Popen[bytes]", log: pathlib.Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while b"Waiting for connections" not in log.read_bytes():
        if process.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError("mongod did not start:\n" + log.read_text(errors="replace")[-4000:])
        time.sleep(0.05)


@contextlib.contextmanager
def mongodb_server(*options: str) -> Iterator[MongoDbServer]:
    """Runs a server for the length of a `with` block. `options` go to mongod, such as "--auth"."""
    with tempfile.TemporaryDirectory(prefix="scriptella-mongodb-") as folder:
        port = _free_port()
        log = pathlib.Path(folder, "mongod.log")
        command = ["mongod", "--dbpath", folder, "--bind_ip", "127.0.0.1", "--port", str(port), "--nounixsocket"]
        with log.open("wb") as output:
            process = subprocess.Popen([*command, *options], stdout=output, stderr=subprocess.STDOUT)
        try:
            _await_start(process, log)
            yield MongoDbServer(port, process)
        finally:
            # Its data is thrown away, so there is nothing for a clean shutdown to save.
            process.send_signal(signal.SIGKILL)
            process.wait()


def main(command: list[str]) -> int:
    if not command:
        sys.exit(__doc__)
    with mongodb_server() as server:
        return subprocess.run(command, env=os.environ | {"SCRIPTELLA_TEST_MONGODB": server.url}, check=False).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
