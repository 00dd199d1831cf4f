"""The installed tree, and the example hosts as outside projects."""

import re
import sys

import pytest

BUILD_AND_RUN = {
    "c": ("c", "cc -std=c99 -Wall -Wextra -pedantic -Werror host.c $(pkg-config --cflags --libs scriptella) -o host && ./host"),
    "static c": (
        "c",
        "cc host.c $(pkg-config --cflags scriptella) -o host -Wl,--as-needed -l:libscriptella.a"
        " $(pkg-config --libs scriptella $(pkg-config --print-requires-private scriptella | cut -d' ' -f1))"
        " -lcctz -lstdc++ -lm && env -u LD_LIBRARY_PATH ./host",
    ),
    "cmake": ("cpp", "{ cmake -B build -G Ninja -DCMAKE_CXX_FLAGS='-Wall -Werror' && ninja -C build; } >&2 && build/host"),
    "python": ("python", f"env -u LD_LIBRARY_PATH '{sys.executable}' host.py"),
    "rust": ("rust", 'sed -i "s|../../..|$SCRIPTELLA_STAGE/repository|" Cargo.toml && cargo run --quiet --offline'),
}


def test_installing_gives_every_part(places, shell):
    parts = ["include/scriptella/executor.hpp", "share/scriptella/etl.xsd", "share/man/man1/scriptella.1"]
    assert [part for part in parts if not (places.prefix / part).is_file()] == []
    assert shell("pkg-config --modversion scriptella").strip() in shell(f"'{places.prefix}/bin/scriptella' --version")


@pytest.mark.parametrize("way", BUILD_AND_RUN)
def test_example_host(way, example, shell):
    name, command = BUILD_AND_RUN[way]
    expected = (example(name) / "expected.txt").read_text()
    assert shell(command) == expected


def test_the_project_configures_and_compiles_as_a_subproject(example, places, shell):
    """scripts/build-with-wraps compiles all of it this way, links it and runs it."""
    (example("cpp") / "subprojects").mkdir()
    shell('ln -s "$SCRIPTELLA_STAGE/repository" subprojects/scriptella')
    shell("meson setup build --force-fallback-for=scriptella -Dcpp_std=c++2a -Dbuildtype=plain")
    shell("ninja -C build ../host.cpp^ ../subprojects/scriptella/capi/errors.cpp^")
    assert "subprojects/scriptella/packaging/libscriptella.so" in shell("ninja -C build -t commands -s host")
    assert "unit_tests" not in shell("ninja -C build -t targets all")


def test_the_rust_crates(places, shell):
    results = shell(f"cargo test --quiet --offline --manifest-path '{places.root}/bindings/rust/Cargo.toml'")
    assert re.search(r"ok\. [1-9]\d* passed", results)


def test_the_source_archive_has_what_pip_needs(shell):
    backend = "import scriptella_backend as backend; print(backend.build_sdist('.'))"
    name = shell(f'PYTHONPATH="$SCRIPTELLA_STAGE/repository/bindings/python/backend" {sys.executable} -c "{backend}"').strip()
    shell(f"'{sys.executable}' -m pip install --dry-run --ignore-installed --no-index ./{name}")
    assert {"PKG-INFO", "meson.build", "capi/call.cpp"} <= {path.split("/", 1)[1] for path in shell(f"tar -tf {name}").split()}
