"""All that the Snakefile needs to know about a config: its jobs, and the files they make."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pgmbench.experiment.config import validate
from pgmbench.experiment.plan import Job, plan
from pgmbench.experiment.rows import outcome
from pgmbench.report.studies import STUDIES
from pgmbench.sources import PACKAGE, digest, fingerprint

WORK = "results/.work"


class Layout:
    """Snakemake reruns a rule when an input is new, but cannot see imported code, and without its
    own folder misses changed settings. So both go into file names: a job's name holds a hash of
    all that its rows depend on, and a *stamp* does the same for the files that have fixed names.
    """

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self.config = validate(settings)
        self.jobs: dict[str, dict[str, Job]] = {
            name: {job.name: job for job in plan(experiment, self.config.limits)}
            for name, experiment in self.config.experiments.items()
        }
        self.studies = {
            name: experiment.replicates
            for name, experiment in self.config.experiments.items()
            if experiment.replicates
        }

    def job(self, wildcards: Any) -> Job:
        return self.jobs[wildcards.experiment][wildcards.job]

    def parts(self, experiment: str) -> list[str]:
        return [f"{WORK}/rows/{experiment}/{job}.json" for job in self.jobs[experiment]]

    def rows_stamp(self, experiment: str) -> str:
        state = digest(list(self.jobs[experiment]), fingerprint("pgmbench.experiment.rows"))
        return f"{WORK}/stamps/rows-{experiment}/{state}.stamp"

    @property
    def report_stamp(self) -> str:
        files = [path for path in (PACKAGE / "report").rglob("*.*") if path.suffix != ".pyc"]
        source = [path.read_bytes() for path in sorted(files)]
        state = digest(self.studies, source, fingerprint("pgmbench.report.studies"))
        return f"{WORK}/stamps/report/{state}.stamp"

    @property
    def study_rows(self) -> list[str]:
        return [runs_file(name) for name in self.studies]

    @property
    def study_sources(self) -> list[str]:
        return [f"{study}={runs_file(name)}" for name, study in self.studies.items()]

    @property
    def tables(self) -> list[str]:
        ids = [id for study in set(self.studies.values()) for id in STUDIES[study].table_ids]
        names = sorted([*ids, "replication"])
        return [f"results/tables/{id}.{ending}" for id in names for ending in ("csv", "md", "tex")]

    @property
    def figures(self) -> list[str]:
        names = sorted({name for study in self.studies.values() for name in STUDIES[study].figures})
        return [f"results/figures/{name}.{ending}" for name in names for ending in ("pdf", "png")]

    @property
    def targets(self) -> list[str]:
        """Stamps are among them, as Snakemake would not remake a mere intermediate."""
        files = [file for name in self.jobs for file in (runs_file(name), self.rows_stamp(name))]
        if self.studies:
            files += ["results/replication.csv", *self.tables, *self.figures, self.report_stamp]
        return files

    def outcomes(self) -> str:
        files = filter(Path.exists, map(Path, map(runs_file, self.jobs)))
        return "\n".join(map(outcome, files))


def runs_file(experiment: str) -> str:
    return f"results/{experiment}/runs.csv"
