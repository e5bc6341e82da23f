"""Running a method's stages, one after the other."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from pgmbench.data.table import Table
from pgmbench.local.symmetry import build_skeleton
from pgmbench.methods.method import Stage


def run_stage(table: Table, stages: Sequence[Stage], previous: Any) -> Any:
    """Run the last of the stages on the result of the one before it."""
    stage = stages[-1]
    function = partial(stage.function, **stage.options)
    if stage.role == "learner":
        return function(table)
    if stage.role == "orientation":
        return function(table, previous)
    # Blankets are narrowed to neighbours with the learner's own tests.
    tests = {k: v for k, v in stages[0].settings if k in ("alpha", "max_conditioning")}
    return build_skeleton(table, previous, function, **tests)


def run_stages(table: Table, stages: Sequence[Stage], result: Any = None) -> Any:
    for count in range(1, len(stages) + 1):
        result = run_stage(table, stages[:count], result)
    return result
