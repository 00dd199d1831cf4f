"""A Python host: it gives a job its readings and a function, and prints the averages that the job gives back."""

from pathlib import Path

import scriptella

readings = [
    {"sensor": "Attic", "celsius": 21.5},
    {"sensor": "cellar", "celsius": 9.0},
    {"sensor": "attic", "celsius": 23.5},
]
scriptella.run(
    Path(__file__).with_name("averages.etl.xml"),
    sources={"readings": readings},
    sinks={"averages": lambda row: print(row["sensor"], row["average"])},
    functions={"host:clean": str.lower},
)
