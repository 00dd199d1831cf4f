#!/usr/bin/env python3
"""Prints COUNT seeded orders as JSON Lines, as untidy as real exports are.

Keys come in any order, optional fields are missing, unknown ones are added, and each line has its own habits of
spacing and escaping. Give it to `bench.py --generator`.
"""

import json
import random
import sys

NAMES = ["Ada Park", "José Núñez", "李伟", "Zoë O'Neil", "Иван Петров", 'Sam "Sparks" Okafor', "Mia Rossi 🚀"]
WORDS = ["leave", "parcel", "behind", "the", "gate", "café", "ring", "twice,", "C:\\orders", "a/b", "\t", "\n", "№7"]
SEPARATORS = [(",", ":"), (", ", ": "), (", ", " : ")]


def shuffled(rng: random.Random, members: dict[str, object]) -> dict[str, object]:
    return dict(rng.sample(list(members.items()), len(members)))


def prose(rng: random.Random, words: int) -> str:
    return " ".join(rng.choices(WORDS, k=words))


def order(rng: random.Random, number: int) -> dict[str, object]:
    customer = rng.randrange(50_000)
    items = [{"sku": f"SKU-{rng.randrange(9999)}", "qty": rng.randint(1, 5)} for _ in range(rng.randint(0, 4))]
    record: dict[str, object] = {
        "id": number,
        "customer": shuffled(rng, {"id": customer, "name": rng.choice(NAMES), "email": f"c{customer}@example.com"}),
        "status": rng.choice(["new", "paid", "shipped", "cancelled"]),
        "amount": rng.randrange(100, 500_000) / 100,
        "gift": rng.random() < 0.1,
        "created_at": f"2026-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}T{rng.randrange(24):02}:00:00Z",
        "items": [shuffled(rng, item) for item in items],
    }
    if rng.random() < 0.6:
        record["note"] = rng.choice([None, "Note: " + prose(rng, 400 if rng.random() < 0.02 else 5) + "."])
    if rng.random() < 0.3:
        record["trace"] = {"hops": [rng.randrange(256) for _ in range(4)], "score": rng.random() * 1e-6}
    if rng.random() < 0.2:
        record[f"extra_{rng.randrange(12)}"] = prose(rng, 8)
    return shuffled(rng, record)


def main() -> None:
    rng = random.Random(2)
    for number in range(1, int(sys.argv[1]) + 1):
        print(json.dumps(order(rng, number), ensure_ascii=rng.random() < 0.5, separators=rng.choice(SEPARATORS)))


if __name__ == "__main__":
    main()
