"""Input and expressions beyond a limit are refused with its name, in little memory and on a small stack."""

import os
import subprocess

import pytest

JOB = """<etl>
  <connection id="in" driver="json">{properties}</connection><connection id="out" driver="json"/>
  <query connection-id="in"><script connection-id="out"><![CDATA[?{{{expression}}}]]></script></query>
</etl>"""


def run_confined(folder, source, expression="row", properties=""):
    (folder / "etl.xml").write_text(JOB.format(expression=expression, properties=properties))
    command = f'ulimit -s 512; ({source}) | /usr/bin/time -qo peak -f %M "$0" --quiet etl.xml'
    arguments = ["bash", "-c", command, os.environ["SCRIPTELLA_EXE"]]
    result = subprocess.run(arguments, cwd=folder, capture_output=True, text=True, timeout=60, check=False)
    assert int((folder / "peak").read_text()) < 300 << 10
    return result


@pytest.mark.parametrize("layout", ["json", "jsonl", "stream"])
@pytest.mark.parametrize(
    ("start", "forever", "word"),
    [
        ("[", "[", "depth"),
        ("[", '{"a":', "depth"),
        ("[", "1", "number"),
        ('["', "a", "max_string_size"),
        ('[{"', r"\n", "max_string_size"),
        ("[[", "1,", "max_record_size"),
        ("[[", '{"a":[]},', "max_record_size"),
    ],
)
def test_an_endless_record_is_refused(tmp_path, layout, start, forever, word):
    source = f"printf %s '{start}'; yes '{forever * 500}' | tr -d '\\n'"
    properties = f"format={layout}\nmax_string_size=2000000\nmax_record_size=24000000"
    result = run_confined(tmp_path, source, properties=properties)
    assert result.returncode == 1
    assert word in result.stderr
    assert "record 1" in result.stderr


def test_the_deepest_record_passes_and_cannot_be_nested_further(tmp_path):
    record = '{"a": ' * 1000 + '"\\u00e9"' + "}" * 1000
    source = f"printf %s '{record}'"
    result = run_confined(tmp_path, source, "row == json:parse(json:stringify(row)) ? row : 0")
    assert result.stdout == "[" + '{"a":' * 1000 + '"é"' + "}" * 1000 + "]"
    result = run_confined(tmp_path, source, "[row]")
    assert (result.returncode, "depth" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("(" * 50000 + "1" + ")" * 50000, "nested too deeply"),
        ("[" * 50000, "nested too deeply"),
        ("!" * 50000 + "true", "nested too deeply"),
        ("'a'" + ".trim()" * 50000, "nested too deeply"),
        ("true ? " * 50000 + "1" + " : 2" * 50000, "nested too deeply"),
        ("row" + ".a" * 50000, "200 parts"),
        ("'a'.repeat(60) =~ '(a+)+\\d'", "backtracks too much"),
        ("'a' =~ '" + "(" * 50000 + "a" + ")" * 50000 + "'", "nested"),
        ("'abc'.repeat(999999999)", "1 GiB"),
        ("9.pow(999999999)", "overflow"),
    ],
    ids=lambda text: text[:12],
)
def test_an_expression_beyond_a_limit_is_refused(tmp_path, expression, cause):
    result = run_confined(tmp_path, "echo {}", expression)
    assert result.returncode == 1
    assert cause in result.stderr


def test_a_chain_of_operators_has_any_length(tmp_path):
    expression = "[" + "1 + " * 50000 + "1, " + "false || " * 50000 + "true, " + "false ? 0 : " * 50000 + "2]"
    assert run_confined(tmp_path, "echo {}", expression).stdout == "[[50001,true,2]]"
