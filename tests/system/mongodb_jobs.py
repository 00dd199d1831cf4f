"""What the MongoDB tests share: the text of jobs, and a look into the server with its own tools."""

import json
import subprocess
import time


def operation(name, collection, data):
    return f"{{operation: 'db.collection.{name}', collection: '{collection}', data: {data}}}"


def command(data):
    return f"{{operation: 'db.runCommand', data: {data}}}"


def script(text, handlers=""):
    return f'<script connection-id="m"><![CDATA[{text}]]>{handlers}</script>'


def printing(text, template="${row}"):
    """A query that prints a line for each row."""
    return f'<query connection-id="m"><![CDATA[{text}]]><script connection-id="out">{template}</script></query>'


def for_each_record(body):
    return f'<query connection-id="in">{body}</query>'


def write_job(folder, url, body, settings="", attributes="", name="etl.xml"):
    """The job has the connections `m`, `in` (in.jsonl) and `out` (text on standard output)."""
    (folder / name).write_text(
        f'<etl><connection id="m" url="{url}" {attributes}>{settings}</connection>'
        '<connection id="in" url="in.jsonl" lazy-init="true"/><connection id="out" driver="text"/>'
        f"{body}</etl>"
    )
    return name


def write_records(folder, records):
    (folder / "in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


def exported(url, collection, *options):
    text = subprocess.check_output(["mongoexport", "--quiet", "--uri", url, "-c", collection, *options], text=True)
    return [json.loads(line) for line in text.splitlines()]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
