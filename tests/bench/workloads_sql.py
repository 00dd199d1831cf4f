"""SQLite, CSV and text jobs that leave the plain load's path. Each peer does the same work in bulk."""

from workload import CSV_DIGEST, CSV_TABLE, SEED_CSV, SEED_DB, SQLITE_DIGEST, Workload, job

CSV, OUT_DB, OUT_CSV = "$PWD/orders.csv", "$PWD/out.db", "$PWD/out.csv"
STAGE = f"'{CSV_TABLE.replace('table orders', 'temp table staged')}' '.import --csv --skip 1 orders.csv staged'"
LOAD_DIGEST = f"sqlite3 out.db '{CSV_DIGEST}'"
FILE_DIGEST = "md5sum < out.csv"
FROM_CSV = "from read_csv('orders.csv', all_varchar = true)"
CREATED = "strptime(created_at, '%Y-%m-%dT%H:%M:%SZ')"


def duckdb_copy(query: str, separator: str = ",") -> str:
    return f"duckdb -c \"copy ({query}) to 'out.csv' (header false, delimiter '{separator}')\""


def duckdb_import(query: str, table: str) -> str:
    name = table.split("(")[0]
    return (
        f"duckdb -c \"copy ({query}) to '/dev/stdout' (format csv, header false)\""
        f" | sqlite3 out.db 'create table {table}' '.import --csv /dev/stdin {name}'"
    )


def sqlite_import(source: str) -> str:
    return f"sqlite3 out.db '{CSV_TABLE}' '.import --csv --skip 1 {source} orders'"


WORKLOADS = {
    "lookup-per-row": Workload(
        job("sql/lookup", "$PWD", OUT_CSV),
        {
            "sqlite3": f"sqlite3 -csv source.db {STAGE}"
            " 'select s.id, s.status, email from staged s cross join orders using (id)' > out.csv"
        },
        "tr -d '\\r' < out.csv | md5sum",
        SEED_CSV,
    ),
    "parent-and-child": Workload(
        job("sql/parent-child", "$PWD/orders.jsonl", OUT_DB),
        {
            "duckdb | sqlite3": duckdb_import(
                "select id, status, amount from 'orders.jsonl'", "orders(id integer primary key, status text, amount numeric)"
            )
            + " && "
            + duckdb_import(
                "select id, i.sku, i.qty from (select id, unnest(items) i from 'orders.jsonl')",
                "items(order_id integer references orders, sku text, qty integer)",
            )
        },
        "sqlite3 out.db 'select * from orders' 'select * from items' | md5sum",
    ),
    "upsert": Workload(
        job("sql/upsert", CSV, OUT_DB),
        {
            "sqlite3": f"sqlite3 out.db {STAGE} 'create table totals(hour text primary key, orders integer, last_id integer)'"
            " 'insert into totals select created_at, 1, id from staged where true"
            " on conflict (hour) do update set orders = orders + 1, last_id = excluded.last_id'"
        },
        "sqlite3 out.db 'select * from totals' | md5sum",
        SEED_CSV,
    ),
    "handler-on-1-percent": Workload(
        job("sql/handler", CSV, OUT_DB),
        {
            "sqlite3": f"sqlite3 out.db {STAGE} '{CSV_TABLE}' 'insert into orders select * from staged where amount >= 51'"
            " 'create table rejected as select id from staged where amount < 51'"
        },
        f"{LOAD_DIGEST} 'select count(*), sum(id) from rejected'",
        SEED_CSV,
    ),
    "new-tx-per-row": Workload(job("sql/new-tx", CSV, OUT_DB), {"sqlite3": sqlite_import("orders.csv")}, LOAD_DIGEST, SEED_CSV),
    "latin1-to-sqlite": Workload(
        job("sql/latin1", "$PWD/latin1.csv", OUT_DB),
        {"iconv | sqlite3": f"iconv -f ISO-8859-1 -t UTF-8 latin1.csv | {sqlite_import('/dev/stdin')}"},
        LOAD_DIGEST,
        f"{SEED_CSV}; [ -e latin1.csv ] || LC_ALL=C.UTF-8 iconv -f UTF-8 -t ISO-8859-1//TRANSLIT orders.csv > latin1.csv",
    ),
    "dates": Workload(
        job("sql/dates", CSV, OUT_CSV),
        {"duckdb": duckdb_copy(f"select id, strftime({CREATED}, '%d %b %Y %H:%M') {FROM_CSV}")},
        FILE_DIGEST,
        SEED_CSV,
    ),
    "decimals": Workload(
        job("sql/decimals", CSV, OUT_CSV),
        {"duckdb": duckdb_copy(f"select id, round(amount::decimal(12, 2) * 1.19 + 4.95, 2) {FROM_CSV}")},
        FILE_DIGEST,
        SEED_CSV,
    ),
    "regex-lines": Workload(
        job("sql/regex", CSV, OUT_CSV),
        {"perl": "perl -ne 'print \"$1 $2 $3\\n\" if /^([0-9]+),.*,(paid|shipped),([0-9.]+),/i' orders.csv > out.csv"},
        FILE_DIGEST,
        SEED_CSV,
    ),
    "csv-formats": Workload(
        job("sql/formats", CSV, OUT_CSV),
        {
            "duckdb": duckdb_copy(
                f"select lpad(id, 8, '0'), format('{{:,.2f}}', amount::double), strftime({CREATED}, '%d.%m.%Y') {FROM_CSV}", ";"
            )
        },
        FILE_DIGEST,
        SEED_CSV,
    ),
    "sqlite-to-csv": Workload(
        job("sql/to-csv", "$PWD/source.db", OUT_CSV),
        {"sqlite3": "sqlite3 -csv source.db 'select id, name, email, status, amount, created_at, note from orders' > out.csv"},
        "duckdb -csv -c \"select * from read_csv('out.csv', header = false, all_varchar = true)\" | md5sum",
        SEED_DB,
    ),
    "execute-sql-dump": Workload(
        "scriptella --quiet execute-sql --url sqlite:out.db dump.sql",
        {"sqlite3": "sqlite3 out.db < dump.sql"},
        SQLITE_DIGEST,
        f"{SEED_DB}; [ -e dump.sql ] || sqlite3 source.db .dump > dump.sql",
    ),
}
