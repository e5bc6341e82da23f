"""Holding a worker to the limits. Compiled code cannot be interrupted, so the worker is killed."""

import math
import multiprocessing
import signal
import time
from collections.abc import Iterator

import psutil

from pgmbench.experiment.config import Limits
from pgmbench.experiment.plan import Job, Run
from pgmbench.experiment.store import Result
from pgmbench.experiment.worker import Compiling, Failed, Starting, work

_POLL_SECONDS = 0.02


class Interrupted(Exception):
    """Someone asked the worker to stop, which says nothing about its run."""


def supervise(job: Job, runs: list[Run]) -> Iterator[tuple[Run, Result]]:
    """Yield a result for each run, be it a failure."""
    # Runs that begin with the same stages must follow each other to share them.
    waiting = sorted(runs, key=lambda run: (run.seed, repr(run.method.stages)))
    killed_before = None
    while waiting:
        watch = _Watch(job, waiting)
        for result in watch.results():
            yield waiting.pop(0), result
        if not waiting:
            return
        if watch.was_killed and killed_before != waiting[0]:
            killed_before = waiting[0]  # once may be a user's doing; twice is the system's
            continue
        failed = waiting[0]
        while waiting and _share(waiting[0], failed, watch.stages):
            yield waiting.pop(0), watch.failure


def _share(one: Run, other: Run, stages: int) -> bool:
    return one.seed == other.seed and one.method.stages[:stages] == other.method.stages[:stages]


class _Watch:
    """The life of one worker."""

    def __init__(self, job: Job, runs: list[Run]) -> None:
        self.limits: Limits = job.limits
        self.stages = 0  # as in the worker's last `Starting`
        self.deadline = math.inf
        self.compiling_since: float | None = None
        self.failure: Result = {}
        self.was_killed = False
        self.expected = len(runs)
        self.messages, sender = multiprocessing.Pipe(duplex=False)
        self.worker = multiprocessing.get_context("fork").Process(
            target=work, args=(job, runs, sender)
        )
        self.worker.start()
        sender.close()
        self.process = psutil.Process(self.worker.pid)

    def results(self) -> Iterator[Result]:
        """Until all have come, or `failure` says why the next will not."""
        try:
            while self.expected and not self.failure:
                if self._megabytes() > self.limits.memory_mb:
                    cause = f"used more than {self.limits.memory_mb} MB"
                    self.failure = {"status": "out-of-memory", "cause": cause}
                elif self.messages.poll(_POLL_SECONDS):
                    yield from self._receive()
                elif self.compiling_since is None and time.monotonic() > self.deadline:
                    self.failure = self._timeout()
        finally:
            self.worker.kill()
            self.worker.join()
            self.messages.close()

    def _receive(self) -> Iterator[Result]:
        try:
            message = self.messages.recv()
        except (EOFError, OSError):
            message = Failed(self._death())
        match message:
            case Starting(stages, used):
                self.stages = stages
                left = math.inf if used is None else self.limits.seconds - used
                self.deadline = time.monotonic() + left
            case Compiling(True):
                self.compiling_since = time.monotonic()
            case Compiling(False) if self.compiling_since is not None:
                self.deadline += time.monotonic() - self.compiling_since
                self.compiling_since = None
            case Failed(result):
                self.failure = result
            case dict():
                self.expected -= 1
                yield self._timeout() if message["seconds"] > self.limits.seconds else message

    def _megabytes(self) -> float:
        try:
            return self.process.memory_info().rss / 1e6
        except psutil.NoSuchProcess:
            return 0

    def _timeout(self) -> Result:
        return {"status": "timeout", "cause": f"took more than {self.limits.seconds:g} s"}

    def _death(self) -> Result:
        self.worker.join()
        code = self.worker.exitcode or 0
        if -code in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            raise Interrupted(f"the worker was stopped by {signal.Signals(-code).name}")
        if -code == signal.SIGKILL:
            self.was_killed = True
            return {"status": "out-of-memory", "cause": "killed by the system"}
        how = signal.Signals(-code).name if code < 0 else f"exit status {code}"
        return {"status": "error", "cause": f"the worker ended with {how}"}
