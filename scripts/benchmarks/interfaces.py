"""Seconds for every method through each interface, on a small random network (12 variables, 1,000
rows) and a large one (100 and 5,000). The workflow's figure is the row's `seconds`; the last lines
have its whole run, and a run that only makes the tables and figures again."""

import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd
import yaml
from measuring import Row, Settings, best_time, command, warm_up

import pgmbench
from pgmbench.data.writing import write_data
from pgmbench.experiment.rows import read_rows
from pgmbench.methods.method import parse_method
from pgmbench.methods.registry import SLOW, STEPS

SIZES = {"small": (12, 1000), "large": (100, 5000)}
METHODS = [name for name in STEPS["learner"] if name != "true-skeleton"]
METHODS += [f"hpc+{name}" for name in [*STEPS["correction"], *STEPS["orientation"]]]
METHODS = list({parse_method(name).name: name for name in METHODS[::-1]}.values())[::-1]


def measure(settings: Settings) -> Iterator[Row]:
    for size, (nodes, rows) in SIZES.items():
        methods = [m for m in settings.among(METHODS) if size == "small" or m not in SLOW]
        if methods:
            with tempfile.TemporaryDirectory() as folder:
                for row in _through_each(methods, settings, nodes, rows, Path(folder)):
                    yield {"size": size} | row


def _through_each(
    methods: list[str], settings: Settings, nodes: int, rows: int, folder: Path
) -> Iterator[Row]:
    network = settings.random(nodes)
    data = settings.data(network, rows)
    write_data(data, folder / "data.csv")
    for method in methods:
        warm_up(method)
    experiment = {"networks": network, "samples": rows, "seeds": [settings.seed]}
    experiment |= {"methods": methods, "column_order": "file"}
    (folder / "config.yaml").write_text(yaml.safe_dump({"experiments": {"timed": experiment}}))
    run = command("run", "--cores", 1, folder=folder)
    whole = best_time(run, 0)
    in_rows = read_rows(folder / "results/timed/runs.csv").set_index("method")["seconds"]
    for method in methods:
        yield {
            "method": f"`{method}`",
            "API": best_time(partial(pgmbench.learn, data, method, threads=1)),
            "CLI": best_time(command("learn", "data.csv", "-m", method, folder=folder)),
            "Workflow": in_rows[parse_method(method).label],
        }
    yield {"method": "The whole workflow", "Workflow": whole}
    shutil.rmtree(folder / "results/tables")
    yield {"method": "Its tables and figures", "Workflow": best_time(run, 0)}


def summary(times: pd.DataFrame) -> pd.DataFrame:
    sizes = {size: rows.set_index("method") for size, rows in times.groupby("size", sort=False)}
    columns = {f"{way}, {size}": sizes[size][way] for size in sizes for way in list(times)[2:]}
    return pd.concat(columns, axis=1).reset_index(names="Method")
