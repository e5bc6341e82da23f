"""Each peer's time over that of `pgmbench.learn`, on one thread, warm: geometric means over the 16
networks at 5,000 rows."""

import math
from collections.abc import Iterator
from functools import partial

import pandas as pd
from measuring import Row, Settings, best_time, geometric_mean, warm_up
from peering import handed_over, peer_seconds

import pgmbench
from pgmbench.data.repository import NETWORKS

PEERS = {
    "gs": ["bnlearn"],
    "iamb": ["bnlearn"],
    "si-hiton-pc": ["bnlearn"],
    "hpc": ["bnlearn"],
    "chow-liu": ["bnlearn"],
    "mmpc+search": ["bnlearn"],
    "mmpc": ["bnlearn", "PyBNesian"],
    "pc": ["bnlearn", "PyBNesian", "andrey-core", "pyAgrum"],
    "hc": ["bnlearn", "PyBNesian", "pyAgrum", "andrey-core"],
    "tabu": ["bnlearn", "pyAgrum"],
    "ges": ["andrey-core"],
    "boss": ["andrey-core"],
    "lagd": ["Weka"],
}
_PATIENT_SECONDS, _ENOUGH = 10, 100


def measure(settings: Settings) -> Iterator[Row]:
    named = [(name, int(rows)) for name, _, rows in (i.rpartition(":") for i in settings.inputs)]
    return beside_peers(named or [(name, 5000) for name in NETWORKS], settings)


def beside_peers(inputs: list[tuple[str, int]], settings: Settings) -> Iterator[Row]:
    """A peer is stopped at the limit or once it has taken enough times as long as we; a later
    peer also once it is slower than an earlier one. Its ratio is then a lower bound."""
    for method in settings.among(PEERS):
        warm_up(method)
    for network, rows in inputs:
        data = settings.data(network, rows)
        with handed_over(data) as folder:
            for method in settings.among(PEERS):
                ours = best_time(partial(pgmbench.learn, data, method, threads=1))
                limit = min(settings.limit, max(_PATIENT_SECONDS, _ENOUGH * ours))
                case = {"network": network, "rows": rows, "method": method, "seconds": ours}
                for peer in PEERS[method]:
                    theirs = peer_seconds(peer, method, folder, limit)
                    stopped, theirs = math.isinf(theirs), limit if math.isinf(theirs) else theirs
                    found = {"peer_seconds": theirs, "stopped": stopped, "ratio": theirs / ours}
                    yield case | {"peer": peer} | found
                    limit = min(limit, max(theirs, 1)) if not math.isnan(theirs) else limit


def summary(times: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame([_line(*group) for group in times.groupby("method", sort=False)])


def _line(method: str, times: pd.DataFrame) -> Row:
    ran = times.dropna(subset="ratio")
    fastest = ran.sort_values("ratio", kind="stable").drop_duplicates(["network", "rows"])
    return {
        "Method": f"`{method}`",
        "bnlearn": geometric_mean(ran.loc[ran["peer"] == "bnlearn", "ratio"]),
        "Fastest peer": geometric_mean(fastest["ratio"]),
        "Least": fastest["ratio"].min(),
        "Cases under 3": int((fastest["ratio"] < 3).sum()),
        "Lower bounds": int(fastest["stopped"].sum()),
        "Peers' failures": len(times) - len(ran),
        "Most often fastest": "".join(fastest["peer"].mode()[:1]),
    }
