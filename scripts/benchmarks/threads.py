"""One large learn on one thread and on two: a wide random network (1,500 variables, 10,000 rows),
and a long one (50 and 200,000). Both cores must be free."""

from collections.abc import Iterator

import pandas as pd
from measuring import Row, Settings, best_time, warm_up

import pgmbench

METHODS = ["iamb", "mmpc", "hpc", "pc", "hc", "ges", "consensus"]
SHAPES = {"wide": (1500, 10_000), "long": (50, 200_000)}


def measure(settings: Settings) -> Iterator[Row]:
    for shape, (nodes, rows) in SHAPES.items():
        data = settings.data(settings.random(nodes), rows)
        for method in settings.among(METHODS):
            warm_up(method)
            pgmbench.learn(data.iloc[:30_000, :50], method, threads=2)  # the helpers' code
            (one, alone), (two, together) = (_timed(data, method, threads) for threads in (1, 2))
            case = {"shape": shape, "method": f"`{method}`", "one": one, "two": two}
            yield case | {"speed-up": one / two, "identical": alone == together}


def _timed(data: pd.DataFrame, method: str, threads: int) -> tuple[float, pgmbench.Graph]:
    graphs = []
    seconds = best_time(lambda: graphs.append(pgmbench.learn(data, method, threads=threads)), 1)
    return seconds, graphs[0]


def summary(times: pd.DataFrame) -> pd.DataFrame:
    methods = times.groupby("method", sort=False)
    table = pd.DataFrame({"Identical": methods["identical"].all().map({True: "yes", False: "NO"})})
    for shape, rows in times.set_index("method").groupby("shape", sort=False):
        table[f"Seconds on one, {shape}"], table[f"Speed-up, {shape}"] = (
            rows["one"],
            rows["speed-up"],
        )
    return table.reset_index(names="Method")
