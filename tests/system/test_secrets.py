"""A password, wherever a job gives it, is in no message, debug line or report."""

import socket
from urllib.parse import quote

import pytest

PASSWORD = "s3cr3t/Xyz@9"
ENCODED = quote(PASSWORD, safe="")
CONNECTIONS = [
    "url='postgresql://{host}/db' user='ann' password='{plain}'>",
    "url='postgresql://{host}/db'>user=ann\npassword={plain}",
    "url='postgresql://ann:{encoded}@{host}/db'>",
    "url='postgresql://ann:{plain}@{host}/db'>",
    "url='postgresql://ann:{encoded}@{host}/db?no_such_option=1'>",
    "url='jdbc:postgresql://{host}/db?user=ann&amp;password={encoded}'>",
    "url='jdbc:postgresql://{host}/db?sslmode=bad&amp;sslpassword={encoded}'>",
    "url='postgresql://ann:$password@{host}/db'>",
    "url='postgresql://{host}/db' password='${{env.PW}}'>",
    "url='postgresql://ann:{encoded}@{host}/db' lazy-init='true'>",
    "url='mongodb://ann:{encoded}@{host}/db?serverSelectionTimeoutMS=50'>",
    "url='mongodb://ann:{plain}@{host}/db?serverSelectionTimeoutMS=50'>",
    "url='mongodb://{host}/db?serverSelectionTimeoutMS=50' user='ann' password='{plain}'>",
    "url='mongodb://ann:{encoded}@{host}/db?w=&amp;connectTimeoutMS=bad'>",
    "url='jdbc:mysql://ann:{encoded}@{host}/db'>",
    "url='jdbc:sqlserver://{host};user=ann;password={plain}'>",
    "url='jdbc:oracle:thin:ann/{encoded}@{host}:db'>",
    "url='postgrsql://ann:{encoded}@{host}/db'>",
    "driver='csv' url='ftp://ann:{encoded}@{host}/in.csv'>",
    "driver='json' url='https://ann:{encoded}@{host}/in.json'>",
    "driver='sqlite' url='postgresql://ann:{encoded}@{host}/db'>",
    "url='postgresql://ann:{encoded}@{host}/db' lazy-init='perhaps'>",
    "url='postgresql://ann:{encoded}@{host}/db${{1 +}}'>",
    "url='postgresql://{host}/db' password='${{{plain}}}'>",
    "url='postgresql://{host}/db'>password=${{{plain}}}",
]


@pytest.fixture
def closed_port():
    """A loopback address that is ours and refuses every connection."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{unused.getsockname()[1]}"


def assert_hidden(ran, folder):
    assert ran.returncode == 1
    assert ran.stderr
    for part in ("s3cr3t", "Xyz"):
        assert part not in ran.stdout + ran.stderr + (folder / "report.json").read_text()


@pytest.mark.parametrize("connection", CONNECTIONS)
def test_job(connection, scriptella, tmp_path, closed_port):
    connection = connection.format(host=closed_port, plain=PASSWORD, encoded=ENCODED)
    (tmp_path / "etl.xml").write_text(f"<etl><connection {connection}</connection><query>SELECT 1</query></etl>")

    ran = scriptella("--debug", "--report=report.json", f"-Dpassword={ENCODED}", env={"PW": PASSWORD})

    assert_hidden(ran, tmp_path)


@pytest.mark.parametrize(
    "arguments",
    [
        "execute-sql --url postgresql://{host}/db --password {plain} in.sql",
        "execute-sql --url postgresql://ann:{encoded}@{host}/db in.sql",
        "copy in.csv postgresql://ann:{encoded}@{host}/db --table=t",
        "copy postgresql://ann:{encoded}@{host}/db out.csv --table=t",
        "copy mongodb://ann:{encoded}@{host}/db?serverSelectionTimeoutMS=50 out.csv --table=t",
    ],
)
def test_command(arguments, scriptella, tmp_path, closed_port):
    (tmp_path / "in.sql").write_text("SELECT 1")
    (tmp_path / "in.csv").write_text("a\n1\n")
    arguments = arguments.format(host=closed_port, plain=PASSWORD, encoded=ENCODED).split()

    assert_hidden(scriptella(*arguments, "--debug", "--report=report.json"), tmp_path)


def test_statement_that_quotes_the_password(scriptella, tmp_path):
    (tmp_path / "etl.xml").write_text(
        "<etl><connection url='sqlite::memory:' password='$pw'/><script>CREATE USER ann PASSWORD '$pw'</script></etl>"
    )

    assert_hidden(scriptella("--debug", "--report=report.json", f"-Dpw={PASSWORD}"), tmp_path)
