"""Running a method's stages, one after the other."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pgmbench.arrays import Bools
from pgmbench.data.table import Table
from pgmbench.errors import InputError
from pgmbench.local.symmetry import build_skeleton
from pgmbench.methods.method import Stage
from pgmbench.search.solution import Solution


class Task(NamedTuple):
    table: Table
    seed: int = 1
    truth: Bools | None = None  # known only in experiments


def run_stage(task: Task, stages: Sequence[Stage], previous: Any) -> Any:
    """Run the last of the stages on the result of the one before it."""
    stage = stages[-1]
    if "truth" in stage.needs and task.truth is None:
        raise InputError(f"{stage.name} exists only in experiments; `orient` takes a skeleton")
    supplied = {name: getattr(task, name) for name in stage.needs}
    function = partial(stage.function, **stage.options, **supplied)
    if stage.role == "correction":
        # Blankets are narrowed to neighbours with the learner's own tests.
        tests = {k: v for k, v in stages[0].settings if k in ("alpha", "max_conditioning")}
        return build_skeleton(task.table, previous, function, **tests)
    result = function(task.table) if stage.role == "learner" else function(task.table, previous)
    return Solution(result) if isinstance(result, np.ndarray) else result


def run_stages(task: Task, stages: Sequence[Stage], result: Any = None) -> Any:
    for count in range(1, len(stages) + 1):
        result = run_stage(task, stages[:count], result)
    return result
