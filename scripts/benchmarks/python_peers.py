"""Print the least of several timings of one peer's call. An alarm ends it at the limit.

python python_peers.py DATA.csv ARITIES FUNCTION LIMIT_SECONDS REPEAT_SECONDS
"""

import signal
import sys
import time
from collections.abc import Callable

import pandas as pd


def pybnesian_pc(data: pd.DataFrame) -> Callable[[], object]:
    """With separating sets, as ours. Its G-test is as fast, but fails if G rounds below zero."""
    import pybnesian

    data = data.apply(lambda column: column.cat.rename_categories(str))
    return lambda: pybnesian.PC().estimate(pybnesian.ChiSquare(data), alpha=0.05, use_sepsets=True)


def _andrey(name: str, data: pd.DataFrame) -> Callable[[], object]:
    import andrey

    learn, codes = getattr(andrey, name), data.apply(lambda column: column.cat.codes).to_numpy()
    codes = codes[:, (codes != codes[0]).any(axis=0)]  # it refuses constant columns
    settings = {"score_func": "local_score_BDeu", "max_categories": 256}
    learn(codes[:, :3], **settings)  # whatever it compiles or imports first
    return lambda: learn(codes, **settings)


def andrey_ges(data: pd.DataFrame) -> Callable[[], object]:
    return _andrey("ges", data)


def andrey_boss(data: pd.DataFrame) -> Callable[[], object]:
    return _andrey("boss", data)


def main(path: str, arities: str, function: str, limit: str, repeat: str) -> None:
    data = pd.read_csv(path)
    for name, arity in zip(data, arities.split(","), strict=True):
        data[name] = pd.Categorical(data[name], range(int(arity)))
    call, times = globals()[function](data), [0.0]
    while sum(times) < float(repeat):
        signal.alarm(int(limit))
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    print(min(times[1:]))


if __name__ == "__main__":
    main(*sys.argv[1:])
