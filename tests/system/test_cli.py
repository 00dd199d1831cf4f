"""The program as a process: its terminal, signals and pipes, and the pages and completions that describe it."""

import contextlib
import fcntl
import json
import os
import pty
import re
import signal
import struct
import subprocess
import termios
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXE = os.environ["SCRIPTELLA_EXE"]
COMMANDS = ["", "copy", "flatten", "execute-sql"]
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
ENDLESS_JOB = f"""<etl><connection url="sqlite:a.db"/><script>CREATE TABLE t (a); {ENDLESS}</script></etl>"""


def long_options(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", text))


def options_of(command):
    """The long options that `--help` gives for a command, with the general ones."""
    paragraphs = subprocess.check_output([EXE, *command.split(), "--help"], text=True).split("\n\n")
    return long_options(paragraphs[0] + paragraphs[-2])


def test_the_man_page_and_the_manual_have_every_option():
    options = set().union(*map(options_of, COMMANDS))
    assert long_options((ROOT / "cli/scriptella.1").read_text().replace("\\-", "-")) == options
    assert long_options("".join((ROOT / f"docs/{page}.md").read_text() for page in ("cli", "copy", "flatten"))) == options


@pytest.mark.parametrize("command", COMMANDS)
def test_zsh_completes_each_option(command):
    script = f'_arguments() print -l -- "$@"; words=(scriptella {command} -); source {ROOT}/cli/completion/scriptella.zsh'
    assert long_options(subprocess.check_output(["zsh", "-fc", script], text=True)) == options_of(command)


def bash_completions(words, folder):
    script = f"""source {ROOT}/cli/completion/scriptella.bash
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _scriptella "$1"; printf '%s\\n' "${{COMPREPLY[@]}}" """
    return set(subprocess.check_output(["bash", "-c", script, "-", EXE, *words], text=True, cwd=folder).splitlines())


@pytest.mark.parametrize("command", COMMANDS)
def test_bash_completes_each_option(command, tmp_path):
    assert {word.rstrip("=") for word in bash_completions([*command.split(), "--"], tmp_path)} == options_of(command)


def test_bash_completes_commands_files_and_values(tmp_path):
    (tmp_path / "cold start.xml").touch()
    assert bash_completions(["co"], tmp_path) == {"copy", "cold start.xml"}
    assert bash_completions(["copy", "--to", "=", "c"], tmp_path) == {"csv"}


class Terminal:
    """The program with standard error on a pseudo-terminal."""

    def __init__(self, folder, *arguments, columns=100, stdout=subprocess.DEVNULL):
        self.screen, program_side = pty.openpty()
        fcntl.ioctl(program_side, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        environment = os.environ | {"TERM": "xterm"}
        self.process = subprocess.Popen([EXE, *arguments], cwd=folder, stdout=stdout, stderr=program_side, env=environment)
        os.close(program_side)
        self.text = ""

    def read_until(self, pattern):
        """Without a match, it reads until the program ends."""
        with contextlib.suppress(OSError):
            while not re.search(pattern, self.text):
                self.text += os.read(self.screen, 4096).decode()

    def finish(self):
        self.read_until("(?!)")
        os.close(self.screen)
        return self.process.wait()


def test_a_terminal_shows_a_live_line_and_then_the_table(tmp_path):
    (tmp_path / "in.jsonl").write_text('{"a": 1}\n' * 1_000_000)
    # Nobody reads standard output at first, so the job waits partway through its input.
    terminal = Terminal(tmp_path, "copy", "in.jsonl", "-", stdout=subprocess.PIPE)
    terminal.read_until(r"00:01 .*\r")
    terminal.process.stdout.read()
    assert terminal.finish() == 0
    assert re.match(r"00:01  \[#*\.+\] \d+%  [\d,]+ rows  [\d,]+/s(  \d+:\d\d left)?\x1b\[K\r", terminal.text)
    assert re.search(r"\r\x1b\[K  element .*\r\n  /etl/query\[1\] +1 +1,000,000 .*\r\n.*\r\ncopy succeeded", terminal.text)


def test_the_live_line_fits_the_terminal_and_is_erased_on_cancelling(tmp_path):
    (tmp_path / "etl.xml").write_text(ENDLESS_JOB)
    terminal = Terminal(tmp_path, "--no-stat", columns=12)
    terminal.read_until(r"\r")
    terminal.process.send_signal(signal.SIGINT)
    assert terminal.finish() == 130
    assert re.fullmatch(r"([^\r]{11}\x1b\[K\r)+\x1b\[Ketl.xml was cancelled after .*\r\n", terminal.text)


def test_quiet_has_no_live_line(tmp_path):
    (tmp_path / "etl.xml").write_text(ENDLESS_JOB)
    terminal = Terminal(tmp_path, "--quiet", "--progress=2s")
    terminal.read_until(r"\n")
    terminal.process.terminate()
    assert terminal.finish() == 143
    assert terminal.text.startswith("[00:02] 1 statements | 0/s\r\n") and "\x1b" not in terminal.text


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_rolls_back_and_writes_the_report(sent, status, tmp_path):
    (tmp_path / "etl.xml").write_text(ENDLESS_JOB)
    with subprocess.Popen([EXE, "--debug", "--report=r.json"], cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "RECURSIVE" in line)
        process.send_signal(sent)
        assert process.wait(30) == status
    assert json.loads((tmp_path / "r.json").read_text())["outcome"] == "cancelled"
    assert subprocess.check_output(["sqlite3", tmp_path / "a.db", ".tables"]) == b""


def test_no_job_starts_after_a_signal(tmp_path):
    (tmp_path / "a.xml").write_text(ENDLESS_JOB)
    (tmp_path / "b.xml").write_text('<etl><connection driver="text" url="b.txt"/><script>ran</script></etl>')
    with subprocess.Popen([EXE, "--debug", "a.xml", "b.xml"], cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "RECURSIVE" in line)
        process.terminate()
        assert process.wait(30) == 143
    assert not (tmp_path / "b.txt").exists()


@pytest.mark.parametrize("command", ["copy in.jsonl -", "copy --to=csv in.jsonl -", "flatten in.jsonl"])
def test_a_closed_pipe_ends_it_quietly(command, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"a": "some text"}\n' * 300_000)
    script = f'"$0" {command} | head -1 | wc -l; echo ${{PIPESTATUS[0]}}'
    result = subprocess.run(["bash", "-c", script, EXE], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (result.stdout, result.stderr) == ("1\n141\n", "")
