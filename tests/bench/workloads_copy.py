"""`scriptella copy`, compression, pipes, patterns, and the program's start."""

from workload import JSONL_DIGEST, SEED_CSV, Workload

COPY = "scriptella copy --quiet"
# DuckDB respells timestamps and nested values, so the digests take the fields that it leaves alone.
SUMS = "select count(*), sum(id), sum(length(status)), cast(sum(round(amount * 100)) as bigint)"
# DuckDB cannot find the columns of a pipe.
PIPED_CSV = (
    "read_csv('/dev/stdin', header=true, auto_detect=false,"
    " columns={id:'bigint', name:'text', status:'text', amount:'double', created_at:'text'})"
)
# A CSV file of that width, with ten cells for each order.
WIDE = r"""[ -e wide{0}.csv ] || awk -v n={0} -v cells=$(($(wc -l < orders.jsonl) * 10)) 'BEGIN {{
  for (i = 0; i < cells + n - cells % n; i++) printf "%s%s", (i < n ? "c" i : i % 2 ? i : "v" i), ((i + 1) % n ? "," : "\n")
}}' > wide{0}.csv"""


def duckdb(source: str, target: str, options: str = "") -> dict[str, str]:
    return {"duckdb": f"duckdb -c \"copy (from {source}) to '{target}' {options}\""}


def sums_of(file: str) -> str:
    return f"duckdb -csv -c \"{SUMS} from '{file}'\""


def piped(command: str) -> str:
    return f"cat orders.csv | {command} | cat > out.jsonl"


def repeated(command: str) -> str:
    return f"for i in $(seq 100); do {command}; done > out.txt"


WORKLOADS = {
    "copy-jsonl-sqlite": Workload(
        f"{COPY} orders.jsonl out.db",
        {"sqlite-utils": "sqlite-utils insert --nl --alter out.db orders orders.jsonl"},
        f"sqlite3 out.db '{SUMS}, sum(json_array_length(items)) from orders'",
    ),
    "copy-csv-jsonl": Workload(
        f"{COPY} orders.csv out.jsonl", duckdb("'orders.csv'", "out.jsonl"), sums_of("out.jsonl"), SEED_CSV
    ),
    "copy-gzip-csv": Workload(
        f"{COPY} orders.jsonl.gz out.csv",
        duckdb("'orders.jsonl.gz'", "out.csv"),
        sums_of("out.csv"),
        "[ -e orders.jsonl.gz ] || gzip --keep orders.jsonl",
    ),
    **{
        f"copy-csv-{ending}": Workload(
            f"{COPY} orders.csv out.jsonl.{ending}",
            duckdb("'orders.csv'", f"out.jsonl.{ending}", "(format json)"),
            sums_of(f"out.jsonl.{ending}"),
            SEED_CSV,
        )
        for ending in ("gz", "zst")
    },
    "copy-pipes": Workload(
        piped(f"{COPY} --from=csv - -"),
        {"duckdb": piped(duckdb(PIPED_CSV, "/dev/stdout", "(format json)")["duckdb"])},
        sums_of("out.jsonl"),
        SEED_CSV,
    ),
    "copy-many-files": Workload(
        f"{COPY} 'parts/*.jsonl' out.csv",
        duckdb("'parts/*.jsonl'", "out.csv"),
        sums_of("out.csv"),
        "[ -e parts ] || { mkdir parts; split -l 200 -a 5 --additional-suffix=.jsonl orders.jsonl parts/; }",
    ),
    **{
        f"copy-{width}-columns": Workload(
            f"{COPY} wide{width}.csv out.jsonl", duckdb(f"'wide{width}.csv'", "out.jsonl"), JSONL_DIGEST, WIDE.format(width)
        )
        for width in (300, 3000)
    },
    "100-starts": Workload(
        repeated(f"{COPY} --to=csv three.jsonl -"),
        {"duckdb": repeated("duckdb -csv -c 'select 1 as id union all select 2 union all select 3'")},
        "cut -d, -f1 out.txt | md5sum",
        """printf '{"id": %s}\\n' 1 2 3 > three.jsonl""",
    ),
}
