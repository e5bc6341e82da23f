"""Ranking many methods at once, and the effect of each choice that makes up a method.

Networks differ in SHD a hundredfold, so methods are compared by rank, and by ratios of SHD + 1.
Seeds and sizes of one network are not independent evidence about networks in general, so they
are averaged first, and tests pair over networks.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from pgmbench.metrics.significance import confidence_radius, holm, wilcoxon
from pgmbench.report.cells import DATA_SET, Cell, Results
from pgmbench.report.tables import Table, p_text

IDS = ["cross-ranking", "cross-effects"]
CHOICES = ["learner", "correction", "orientation"]


class Cross:
    """Log SHD by data set and method, for the data sets on which every method has a result."""

    def __init__(self, results: Results) -> None:
        rows = results.rows
        self.choices = rows.drop_duplicates("method").set_index("method")[CHOICES]
        rows = rows[rows["status"] == "ok"].drop_duplicates([*DATA_SET, "method"])
        wide = rows.pivot(index=DATA_SET, columns="method")
        self.failed = [name for name in self.choices.index if name not in set(rows["method"])]
        self.choices = self.choices.drop(self.failed)
        methods = self.choices.index
        self.log_shd = np.log1p(wide["shd"][methods].astype(float)) if len(methods) else wide
        self.left_out = int(self.log_shd.isna().any(axis=1).sum())
        self.log_shd = self.log_shd.dropna()
        self._rows = rows.set_index(DATA_SET).loc[self.log_shd.index]

    @cached_property
    def by_network(self) -> pd.DataFrame:
        return self.log_shd.groupby("network").mean()

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """A row for each method, best first."""
        ranks = (
            self.log_shd.rank(axis=1).groupby("network").mean().mean().sort_values(kind="stable")
        )
        behind = self.by_network[ranks.index].sub(
            self.by_network[ranks.index[:1]].sum(axis=1), axis=0
        )
        runs = self._rows.assign(log_seconds=np.log(self._rows["seconds"].clip(1e-6)))
        log_seconds = runs.groupby(["method", "network"])["log_seconds"].mean()
        return pd.DataFrame(
            {
                "rank": ranks,
                "ratio": np.exp(behind.mean()),
                "p": _corrected_p(behind),
                "seconds": np.exp(log_seconds.groupby("method").mean()),
                "unproved": runs.groupby("method")["unproved"].sum(),
            },
            index=ranks.index,
        )

    def levels(self, choice: str) -> pd.DataFrame:
        """By network, the mean log SHD of the methods with each level of one choice."""
        pipelines = self.choices[self.choices["correction"] != ""]
        return self.by_network[pipelines.index].T.groupby(pipelines[choice], sort=False).mean().T

    def effects(self, choice: str) -> pd.DataFrame:
        """Each level against the first: the ratio, its 95% interval, and the networks it wins."""
        levels = self.levels(choice)
        change = levels.sub(levels.iloc[:, :1].sum(axis=1), axis=0)
        radius = confidence_radius(change.std(), len(change))
        return pd.DataFrame(
            {
                "ratio": np.exp(change.mean()),
                "low": np.exp(change.mean() - radius),
                "high": np.exp(change.mean() + radius),
                "wins": (change < 0).sum(),
                "p": _corrected_p(change),
            }
        )

    @property
    def basis(self) -> str:
        note = f" It rests on {len(self.log_shd):,} data sets from {len(self.by_network)} networks."
        if self.left_out:
            note += f" {self.left_out:,} more, on which some method has no result, are left out."
        return note + (f" No result at all: {', '.join(self.failed)}." if self.failed else "")


def _corrected_p(differences: pd.DataFrame) -> pd.Series:
    """For each column but the first, which is the baseline."""
    others = differences.iloc[:, 1:]
    p = holm(np.array([wilcoxon(column.to_numpy()) for _, column in others.items()]))
    return pd.Series(p, others.columns).reindex(differences.columns)


def tables(results: Results) -> Iterator[Table]:
    cross = Cross(results)
    tests = "p is from Wilcoxon's signed-rank test over networks, with Holm's correction."
    rows: dict[str, list[Cell | str]] = {
        name: [f"{m.rank:.1f}", f"{m.ratio:.3f}", p_text(m.p), f"{m.seconds:.4f}", str(m.unproved)]
        for name, m in zip(cross.ranking.index, cross.ranking.itertuples(), strict=True)
    }
    caption = (
        "Methods by mean rank in SHD. The ratio is of SHD + 1 to the first method's, and with the "
        f"CPU time is a geometric mean; {tests} Unproved runs spent their budget.{cross.basis}"
    )
    headings = ("Mean rank", "SHD ratio", "p", "Seconds", "Unproved")
    yield Table("cross-ranking", caption, "Method", [(h,) for h in headings], rows)

    rows = {
        f"{choice}: {e.Index}": [*(f"{x:.3f}" for x in e[1:4]), str(e.wins), p_text(e.p)]
        for choice in CHOICES
        for e in cross.effects(choice).itertuples()
    }
    caption = (
        "The effect of each choice, averaged over the other two: the geometric mean ratio of "
        "SHD + 1 to that of the first of its kind, with its 95% interval over networks; "
        f"{tests}{cross.basis}"
    )
    headings = ("SHD ratio", "From", "To", "Networks won", "p")
    yield Table("cross-effects", caption, "Choice", [(h,) for h in headings], rows)


def findings(tables: dict[str, Table]) -> Iterator[str]:
    ranking = tables["cross-ranking"].rows
    for method, (rank, *_) in list(ranking.items())[:1]:
        yield f"{method} ranks first of {len(ranking)} methods in SHD, with a mean rank of {rank}."
    for choice, (ratio, _, high, *_) in tables["cross-effects"].rows.items():
        if float(str(high)) < 1:
            yield f"{choice} lowers SHD + 1 to {ratio} times that of the first of its kind."
