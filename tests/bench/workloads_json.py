"""JSON of other shapes, and jobs that compute. Each peer does the same work in bulk."""

from workload import COLUMNS, HERE, JSONL_DIGEST, SEED_ARRAY, SEED_CSV, Workload, job
from workloads_main import duckdb_reshape

LINES, OUT = "$PWD/orders.jsonl", "$PWD/out.jsonl"
FROM_ORDERS = f"from read_json('orders.jsonl', {COLUMNS})"
# Every twentieth order, among 292 more fields.
SEED_WIDE = """[ -e wide.jsonl ] || python3 -c '
import itertools, json
for line in itertools.islice(open("orders.jsonl"), 0, None, 20):
    order = json.loads(line)
    more = {f"field_{i}": [order["id"] + i, order["status"], None, order["amount"]][i % 4] for i in range(292)}
    print(json.dumps(more | order, separators=(",", ":")))' > wide.jsonl"""
SEED_ENVELOPE = f"""{SEED_ARRAY}; [ -e envelope.json ] ||
    (echo '{{"page": {{"next": null}}, "result": {{"orders":'; cat orders.json; echo ', "more": false}}}}') > envelope.json"""
SEED_STAGES = f"{SEED_CSV}; printf 'status,stage\\nnew,open\\npaid,open\\nshipped,done\\n' > stages.csv"


def duckdb_jsonl(query: str) -> dict[str, str]:
    return {"duckdb": f"duckdb -c \"copy ({query}) to 'out.jsonl' (format json)\""}


WORKLOADS = {
    "pretty-reshape": Workload(
        job("reshape", "$PWD/pretty.json", OUT),
        {"duckdb": duckdb_reshape("pretty.json")},
        JSONL_DIGEST,
        "[ -e pretty.json ] || (echo '['; jq . orders.jsonl | sed '$!s/^}$/},/'; echo ']') > pretty.json",
    ),
    "wide-reshape": Workload(
        job("reshape", "$PWD/wide.jsonl", OUT), {"duckdb": duckdb_reshape("wide.jsonl")}, JSONL_DIGEST, SEED_WIDE
    ),
    "envelope-path": Workload(
        job("json/envelope", "$PWD/envelope.json", OUT),
        # DuckDB needs far longer to take the envelope apart, so it is given the bare array.
        duckdb_jsonl(f"select id as 'order', customer.name as buyer from read_json('orders.json', {COLUMNS})"),
        JSONL_DIGEST,
        SEED_ENVELOPE,
    ),
    "nested-arrays": Workload(
        job("json/items", LINES, OUT),
        duckdb_jsonl(
            "select id as 'order', unnest(items, recursive := true) from read_json('orders.jsonl',"
            " columns = {id: 'bigint', items: 'struct(sku text, qty integer)[]'})"
        ),
        JSONL_DIGEST,
    ),
    "globals-totals": Workload(
        job("json/totals", LINES, OUT),
        duckdb_jsonl(f"select status, (sum(amount::decimal(12, 2)) * 100)::bigint as cents {FROM_ORDERS} group by 1"),
        "sort out.jsonl",
    ),
    "globals-counter": Workload(
        job("json/counter", LINES, OUT),
        duckdb_jsonl(f"select row_number() over () as n, id as 'order' {FROM_ORDERS} where status != 'cancelled'"),
        JSONL_DIGEST,
    ),
    "jexl-loop": Workload(
        job("json/loop", "$(< count)", OUT),
        duckdb_jsonl("select n, n * n as square, 'no-' || n as code from generate_series(1, $(< count)) t(n) where n % 3 != 0"),
        "md5sum < out.jsonl",
        "wc -l < orders.jsonl > count",
    ),
    "string-methods": Workload(
        job("json/strings", LINES, OUT),
        duckdb_jsonl(
            "select upper(trim(customer.name)) as name, replace(created_at[1:10], '-', '/') as 'day',"
            f" split_part(customer.email, '@', 2) as domain, status || '-' || id as 'label' {FROM_ORDERS}"
        ),
        JSONL_DIGEST,
    ),
    "regex-methods": Workload(
        job("json/regexes", LINES, OUT),
        duckdb_jsonl(
            r"select regexp_replace(created_at, '^(\d+)-(\d+)-(\d+).*', '\3.\2.\1') as 'day',"
            rf" regexp_replace(customer.email, '\d', '#', 'g') as masked {FROM_ORDERS}"
            r" where regexp_full_match(customer.email, '[a-z]\d*[1-9]@\w+\.com')"
        ),
        JSONL_DIGEST,
    ),
    "formulas-lookups": Workload(
        f'scriptella --quiet -Din="$PWD" "{HERE}/jobs/json/formulas.xml"',
        {
            "duckdb": r"""duckdb -c "copy (select 'A' || lpad(id, 9, '0'), upper(stage),"""
            r" regexp_extract(created_at, '-(\d+)-', 1), if(id::bigint % 10 < 3, 'fast', 'slow')"
            " from read_csv('orders.csv', all_varchar = true) o join 'stages.csv' s using (status)"
            " where status not ilike 'cancel%') to 'out.csv' (header false)\""
        },
        "sort out.csv | md5sum",
        SEED_STAGES,
    ),
}
