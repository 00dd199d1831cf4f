"""Builds the Python package with meson, for pip (PEP 517). It downloads nothing.

`--config-settings setup-args="-Dmongodb=disabled ..."` passes options to `meson setup`.
"""

import base64
import hashlib
import io
import re
import shlex
import shutil
import subprocess
import sysconfig
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
EXTENSION = "bindings/python/_native.abi3.so"
VERSION = re.findall(r"\bversion: '(.+?)'", (ROOT / "meson.build").read_text())[0]
NAME = f"scriptella-{VERSION}"
Settings = dict[str, str] | None


def _metadata() -> bytes:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = [
        "Metadata-Version: 2.2",
        f"Name: {project['name']}",
        f"Version: {VERSION}",
        f"Summary: {project['description']}",
        f"License: {project['license']}",
        f"Requires-Python: {project['requires-python']}",
    ]
    for extra, requirements in project["optional-dependencies"].items():
        lines += [f"Provides-Extra: {extra}", *(f'Requires-Dist: {name}; extra == "{extra}"' for name in requirements)]
    return "\n".join([*lines, ""]).encode()


def _build_extension(setup_args: str) -> bytes:
    headers = Path(sysconfig.get_path("include"))
    if not (shutil.which("meson") and shutil.which("ninja") and (headers / "Python.h").exists()):
        raise SystemExit(f"Building needs meson, ninja and {headers}/Python.h. On Debian, scripts/setup installs them.")
    # Directly below the sources, the compiler's commands are those of any other build there, so ccache knows them.
    with tempfile.TemporaryDirectory(prefix="build-wheel-", dir=ROOT) as build:
        options = ["-Dtests=disabled", f"-Dpython_headers={headers}", *shlex.split(setup_args)]
        subprocess.run(["meson", "setup", build, ROOT, *options], check=True)
        subprocess.run(["ninja", "-C", build, EXTENSION], check=True)
        return Path(build, EXTENSION).read_bytes()


def _record(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None) -> str:
    tag = "cp311-abi3-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    info = f"{NAME}.dist-info"
    package = ROOT / "bindings/python/scriptella"
    files = {f"scriptella/{path.name}": path.read_bytes() for path in sorted(package.iterdir()) if path.is_file()}
    files["scriptella/_native.abi3.so"] = _build_extension((config_settings or {}).get("setup-args", ""))
    files[f"{info}/METADATA"] = _metadata()
    files[f"{info}/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: {__name__}\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    files[f"{info}/RECORD"] = ("".join(map(_record, files, files.values())) + f"{info}/RECORD,,\n").encode()
    with zipfile.ZipFile(Path(wheel_directory, f"{NAME}-{tag}.whl"), "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return f"{NAME}-{tag}.whl"


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: Settings = None) -> str:
    info = Path(metadata_directory, f"{NAME}.dist-info")
    info.mkdir()
    (info / "METADATA").write_bytes(_metadata())
    return info.name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    """Holds the files that git tracks."""
    with tarfile.open(Path(sdist_directory, f"{NAME}.tar.gz"), "w:gz") as archive:
        for name in subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True).split("\0")[:-1]:
            archive.add(ROOT / name, f"{NAME}/{name}")
        entry = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        entry.size = len(_metadata())
        archive.addfile(entry, io.BytesIO(_metadata()))
    return f"{NAME}.tar.gz"
