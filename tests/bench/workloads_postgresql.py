"""Exporting from PostgreSQL, and upserting into it."""

import sys

from workload import CSV_DIGEST, CSV_TABLE, HERE, SEED_CSV, Workload, job

PSQL = 'psql -Xq -v ON_ERROR_STOP=1 "$PG"'
NEW_TABLE = f"{PSQL} -c 'set client_min_messages = warning' -c 'drop table if exists orders' -c '{CSV_TABLE}'"
SETTLE = "-c 'vacuum analyze orders' -c checkpoint"
ON_CONFLICT = "on conflict (id) do update set name = excluded.name, amount = excluded.amount"

# scripts/setup installs psycopg2 there.
TOOLS_PYTHON = HERE.parents[1] / ".tools/bin/python"
EXECUTEMANY = f"""'{TOOLS_PYTHON if TOOLS_PYTHON.exists() else sys.executable}' -c '
import csv, psycopg2, sys
rows = csv.reader(open("upserts.csv", newline="", encoding="utf-8")); next(rows)
with psycopg2.connect(sys.argv[1]) as db:
    db.cursor().executemany("insert into orders values (%s, %s, %s, %s, %s) {ON_CONFLICT}", rows)' "$PG" """

WORKLOADS = {
    "postgresql-to-csv": Workload(
        job("postgresql/to-csv", "$PG", "$PWD/out.csv"),
        {"psql": f"{PSQL} -c '\\copy orders to out.csv csv'"},
        f"sqlite3 :memory: '{CSV_TABLE}' '.import --csv out.csv orders' 'select * from orders order by id' | md5sum",
        f"{SEED_CSV}; {NEW_TABLE} -c '\\copy orders from orders.csv csv header' {SETTLE}",
        server="PG",
    ),
    # At most 200,000 rows, of which every second one is in the table already.
    "postgresql-upserts": Workload(
        job("postgresql/upsert", "$PWD/upserts.csv", "$PG"),
        {"python3 psycopg2": EXECUTEMANY},
        f"{PSQL} -At -c '{CSV_DIGEST}'",
        f"{SEED_CSV}; sqlite3 -csv -header source.db"
        " 'select id, name, status, amount, created_at from orders limit 200000' > upserts.csv",
        f"{NEW_TABLE} -c '\\copy orders from upserts.csv csv header where id % 2 = 0'"
        f" -c 'update orders set name = null, amount = 0' -c 'alter table orders add primary key (id)' {SETTLE}",
        "PG",
        floor={
            "psql staging table": f"{PSQL} -1 -c 'create temp table staged (like orders)'"
            f" -c '\\copy staged from upserts.csv csv header' -c 'insert into orders table staged {ON_CONFLICT}'"
        },
    ),
}
