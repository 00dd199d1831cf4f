"""The headline workloads."""

from workload import (
    COLUMNS,
    CSV_DIGEST,
    CSV_TABLE,
    FIELDS,
    HERE,
    JSONL_DIGEST,
    PATHS,
    PYTHON_LOAD,
    SEED_ARRAY,
    SEED_CSV,
    SEED_DB,
    SQLITE_DIGEST,
    TABLE,
    Workload,
    job,
)


def duckdb_into_sqlite(source: str) -> str:
    return (
        f"duckdb -c \"copy (select {FIELDS} from read_json('{source}', {COLUMNS})) to '/dev/stdout' (format csv,"
        f" header false)\" | sqlite3 out.db '{TABLE}' '.import --csv /dev/stdin orders'"
    )


def duckdb_reshape(source: str) -> str:
    return (
        'duckdb -c "copy (select id as \\"order\\", customer.name as buyer, amount, amount > 1000 as large,'
        f" coalesce(note, 'none') as note, items from read_json('{source}', {COLUMNS})"
        " where status != 'cancelled') to 'out.jsonl' (format json)\""
    )


SQLITE_FLOOR = {
    "sqlite3 table copy": f"sqlite3 out.db '{TABLE}' \"attach 'source.db' as s\""
    " 'insert into orders select * from s.orders where id > 0'"
}
WORKLOADS = {
    "jsonl-to-sqlite": Workload(
        job("json-to-sqlite", "$PWD/orders.jsonl", "$PWD/out.db"),
        {
            "duckdb | sqlite3": duckdb_into_sqlite("orders.jsonl"),
            "sqlite3": f"sqlite3 out.db '{TABLE}' 'create temp table l(j)' '.mode ascii' '.separator \\037 \\n'"
            " '.import orders.jsonl l' \"insert into orders select "
            + ", ".join(f"j->>'\\$.{path}'" for path in PATHS)
            + ' from l"',
            "python3": f"{PYTHON_LOAD} orders.jsonl",
        },
        SQLITE_DIGEST,
        SEED_DB,
        floor=SQLITE_FLOOR,
    ),
    "json-to-sqlite": Workload(
        job("json-to-sqlite", "$PWD/orders.json", "$PWD/out.db"),
        {"duckdb | sqlite3": duckdb_into_sqlite("orders.json"), "python3": f"{PYTHON_LOAD} orders.json"},
        SQLITE_DIGEST,
        f"{SEED_DB}; {SEED_ARRAY}",
        floor=SQLITE_FLOOR,
    ),
    "sqlite-to-jsonl": Workload(
        job("sqlite-to-jsonl", "$PWD/source.db", "$PWD/out.jsonl"),
        {
            "sqlite3": "sqlite3 source.db \"select json_object('id', id, 'customer', json_object('name', name, 'email',"
            " email), 'status', status, 'amount', amount, 'createdAt', created_at, 'note', note) from orders\""
            " > out.jsonl"
        },
        JSONL_DIGEST,
        SEED_DB,
    ),
    "jsonl-reshape": Workload(
        job("reshape", "$PWD/orders.jsonl", "$PWD/out.jsonl"),
        {
            "duckdb": duckdb_reshape("orders.jsonl"),
            "jq": 'jq -c \'select(.status != "cancelled") | {order: .id, buyer: .customer.name, amount,'
            ' large: (.amount > 1000), note: (.note // "none"), items}\' orders.jsonl > out.jsonl',
        },
        JSONL_DIGEST,
    ),
    "json-reshape": Workload(
        job("reshape", "$PWD/orders.json", "$PWD/out.jsonl"), {"duckdb": duckdb_reshape("orders.json")}, JSONL_DIGEST, SEED_ARRAY
    ),
    "flatten-to-csv": Workload(
        "scriptella --quiet flatten.xml",
        {"mlr": "mlr --ijson --ocsv flatten then unsparsify orders.json > out.csv"},
        'duckdb -csv -c \'select count(*), sum(id), sum("items.2.qty"), sum(length("customer.name")) from "out.csv"\'',
        f"{SEED_ARRAY}; cat '{HERE}/jobs/flatten.xml' > flatten.xml",
    ),
    "csv-to-sqlite": Workload(
        job("csv-to-sql", "$PWD/orders.csv", "jdbc:sqlite:$PWD/out.db"),
        {"sqlite3": f"sqlite3 out.db '{CSV_TABLE}' '.import --csv --skip 1 orders.csv orders'"},
        f"sqlite3 out.db '{CSV_DIGEST}'",
        SEED_CSV,
    ),
    "csv-to-postgresql": Workload(
        job("csv-to-sql", "$PWD/orders.csv", "$PG"),
        {"psql": f"psql -q \"$PG\" -1 -c '{CSV_TABLE}' -c '\\copy orders from orders.csv csv header'"},
        f"psql -At \"$PG\" -c '{CSV_DIGEST}'",
        SEED_CSV,
        "psql -q \"$PG\" -c 'drop table if exists orders' -c checkpoint 2>/dev/null",
        "PG",
    ),
    "jsonl-to-mongodb": Workload(
        job("jsonl-to-mongo", "$PWD/orders.jsonl", "$MONGO"),
        {"mongoimport": 'mongoimport --quiet --uri "$MONGO" -c orders --maintainInsertionOrder orders.jsonl'},
        'mongoexport --quiet --uri "$MONGO" -c orders -q \'{"id": {"$mod": [500, 1]}}\' -f id,customer,items'
        " | jq -cS 'del(._id)' | md5sum",
        ":",
        'mongoimport --quiet --uri "$MONGO" -c orders --drop < /dev/null',
        "MONGO",
    ),
    "mongodb-to-jsonl": Workload(
        job("mongo-to-jsonl", "$MONGO", "$PWD/out.jsonl"),
        {"mongoexport": 'mongoexport --quiet --uri "$MONGO" -c source -f id,customer,status,amount,items -o out.jsonl'},
        JSONL_DIGEST,
        'mongoimport --quiet --uri "$MONGO" -c source --drop orders.jsonl',
        server="MONGO",
    ),
}
