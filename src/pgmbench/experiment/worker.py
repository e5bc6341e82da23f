"""The process in which runs happen. It reports each step, so that its supervisor can stop it."""

import os
import signal
import threading
import traceback
from functools import lru_cache, partial
from multiprocessing import parent_process
from multiprocessing.connection import Connection
from typing import NamedTuple

from pgmbench.clock import on_compiling
from pgmbench.experiment.plan import Job, Run
from pgmbench.experiment.runner import DataSet
from pgmbench.experiment.store import Result


class Starting(NamedTuple):
    """The worker begins a step of the first run that it has not finished."""

    stages: int  # a failure now is that of all runs that share the data set and this many stages
    seconds_used: float | None = None  # by the run so far; None for a step that is not timed


class Compiling(NamedTuple):
    begins: bool


class Failed(NamedTuple):
    result: Result


def work(job: Job, runs: list[Run], supervisor: Connection) -> None:
    """Send each run's result in turn. After a failure, a fresh worker takes over."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_die_with_supervisor, daemon=True).start()
    on_compiling(lambda begins: supervisor.send(Compiling(begins)))
    sample = partial(DataSet, job.network, job.samples, column_order=job.column_order)
    data_set = lru_cache(maxsize=1)(sample)
    try:
        for seed, method in runs:
            supervisor.send(Starting(0))
            finished = data_set(seed).run(method, lambda *step: supervisor.send(Starting(*step)))
            supervisor.send(Starting(len(finished)))
            supervisor.send(data_set(seed).measure(finished))
    except MemoryError:
        supervisor.send(Failed({"status": "out-of-memory", "cause": "an allocation was refused"}))
    except Exception as error:
        cause = traceback.format_exception_only(error)[-1].strip()
        details = {"cause": cause, "traceback": traceback.format_exc()}
        supervisor.send(Failed({"status": "error"} | details))


def _die_with_supervisor() -> None:
    supervisor = parent_process()
    assert supervisor is not None
    supervisor.join()
    os._exit(1)
