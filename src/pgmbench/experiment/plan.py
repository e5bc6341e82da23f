"""From a config to jobs: batches of runs that share data sets and stages."""

import json
import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from pgmbench.data.repository import checksum, network_file
from pgmbench.experiment.config import Experiment, Limits, network_label
from pgmbench.methods.method import Method, parse_method
from pgmbench.methods.registry import SLOW
from pgmbench.sources import digest, fingerprint

MOST_METHODS = 400  # of a job, whose description must fit on a command line
_SUPERVISOR_MB = 300

# These say which functions run with which options, and a run's key names both itself.
_NOT_IN_KEYS = ("pgmbench.methods.registry", "pgmbench.methods.options")


class Run(NamedTuple):
    seed: int
    method: Method


@dataclass(frozen=True)
class Job:
    network: str
    samples: int
    seeds: list[int]
    column_order: str
    methods: list[Method]
    limits: Limits

    @property
    def runs(self) -> list[Run]:
        return [Run(seed, method) for seed in self.seeds for method in self.methods]

    @property
    def memory_mb(self) -> int:
        """What to ask of a cluster, so that our own limit is met first and gives a row."""
        return self.limits.memory_mb + _SUPERVISOR_MB

    @cached_property
    def data_key(self) -> str:
        """Stands for the data sets, but for their seeds."""
        return digest(checksum(network_file(self.network)), self.samples, self.column_order)

    def key(self, run: Run) -> str:
        """Changes exactly when the run's data, its method or their source does."""
        return digest(self.data_key, run.seed, method_key(run.method))

    @cached_property
    def name(self) -> str:
        """A file name that changes whenever the job's rows might."""
        label = re.sub(r"[^A-Za-z0-9_]+", "_", network_label(self.network))[:40]
        keys = [method_key(method) for method in self.methods]
        return f"{label}-{self.samples}-{digest(self.to_json(), self.data_key, keys)[:10]}"

    def to_json(self) -> str:
        methods = [(method.name, dict(method.chosen)) for method in self.methods]
        fields = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return json.dumps(fields | {"methods": methods, "limits": self.limits.model_dump()})

    @classmethod
    def from_json(cls, text: str) -> "Job":
        fields = json.loads(text)
        methods = [parse_method(name).with_options(options) for name, options in fields["methods"]]
        return cls(**fields | {"methods": methods, "limits": Limits(**fields["limits"])})


@cache
def method_key(method: Method) -> str:
    modules = [stage.target.partition(":")[0] for stage in method.stages]
    source = fingerprint("pgmbench.experiment.runner", *modules, without=_NOT_IN_KEYS)
    return digest([(stage.target, stage.settings) for stage in method.stages], source)


def plan(experiment: Experiment, limits: Limits) -> list[Job]:
    """A job for each network and size; and for a slow learner, each seed."""
    slow = [method for method in experiment.methods if method.stages[0].name in SLOW]
    fast = [method for method in experiment.methods if method.stages[0].name not in SLOW]
    starts = range(0, len(fast), MOST_METHODS)
    batches = [(experiment.seeds, fast[start : start + MOST_METHODS]) for start in starts]
    batches += [([seed], [method]) for seed in experiment.seeds for method in slow]
    return [
        Job(network, samples, seeds, experiment.column_order, methods, limits)
        for network in experiment.networks
        for samples in experiment.samples
        for seeds, methods in batches
    ]
