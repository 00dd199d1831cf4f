# shellcheck shell=bash
# Sourced by the other scripts: installs the test tools, and puts those of .tools on the PATH.
scripts/setup tests
mkdir -p build/tools
# Only these: the folder also has its own SQLite, PostgreSQL and pkg-config, which must not hide the system's.
for tool in duckdb mongod mongoexport mongoimport mypy pytest ruff sqlite-utils; do
  if [[ -x .tools/bin/$tool ]]; then ln -sf "$PWD/.tools/bin/$tool" build/tools/; fi
done
PATH=$PWD/build/tools:$PATH
[[ -f build/build.ninja ]] || meson setup build >/dev/null
meson configure build -Dtests=enabled -Dpostgresql=enabled -Dmongodb=enabled "-Dwerror=${CI:-false}" >/dev/null
ninja -C build build.ninja >/dev/null
