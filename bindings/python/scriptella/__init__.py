"""An embeddable ETL engine: jobs that move rows between JSON, CSV, text, SQLite, PostgreSQL, MongoDB and Python.

>>> report = scriptella.run("load.etl.xml", properties={"day": "2027-03-01"})
>>> report.outcome
'success'
"""

import importlib
from typing import TYPE_CHECKING

from . import _native
from ._commands import copy, copy_job_text, execute_sql, flatten
from ._job import Job, RunOptions, run
from ._report import Cancelled, ConnectionMetrics, Diagnostic, ElementMetrics, EtlError, Metrics, Progress, Report, ReportError

__version__ = _native.version()
__all__ = [
    "Cancelled",
    "ConnectionMetrics",
    "Diagnostic",
    "ElementMetrics",
    "EtlError",
    "Job",
    "Metrics",
    "Progress",
    "Report",
    "ReportError",
    "RunOptions",
    "copy",
    "copy_job_text",
    "execute_sql",
    "flatten",
    "run",
]

if TYPE_CHECKING:
    from . import dask as dask
else:

    def __getattr__(name):
        """Dask is optional and slow to import, so `scriptella.dask` loads on first use."""
        if name == "dask":
            return importlib.import_module(".dask", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
