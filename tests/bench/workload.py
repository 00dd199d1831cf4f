"""What a workload is, and the inputs and digests that several of them share."""

from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent

TABLE = (
    "create table orders(id integer primary key, customer_id integer, name text, email text, status text,"
    " amount numeric, gift integer, created_at text, note text)"
)
CSV_TABLE = "create table orders(id bigint, name text, status text, amount numeric(12,2), created_at text)"
FIELDS = "id, customer.id, customer.name, customer.email, status, amount, gift::int, created_at, note"
PATHS = ["id", "customer.id", "customer.name", "customer.email", "status", "amount", "gift", "created_at", "note"]
COLUMNS = (
    "columns={id:'bigint', customer:'struct(id bigint, name text, email text)', status:'text', amount:'double',"
    " gift:'boolean', created_at:'text', note:'text', items:'json'}"
)
PYTHON_LOAD = f"""python3 -c '
import json, sqlite3, sys
db = sqlite3.connect("out.db"); db.execute("{TABLE}")
records = json.load(open(sys.argv[1])) if sys.argv[1].endswith("n") else map(json.loads, open(sys.argv[1]))
db.executemany("insert into orders values (?,?,?,?,?,?,?,?,?)", ((r["id"], c["id"], c["name"], c["email"], r["status"],
    r["amount"], r["gift"], r["created_at"], r.get("note")) for r in records for c in [r["customer"]]))
db.commit()'"""
SQLITE_DIGEST = (
    "sqlite3 out.db \"select id, customer_id, name, email, status, printf('%.2f', amount), gift, created_at,"
    " coalesce(note, '') from orders order by id\" | md5sum"
)
CSV_DIGEST = "select count(*), sum(id), sum(length(name)), cast(sum(round(amount * 100)) as bigint) from orders"
JSONL_DIGEST = "wc -l < out.jsonl; awk 'NR % 50 == 1' out.jsonl | jq -cS 'del(._id)' | md5sum"
SEED_DB = f"[ -e source.db ] || {{ {PYTHON_LOAD} orders.jsonl && mv out.db source.db; }}"
SEED_ARRAY = "[ -e orders.json ] || sed '1s/^/[/; $!s/$/,/; $s/$/]/' orders.jsonl > orders.json"
SEED_CSV = (
    f"{SEED_DB}; [ -e orders.csv ] || sqlite3 -csv -header source.db"
    " 'select id, name, status, amount, created_at from orders' > orders.csv"
)


def job(name: str, source: str, target: str) -> str:
    return f'scriptella --quiet -Din="{source}" -Dout="{target}" "{HERE}/jobs/{name}.etl.xml"'


@dataclass
class Workload:
    ours: str
    peers: dict[str, str]
    digest: str
    seed: str = ":"
    reset: str = ":"
    server: str = ""
    floor: dict[str, str] = field(default_factory=dict)  # the target's own cost, with no source to parse
