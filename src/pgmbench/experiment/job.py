"""One job of the workflow: compute the runs that the store lacks, and list all of its rows.

python -m pgmbench.experiment.job JOB_JSON STORE OUTPUT LOG
"""

import json
import logging
import sys
from pathlib import Path
from typing import Any

from tqdm import tqdm

from pgmbench.experiment.config import network_label
from pgmbench.experiment.plan import Job, Run
from pgmbench.experiment.store import Result, Store
from pgmbench.experiment.supervisor import supervise
from pgmbench.files import write_text

log = logging.getLogger("pgmbench")


def run_job(job: Job, folder: Path) -> list[dict[str, Any]]:
    store = Store(folder, job.limits)
    rows = {run: _row(job, run, done) for run in job.runs if (done := store.get(job.key(run)))}
    missing = [run for run in job.runs if run not in rows]
    log.info("%d runs to compute, %d in the store", len(missing), len(rows))
    tqdm.monitor_interval = 0  # its thread must not be running when the worker is forked
    for run, result in tqdm(
        supervise(job, missing),
        desc=f"{network_label(job.network)}, {job.samples} rows",
        total=len(missing),
        unit="run",
        delay=10,
        mininterval=1 if sys.stderr.isatty() else 60,
        leave=False,
    ):
        rows[run] = _row(job, run, store.put(job.key(run), result))
        outcome = result.get("traceback") or result.get("cause") or f"{result['seconds']:.3f} s"
        method = f"{run.method.name} {dict(run.method.chosen) or ''}".strip()
        log.info("seed %d, %s: %s, %s", run.seed, method, result["status"], outcome)
    return [rows[run] for run in job.runs]


def _row(job: Job, run: Run, result: Result) -> dict[str, Any]:
    return {
        "network": network_label(job.network),
        "samples": job.samples,
        "seed": run.seed,
        "column_order": job.column_order,
        **{stage.role: stage.name for stage in run.method.stages},
        "options": json.dumps(dict(run.method.chosen)),
        **{name: result.get(name) for name in ("status", "seconds", "cause", "limit")},
        **result.get("metrics", {}),
        **result.get("times", {}),
    }


def main(description: str, store: str, output: str, log_file: str) -> None:
    logging.basicConfig(filename=log_file, filemode="w", format="%(asctime)s %(message)s")
    log.setLevel(logging.INFO)
    try:
        write_text(output, json.dumps(run_job(Job.from_json(description), Path(store))))
    except (Exception, KeyboardInterrupt):
        log.exception("the job stopped; the runs that it finished are kept")
        sys.exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
