"""Whether a source's claim that one method beats another holds, in file order and shuffled."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from pgmbench.metrics.significance import LEVEL, sign_test
from pgmbench.report.cells import Cell, Key, Results, tested
from pgmbench.report.chapter3 import LEARNERS
from pgmbench.report.tables import Table

ORDERS = ("file", "shuffled")


class Claim(NamedTuple):
    """A method is learner+correction+orientation, and a learner of * stands for each of chapter
    3's four."""

    metric: str
    winner: str
    loser: str


OF_SLIDES = {
    "SGS3 beats GES on BDeu": Claim("bdeu", "sgs3++", "ges++"),
    "SGS3 beats LAGD on BDeu": Claim("bdeu", "sgs3++", "lagd++"),
    "LAGD beats GES on BDeu": Claim("bdeu", "lagd++", "ges++"),
    "Swaps raise BDeu: SGS2 beats SGS1": Claim("bdeu", "sgs2++", "sgs1++"),
    "Iterative moves do: SGS3 beats SGS2": Claim("bdeu", "sgs3++", "sgs2++"),
    "SGS3 beats GES on edge errors": Claim("hamming", "sgs3++", "ges++"),
    "SGS3 beats LAGD on edge errors": Claim("hamming", "sgs3++", "lagd++"),
}
OF_CHAPTER_5 = {
    "TopTrSPN beats SPN-t on likelihood": Claim("log_likelihood", "toptrspn++", "learnspn++"),
    "TopTrSPN beats SPN-t on queries": Claim("cll_q30_e50", "toptrspn++", "learnspn++"),
    "TopTrSPN beats Top2TrSPN": Claim("log_likelihood", "toptrspn++", "top2trspn++"),
    "TopTrSPN learns its structure sooner": Claim("structure_seconds", "toptrspn++", "learnspn++"),
}


def of_slides(results: Results) -> Iterator[Table]:
    caption = "The slides' claims, by the order of the columns. A case is a network and size."
    yield claims_table("sgs-claims", caption, OF_SLIDES, results)


def of_chapter_5(results: Results) -> Iterator[Table]:
    caption = (
        "Chapter 5's claims, with the first tenth of the rows as the target, and with a random "
        "tenth. A case is a data set."
    )
    yield claims_table("spn-claims", caption, OF_CHAPTER_5, results, "row_order", "two-sample")


def claims_table(
    id: str,
    caption: str,
    claims: Mapping[str, Claim],
    results: Results,
    order: str = "column_order",
    kind: str = "paired",
) -> Table:
    by_order = [results.where(order, value) for value in ORDERS]
    rows: dict[str, list[Cell | str]] = {
        label: [text for part in by_order for text in _judged(part, claim, kind)]
        for label, claim in claims.items()
    }
    caption += (
        f" It is won or lost if a {kind} t-test over its runs gives p < 0.05. A claim holds, or is "
        "reversed, if a sign test on wins and losses gives p < 0.05; as cases share data, that is "
        "a summary and no exact test."
    )
    return Table(
        id, caption, "Claim", [*product(ORDERS, ("cases", "won", "lost", "verdict"))], rows
    )


def key_of(method: str, network: str, samples: int, metric: str, learner: str = "") -> Key:
    first, correction, orientation = method.replace("*", learner).split("+")
    return Key(network, samples, first, correction, orientation, metric)


def _judged(results: Results, claim: Claim, kind: str) -> list[str]:
    learners = LEARNERS if "*" in claim.loser else [""]
    cases = [
        [key_of(method, network, samples, claim.metric, learner) for method in claim[1:]]
        for network, samples, learner in product(results.networks, results.sizes, learners)
    ]
    verdicts = Counter(
        tested(results, winner, results, loser, kind).verdict
        for winner, loser in cases
        if results.by_seed(winner) and results.by_seed(loser)
    )
    won, lost = verdicts["better"], verdicts["worse"]
    verdict = "unclear" if verdicts else "-"
    if sign_test(won, lost) < LEVEL:
        verdict = "holds" if won > lost else "reversed"
    return [str(verdicts.total()), str(won), str(lost), verdict]


def findings(tables: dict[str, Table]) -> Iterator[str]:
    """Of the first table: the claims whose verdict depends on the order."""
    for claim, row in next(iter(tables.values())).rows.items():
        in_file_order, shuffled = row[3::4]
        if in_file_order != shuffled and "-" not in (in_file_order, shuffled):
            yield f"{claim}. In file order: {in_file_order}; shuffled: {shuffled}."
