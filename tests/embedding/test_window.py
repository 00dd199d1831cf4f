"""The desktop example, on a virtual screen, driven with the mouse."""

import os
import subprocess
from contextlib import contextmanager

JOB = """<etl><connection id="in" url="orders.jsonl"/><connection id="out" url="ids.jsonl"/>
<query connection-id="in"><script connection-id="out">?{id}</script></query></etl>"""


@contextmanager
def started(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def test_the_window_shows_progress_cancels_and_runs_again(example, shell, environment):
    folder = example("gtk")
    shell("meson setup build --werror && ninja -C build")
    (folder / "job.xml").write_text(JOB)
    orders = folder / "orders.jsonl"
    os.mkfifo(orders)  # The job stays in its query for as long as the test keeps this open.

    def await_title(pattern):
        return shell(f"timeout 60 xdotool search --sync --onlyvisible --name '^job.xml: {pattern}$'").strip()

    def click(window, x):
        shell(f"xdotool mousemove --window {window} {x} 28 click 1")

    with started(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"], stdout=subprocess.PIPE, text=True) as screen:
        environment |= {"DISPLAY": f":{screen.stdout.readline().strip()}", "GDK_BACKEND": "x11", "NO_AT_BRIDGE": "1"}
        environment |= {"G_DEBUG": "fatal-criticals"}
        with started([folder / "build/window", "job.xml"], cwd=folder, env=environment), open(orders, "r+b", 0) as pipe:
            pipe.write(b'{"id": 1}\n' * 3)
            window = await_title(".*%, 3 rows")
            click(window, 520)
            await_title("cancelled")
            assert not (folder / "ids.jsonl").exists()

            orders.unlink()
            orders.write_text('{"id": 7}\n')
            click(window, 440)
            await_title("success")
    assert (folder / "ids.jsonl").read_text().split() == ["7"]
