"""All that the Snakefile needs to know about a config: its jobs, and the files they make."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from pgmbench.experiment.config import validate
from pgmbench.experiment.plan import Job, plan
from pgmbench.experiment.rows import outcome
from pgmbench.report.reports import REPORTS
from pgmbench.sources import PACKAGE, digest, fingerprint

WORK = "results/.work"


class Layout:
    """Snakemake reruns a rule when an input is new, but cannot see imported code, and without its
    own folder misses changed settings. So both go into file names: a job's name holds a hash of
    all that its rows depend on, and a *stamp* does the same for the files that have fixed names.
    """

    def __init__(self, settings: Mapping[str, Any], requested: Callable[[], Collection[str]]):
        config = validate(settings)
        self.experiments = config.experiments
        self.requested = requested  # the targets, which Snakemake knows only after parsing
        self.jobs: dict[str, dict[str, Job]] = {
            name: {job.name: job for job in plan(experiment, config.limits)}
            for name, experiment in config.experiments.items()
        }
        self.reports = self._reports_of(self.experiments)

    def job(self, wildcards: Any) -> Job:
        return self.jobs[wildcards.experiment][wildcards.job]

    def parts(self, experiment: str) -> list[str]:
        return [f"{WORK}/rows/{experiment}/{job}.json" for job in self.jobs[experiment]]

    def rows_stamp(self, experiment: str) -> str:
        source = fingerprint("pgmbench.experiment.rows")
        return _stamp(f"rows-{experiment}", list(self.jobs[experiment]), source)

    def report_rows(self, report: str) -> list[str]:
        """The rows of `everything` join a report when that is requested, or it has no others."""
        targets = {name: e.target for name, e in self.experiments.items() if report in e.report}
        usual = [name for name, target in targets.items() if target != "everything"]
        names = usual if usual and "everything" not in self.requested() else targets
        return [runs_file(name) for name in names]

    def report_stamp(self, report: str) -> str:
        source = [path.read_bytes() for path in sorted(PACKAGE.glob("report/**/*.[ct]??"))]
        modules = [f"pgmbench.report.{path.stem}" for path in PACKAGE.glob("report/*.py")]
        state = self.report_rows(report), source, fingerprint(*sorted(modules))
        return _stamp(f"report-{report}", *state)

    def report_files(self, report: str) -> list[str]:
        tables = [path for id in REPORTS[report].table_ids for path in table_files(id)]
        names = REPORTS[report].figures
        figures = [f"results/figures/{name}.{end}" for name in names for end in ("pdf", "png")]
        return tables + figures

    def compared(self) -> list[str]:
        """The cells of the published studies that are requested now, or were made before."""
        wanted = self._reports_of(self._requested_experiments())
        published = [name for name in self.reports if REPORTS[name].is_published]
        return [cells_file(n) for n in published if n in wanted or Path(cells_file(n)).exists()]

    def replication_stamp(self) -> str:
        return _stamp("replication", self.compared())

    def target_files(self, target: str) -> list[str]:
        """Stamps are among them, as Snakemake would not remake a mere intermediate."""
        experiments = self._experiments_of({target})
        reports = self._reports_of(experiments)
        files = [file for name in experiments for file in (runs_file(name), self.rows_stamp(name))]
        files += [file for r in reports for file in (*self.report_files(r), self.report_stamp(r))]
        if any(REPORTS[name].is_published for name in reports):
            files += ["results/replication.csv", self.replication_stamp()]
        return files

    def outcomes(self) -> str:
        files = map(Path, map(runs_file, self._requested_experiments()))
        return "\n".join(outcome(file) for file in files if file.exists())

    def _experiments_of(self, targets: Collection[str]) -> list[str]:
        everything = "everything" in targets
        return [name for name, e in self.experiments.items() if everything or e.target in targets]

    def _requested_experiments(self) -> list[str]:
        return self._experiments_of(self.requested()) or self._experiments_of({"all"})

    def _reports_of(self, experiments: Collection[str]) -> list[str]:
        return list({r: 0 for name in experiments for r in self.experiments[name].report})


def _stamp(subject: str, *state: object) -> str:
    return f"{WORK}/stamps/{subject}/{digest(*state)}.stamp"


def runs_file(experiment: str) -> str:
    return f"results/{experiment}/runs.csv"


def cells_file(report: str) -> str:
    return f"{WORK}/cells/{report}.csv"


def table_files(id: str) -> list[str]:
    return [f"results/tables/{id}.{ending}" for ending in ("csv", "md", "tex")]
