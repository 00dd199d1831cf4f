"""MongoDB loads that replace or change documents by key. Give them --count 200000."""

from workload import Workload, job

IMPORT = 'mongoimport --quiet --uri "$MONGO" -c keyed --maintainInsertionOrder'
SEED = (
    "jq -c '{_id: .id} + .' orders.jsonl > keyed.jsonl; jq -c '{_id, status}' keyed.jsonl > changes.jsonl;"
    " jq -c '{_id, status: \"old\"}' keyed.jsonl > old.jsonl"
)
DIGEST = (
    'mongoexport --quiet --uri "$MONGO" -c keyed -q \'{"_id": {"$mod": [500, 1]}}\' --sort \'{"_id": 1}\' | jq -cS . | md5sum'
)
RESET = f"{IMPORT} --drop old.jsonl"

WORKLOADS = {
    "mongodb-replace": Workload(
        job("mongodb/save", "$PWD/keyed.jsonl", "$MONGO"),
        {"mongoimport": f"{IMPORT} --mode upsert keyed.jsonl"},
        DIGEST,
        SEED,
        RESET,
        "MONGO",
    ),
    "mongodb-update": Workload(
        job("mongodb/update", "$PWD/changes.jsonl", "$MONGO"),
        {"mongoimport": f"{IMPORT} --mode merge changes.jsonl"},
        DIGEST,
        SEED,
        RESET,
        "MONGO",
    ),
}
