"""Whole commands on 5,000 rows of ASIA, beside importing Numba and pandas. A first run begins with
an empty cache of compiled code."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from unittest import mock

import pandas as pd
from measuring import Row, Settings, best_time, command

IMPORTS = 'python -c "import numba, pandas"'


def measure(settings: Settings) -> Iterator[Row]:
    imports = partial(subprocess.run, [sys.executable, "-c", "import numba, pandas"], check=True)
    yield {"Command": f"`{IMPORTS}`", "Seconds": best_time(imports, 3)}
    with tempfile.TemporaryDirectory() as folder:
        command("sample", "asia", "-n", 5000, "-o", "asia.csv", folder=folder)()
        for line in ("--help", *(f"learn asia.csv{m}" for m in ("", " -m hc", " -m iamb"))):
            run = command(*line.split(), folder=folder)
            with mock.patch.dict(os.environ, NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=folder)):
                first, warm = best_time(run, 0), best_time(run, 3)
            yield {"Command": f"`pgmbench {line}`", "Seconds": warm, "First run": first}


def summary(times: pd.DataFrame) -> pd.DataFrame:
    return times.assign(**{"Over the imports": times["Seconds"] / times["Seconds"][0]})
