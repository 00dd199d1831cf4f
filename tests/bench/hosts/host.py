"""host JOB RUNS COUNT. See ../embedding.py."""

import sys
import time

import scriptella

runs, count, total = int(sys.argv[2]), int(sys.argv[3]), 0


def produce():
    return ({"id": n, "name": "Ada Park", "amount": n / 4} for n in range(1, count + 1))


def consume(record):
    global total
    total += record["id"]


start = time.perf_counter()
job = scriptella.Job.from_file(sys.argv[1])
for _ in range(runs):
    job.run(sources={"source": produce}, sinks={"sink": consume}, functions={"host:abs": abs})
print(time.perf_counter() - start, total)
