"""Our cells beside the published ones. This is the only module that reads those.

A cell agrees when the gap is at most 1.5 standard deviations of our own seeds, or at most a floor:
1 for counts and SHD, 0.05 for ratios, 1% for scores. The rule was fixed before any run.

python -m pgmbench.report.replication FOLDER CELLS_CSV...
"""

import csv
import math
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pgmbench.files import PathLike, write_csv, write_text
from pgmbench.report.cells import Cell, Key
from pgmbench.report.tables import Table, write_table

PUBLISHED = Path(__file__).with_name("published.csv")

_COUNTS = ("nodes", "arcs", "parameters", "max_in_degree", "asymmetric_pairs", "shd", "hamming")
_RATIOS = ("d_sym", "precision", "recall")
_SCORES = ("bic", "bdeu")
_ROUNDING = 1e-9


class Published(NamedTuple):
    value: float = math.nan
    note: str = ""


@cache
def _published() -> dict[tuple[str, Key], Published]:
    cells = {}
    with PUBLISHED.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            learner = "mmpc-2018" if row["learner"] == "mmpc" else row["learner"]
            stages = learner, row["correction"], row["orientation"]
            key = Key(row["dataset"], int(row["samples"] or 0), *stages, row["metric"])
            cells[row["table"], key] = Published(float(row["value"] or "nan"), row["note"])
    return cells


def published(table: str, key: Key) -> Published:
    return _published().get((table, key), Published())


def _counterpart(table: Table, key: Key) -> Published:
    return published(
        table.id, key._replace(samples=table.printed_samples.get(key.samples, key.samples))
    )


def agrees(metric: str, ours: Cell, theirs: Published) -> bool | None:
    """None for a cell that is not judged: a time, a maximum, a count of tests, or a suspect one."""
    was_run = ours.planned > 0 or not math.isnan(ours.value)
    if theirs.note in ("+", "-", "~"):
        return ours.mark == theirs.note if was_run else None
    if metric not in _COUNTS + _RATIOS + _SCORES or "suspect" in theirs.note or not was_run:
        return None
    if "n.e." in theirs.note:
        return ours.mark == "n.e."
    if math.isnan(theirs.value):
        return None
    floor = 1 if metric in _COUNTS else 0.05 if metric in _RATIOS else abs(theirs.value) / 100
    return bool(abs(ours.value - theirs.value) <= np.fmax(1.5 * ours.sd, floor) + _ROUNDING)


def same_sign(table: Table, key: Key) -> bool | None:
    """Does the cell differ from its baseline in the published direction, if there is one?"""
    cell = table.cells[key]
    if cell.baseline is None or (key.metric != "d_sym" and cell.baseline not in table.cells):
        return None
    ours, theirs = cell.value, _counterpart(table, key)
    difference = theirs.value
    if key.metric != "d_sym":  # which is a difference already
        baseline = _counterpart(table, cell.baseline)
        ours -= table.cells[cell.baseline].value
        difference -= math.nan if "suspect" in baseline.note else baseline.value
    if "suspect" in theirs.note or math.isnan(ours + difference) or difference == 0:
        return None
    return bool(ours * difference > 0)


def compare_tables(tables: Iterable[Table]) -> pd.DataFrame:
    """A row for each cell."""
    return pd.DataFrame([row for table in tables for row in _rows(table)])


def _rows(table: Table) -> Iterator[dict[str, Any]]:
    for key, cell in table.cells.items():
        theirs = _counterpart(table, key)
        comparable = key.samples not in table.printed_samples.values()
        agreement = agrees(key.metric, cell, theirs) if comparable else None
        yield {
            "table": table.id,
            **key._replace(samples=key.samples or "")._asdict(),  # type: ignore[arg-type]
            "published": theirs.value,
            "published_note": theirs.note,
            "ours": cell.value,
            "ours_note": cell.mark,
            "sd": cell.sd,
            "runs": cell.runs or "",
            "unproved": cell.unproved or "",
            "judged": agreement is not None,
            "agrees": agreement,
            "same_sign": same_sign(table, key) if comparable else None,
            "verdict": cell.verdict,
            "p": cell.p,
            "pairs": cell.pairs or "",
        }


def summary(comparison: pd.DataFrame) -> Table:
    """For each table and for all, how many cells agree and how many signs."""
    groups = [*comparison.groupby("table", sort=False), ("All", comparison)]
    rows: dict[str, list[Cell | str]] = {
        str(id): [*_share(cells["agrees"]), *_share(cells["same_sign"])] for id, cells in groups
    }
    caption = (
        "Cells that agree with the published ones, and differences from a baseline that have the "
        "published sign."
    )
    columns: list[tuple[str, ...]] = [
        (what, part) for what in ("Cells", "Signs") for part in ("judged", "agree", "share")
    ]
    return Table("replication", caption, "Table", columns, rows)


def _share(outcomes: pd.Series) -> list[str]:
    judged, agree = int(outcomes.count()), int(outcomes.eq(True).sum())
    return [str(judged), str(agree), f"{agree / judged:.1%}" if judged else "-"]


def write_frame(path: PathLike, frame: pd.DataFrame) -> None:
    write_csv(path, [frame.columns, *frame.astype(object).where(frame.notna(), None).to_numpy()])


def write_replication(folder: str, *cells_files: str) -> None:
    """Join the studies' cells into replication.csv, and sum them up."""
    header, *_ = parts = [Path(path).read_text("utf-8").partition("\n") for path in cells_files]
    joined = Path(folder, "replication.csv")
    write_text(joined, "".join([*header[:2], *(body for _, _, body in parts)]))
    comparison = pd.read_csv(joined, dtype={"table": str}, usecols=["table", "agrees", "same_sign"])
    write_table(summary(comparison), Path(folder, "tables"))


if __name__ == "__main__":
    write_replication(*sys.argv[1:])
