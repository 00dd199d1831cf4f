"""A job file beyond a limit is refused, and a large one runs, under a cap on memory and processor time."""

import resource

import pytest

TEXT = "<connection driver='text'/>"
ENTITIES = "".join(f"<!ENTITY e{n + 1} '{f'&e{n};' * 10}'>" for n in range(12))
REFUSED = {
    "entities": (f"<!DOCTYPE etl [<!ENTITY e0 'x'>{ENTITIES}]><etl>{TEXT}<script>&e12;</script></etl>", "amplification"),
    "elements": (f"<etl>{TEXT}{'<query>' * 100_000}{'</query>' * 100_000}</etl>", "depth of more than 256"),
    "properties": (
        "<etl><properties>p0=x\n" + "".join(f"p{n + 1}=$p{n} $p{n}\n" for n in range(80)) + f"</properties>{TEXT}</etl>",
        "more than 64 MiB",
    ),
    "endless properties": (f"<etl><properties><include href='/dev/zero'/></properties>{TEXT}</etl>", "64 MiB"),
    "sub-jobs": ("<etl><connection driver='scriptella'/><script>etl.xml</script></etl>", "depth of more than 64"),
    "sub-jobs by URL": ("<etl><connection driver='scriptella' url='etl.xml'/></etl>", "depth of more than 64"),
    "expression": (f"<etl>{TEXT}<script if='{'(' * 100_000}1{')' * 100_000}'/></etl>", "nest"),
}
COUNT = 20_000
LARGE = {
    "scripts": TEXT + "<script>x</script>" * COUNT,
    "lines": TEXT + "<script>" + "${'x'}\n" * COUNT + "</script>",
    "nested scripts": "<connection id='a' driver='json'/><connection id='b' driver='text'/><query connection-id='a'>?{[1]}"
    + "<script connection-id='b'>x</script>" * COUNT
    + "</query>",
    "properties": "<properties>"
    + "".join(f"p{n}=$p{n + 1}\n" for n in range(COUNT))
    + f"p{COUNT}=x</properties>{TEXT}<script>"
    + "".join(f"$p{n}\n" for n in range(COUNT))
    + "</script>",
    "connections": "".join(
        f"<connection id='c{n}' driver='text' lazy-init='true'>close.after.use=true</connection>"
        f"<script connection-id='c{n}'>x</script>"
        for n in range(COUNT)
    ),
}


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (512 << 20, 512 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
    resource.setrlimit(resource.RLIMIT_STACK, (512 << 10, 512 << 10))


@pytest.mark.parametrize("name", REFUSED)
def test_refused(name, scriptella, tmp_path):
    job, cause = REFUSED[name]
    (tmp_path / "etl.xml").write_text(job)

    ran = scriptella("--quiet", preexec_fn=cap)

    assert ran.returncode == 1
    assert cause in ran.stderr
    assert len(ran.stderr) < 5000


@pytest.mark.parametrize("name", LARGE)
def test_large(name, scriptella, tmp_path):
    (tmp_path / "etl.xml").write_text(f"<etl>{LARGE[name]}</etl>")

    ran = scriptella("--quiet", preexec_fn=cap)

    assert (ran.returncode, ran.stderr) == (0, "")
    assert ran.stdout.split().count("x") == COUNT
