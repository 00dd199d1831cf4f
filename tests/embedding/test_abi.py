"""The C ABI: from C, against its baseline, and against the Rust declarations."""

import re
import subprocess
import sys

import pytest


@pytest.mark.parametrize("name", ["header_test", "misuse_test"])
def test_the_header_works_from_c_without_leaks(name, places, shell):
    leaks = "--leak-check=full --show-leak-kinds=definite --errors-for-leak-kinds=definite"
    assert shell(f"valgrind --quiet --error-exitcode=1 {leaks} '{places.build}/tests/capi/{name}'") == ""


def check_abi(places, header):
    command = [sys.executable, places.root / "scripts/check_abi.py", places.lib / "libscriptella.so", "--header", header]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_abi_is_that_of_the_baseline(places):
    checked = check_abi(places, places.prefix / "include/scriptella/scriptella.h")
    assert checked.returncode == 0, checked.stdout + checked.stderr


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("  int32_t error_category;", "  int64_t error_category;", "scriptella_summary"),
        ("  scriptella_fn write;", "  scriptella_fn first, write;", "scriptella_driver"),
        ("int32_t append, replace,", "int32_t replace, append,", "scriptella_copy_options"),
        ("SCRIPTELLA_FAILED = 4", "SCRIPTELLA_FAILED = 9", "FAILED"),
        ("void scriptella_cancel(", "void scriptella_stop(", "scriptella_cancel"),
    ],
)
def test_the_check_fails_on_a_change(old, new, named, places, tmp_path):
    (tmp_path / "changed.h").write_text((places.root / "include/scriptella/scriptella.h").read_text().replace(old, new))
    checked = check_abi(places, tmp_path / "changed.h")
    assert checked.returncode != 0 and named in checked.stdout


def test_the_library_has_a_soname_and_exports_only_its_own_names(places, shell):
    library = f"'{places.lib}/libscriptella.so'"
    assert "soname: [libscriptella.so.0]" in shell(f"LC_ALL=C readelf --dynamic {library}")
    names = shell(f"nm --dynamic --defined-only --demangle --format=just-symbols {library}").splitlines()
    own = re.compile(r"scriptella_\w+@@SCRIPTELLA_1$|SCRIPTELLA_|((typeinfo|typeinfo name|vtable) for )?scriptella::")
    assert names and [name for name in names if not own.match(name)] == []


C_TYPES = {"c_char": "char", "c_void": "void", "usize": "size_t", "f64": "double"}
C_TYPES |= {"i32": "int32_t", "i64": "int64_t", "u32": "uint32_t", "u64": "uint64_t"}


def c_function(parameters, result):
    types = [c_type(rust) for rust in re.findall(r"\w+: ([^,]+)", parameters)]
    return f"__typeof__({c_type(result or 'c_void')} (*)({', '.join(types) or 'void'}))"


def c_type(rust):
    rust = rust.strip(" ,")
    if function := re.fullmatch(r'Option< ?unsafe extern "C" fn\((.*)\)(?: -> (\w+))?,? ?>', rust):
        return c_function(*function.groups())
    if pointer := re.fullmatch(r"\*(const|mut) (.+)", rust):
        return f"{c_type(pointer[2])} {'const' if pointer[1] == 'const' else ''}*"
    return C_TYPES.get(rust, rust)


def test_the_rust_declarations_are_those_of_the_header(places, shell, tmp_path):
    """Turns each declaration back into C, where the compiler compares it with the header's."""
    rust = " ".join("".join(path.read_text() for path in (places.root / "bindings/rust/scriptella-sys/src").iterdir()).split())
    lines, names = ["#include <scriptella/scriptella.h>"], set()

    def require(name, condition):
        lines.append(f'_Static_assert({condition}, "{name}");')
        names.add(name)

    def same(first, second):
        return f"__builtin_types_compatible_p(__typeof__({first}), {second})"

    for name, parameters, result in re.findall(r"pub fn (\w+)\((.*?)\)(?: -> ([^;]+))?;", rust):
        require(name, same(f"&{name}", c_function(parameters, result)))
    for name, value in re.findall(r"pub const (\w+): \w+ = (\d+);", rust):
        require(name, f"{name} == {value}")
    for name, meaning in re.findall(r"pub type (\w+) = (.*?);", rust):
        require(name, same(name, c_type(meaning)))
    for name, body in re.findall(r"#\[repr\(C\)\] (?:#\S+ \S+ )?pub struct (\w+) \{(.*?)\}", rust):
        fields = [field.split(": ", 1) for field in body.split("pub ")[1:]]
        names.add(name)
        if fields:
            lines.append(f"struct rust_{name} {{ {' '.join(f'{c_type(kind)} {field};' for field, kind in fields)} }};")
            require(name, f"sizeof({name}) == sizeof(struct rust_{name})")
        for field, kind in fields:
            require(name, f"offsetof({name}, {field}) == offsetof(struct rust_{name}, {field})")
            require(name, same(f"(({name}*)0)->{field}", c_type(kind)))

    (tmp_path / "rust.c").write_text("\n".join(lines) + "\n")
    shell("cc -std=c11 -fsyntax-only rust.c $(pkg-config --cflags scriptella)")
    header = re.sub(r"/\*.*?\*/", "", (places.root / "include/scriptella/scriptella.h").read_text(), flags=re.DOTALL)
    assert names == set(re.findall(r"\b(?:scriptella|SCRIPTELLA)_\w+", header)) - {"SCRIPTELLA_H"}
