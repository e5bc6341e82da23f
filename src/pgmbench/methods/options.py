"""The values that each option accepts. Its default belongs to the function that takes it."""

from functools import cache
from typing import Annotated, Any, Literal, NamedTuple

from annotated_types import Interval

from pgmbench.errors import InputError, unknown


class Option(NamedTuple):
    values: Any
    meaning: str


Count = Annotated[int, Interval(ge=0, le=1_000_000)]

OPTIONS = {
    "alpha": Option(Annotated[float, Interval(gt=0, lt=1)], "Significance level of the G-test."),
    "max_conditioning": Option(Count | None, "Most variables that a test is given."),
    "pool": Option(
        Literal["two-steps", "mmmb", "thesis"],
        "Where greedy seeks separators if it has no blankets: two-steps, mmmb or thesis.",
    ),
    "score": Option(Literal["bic", "bdeu", "k2", "jeffreys"], "bic, bdeu, k2 or jeffreys."),
    "ess": Option(Annotated[float, Interval(ge=1e-6, le=1e6)], "BDeu's equivalent sample size."),
    "max_parents": Option(Count | None, "Most parents of a node."),
    "tabu_length": Option(Count, "Graphs that tabu search remembers."),
    "budget": Option(
        Annotated[float, Interval(gt=0, le=1e6)],
        "Work allowed to MAX-SAT, gobnilp and asobs, as a multiple of the default.",
    ),
    "shared_child": Option(
        Literal["none", "penalty", "gain"],
        "What MAX-SAT makes of V-structures that share a child: none, penalty or gain.",
    ),
    "acyclic": Option(bool, "Whether MAX-SAT itself forbids directed cycles: true or false."),
}


def checked(name: str, value: object) -> Any:
    """The value as its proper type. Text, as from the command line, is converted."""
    from pydantic import ValidationError  # slow to import, and not needed without options

    if name not in OPTIONS:
        raise unknown("option", name, OPTIONS)
    try:
        return _adapter(name).validate_python(value.lower() if isinstance(value, str) else value)
    except ValidationError as error:
        reason = error.errors()[0]["msg"].replace("Input", "it")
        raise InputError(f"option {name} cannot be {value!r}: {reason}") from None


@cache
def _adapter(name: str) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(OPTIONS[name].values)
