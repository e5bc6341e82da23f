import ctypes
import faulthandler
import os
import signal
import time
from dataclasses import replace

import numba
import numpy as np
import pytest

import pgmbench
from pgmbench.data.repository import network_file
from pgmbench.experiment import runner
from pgmbench.experiment.config import Limits, validate
from pgmbench.experiment.job import run_job
from pgmbench.experiment.plan import plan
from pgmbench.experiment.supervisor import Interrupted

METHODS = ["gs+and+greedy", "hc", "gs+symg+search", "gs+symg+greedy"]


def job(methods=METHODS, limits=None, **changes):
    settings = {"networks": "child", "samples": 300, "seeds": 2, "methods": methods} | changes
    config = validate({"experiments": {"mine": settings}, "limits": limits or {}})
    return plan(config.experiments["mine"], config.limits)[0]


def untimed(rows):
    return [{k: v for k, v in row.items() if "seconds" not in k} for row in rows]


@pytest.fixture
def stages(monkeypatch, tmp_path):
    """Lists the stages that workers run, and lets a test put a fault before some."""
    log, real = tmp_path / "stages", runner.run_stage

    class Stages:
        faults = {}  # noqa: RUF012

        def run(self):
            names = log.read_text().split() if log.exists() else []
            log.write_text("")
            return names

    def spy(table, stages, *rest):
        with log.open("a") as file:
            print(stages[-1].name, file=file)
        Stages.faults.get(stages[-1].name, lambda: None)()
        return real(table, stages, *rest)

    monkeypatch.setattr(runner, "run_stage", spy)
    return Stages()


def test_rows_equal_what_the_api_gives(tmp_path):
    network = pgmbench.load_network("child")
    for row in run_job(job(column_order="file"), tmp_path):
        data = network.sample(300, row["seed"])
        method = "+".join(
            row[role] for role in ("learner", "correction", "orientation") if role in row
        )
        graph = pgmbench.learn(data, method)
        assert row["shd"] == pgmbench.compare(graph, network.graph).shd
        if row["extends"]:
            assert row["bdeu"] == pytest.approx(pgmbench.score(graph, data, "bdeu") / 300)


def test_shuffling_hides_the_order_of_the_file(tmp_path):
    shd = {
        order: sum(
            row["shd"] for row in run_job(job("hc", networks="andes", column_order=order), tmp_path)
        )
        for order in ("file", "shuffled")
    }
    assert shd["shuffled"] > 1.2 * shd["file"]


def test_stages_are_shared_and_their_time_is_charged_to_each_run(stages, tmp_path):
    rows = run_job(job(seeds=1), tmp_path)
    assert sorted(stages.run()) == ["and", "greedy", "greedy", "gs", "hc", "search", "symg"]
    for row in rows:
        parts = [row.get(f"{role}_seconds", 0) for role in ("learner", "correction", "orientation")]
        assert row["seconds"] == pytest.approx(sum(parts))
    assert rows[0]["learner_seconds"] == rows[2]["learner_seconds"] > 0


def test_only_what_is_new_is_computed(stages, tmp_path):
    first = run_job(job("hc"), tmp_path)
    assert stages.run() == ["hc", "hc"]
    more = run_job(job(["tabu", {"learner": "hc", "score": "bic"}], seeds=[3, 2]), tmp_path)
    assert sorted(stages.run()) == ["hc", "tabu", "tabu"]
    assert more[-1]["seconds"] == first[-1]["seconds"]


def test_a_row_does_not_depend_on_its_neighbours_in_the_config(tmp_path):
    together = run_job(job(), tmp_path / "together")
    alone = run_job(job(METHODS[-1], seeds=[2]), tmp_path / "alone")
    assert repr(untimed(alone)) == repr(untimed(together[-1:]))


def test_an_edited_network_file_gets_new_keys(tmp_path):
    path = tmp_path / "my.bif.gz"
    path.write_bytes(network_file("asia").read_bytes())
    before = job(networks=str(path)).data_key
    path.write_bytes(network_file("child").read_bytes())
    assert job(networks=str(path)).data_key != before


@numba.njit
def spin():
    total = 1.0
    while total > 0:
        total = total * 0.5 + 1
    return total


def crash():
    faulthandler.disable()  # or pytest prints this as if the test run had crashed
    ctypes.string_at(0)


def hoard():
    kept = np.ones(2_200_000_000 // 8)
    time.sleep(30)
    return kept


@pytest.mark.parametrize(
    ("fault", "limits", "status", "cause"),
    [
        (lambda: 1 / 0, {}, "error", "ZeroDivisionError: division by zero"),
        (crash, {}, "error", "the worker ended with SIGSEGV"),
        (spin, {"seconds": 1}, "timeout", "took more than 1 s"),
        (hoard, {}, "out-of-memory", "used more than 2000 MB"),
        (lambda: np.ones(1 << 50), {}, "out-of-memory", "an allocation was refused"),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), {}, "out-of-memory", "killed by the system"),
    ],
)
def test_a_failed_stage_costs_only_the_runs_that_need_it(
    stages, tmp_path, fault, limits, status, cause
):
    stages.faults["symg"] = fault
    rows = run_job(job(seeds=1, limits=limits), tmp_path)
    assert [row["status"] for row in rows] == ["ok", "ok", status, status]
    assert rows[-1]["cause"] == cause
    assert stages.run().count("symg") == (2 if "killed" in cause else 1)


def test_a_stopped_run_is_repeated_only_when_its_limit_rises(stages, tmp_path):
    stages.faults["hc"] = lambda: time.sleep(1)
    short = job("hc", {"seconds": 0.2}, seeds=1)
    for expected in (["hc"], []):
        assert [(r["status"], r["limit"]) for r in run_job(short, tmp_path)] == [("timeout", 0.2)]
        assert stages.run() == expected
    assert run_job(replace(short, limits=Limits(seconds=60)), tmp_path)[0]["status"] == "ok"


def test_compiling_counts_neither_as_time_nor_against_the_limit(stages, tmp_path):
    stages.faults["hc"] = lambda: numba.njit(lambda: np.unique(np.arange(9.0)))()
    (row,) = run_job(job("hc", {"seconds": 0.3}, seeds=1), tmp_path)
    assert row["status"] == "ok"


def test_an_interruption_is_not_stored_as_a_result(stages, tmp_path):
    stages.faults["hc"] = lambda: os.kill(os.getpid(), signal.SIGTERM)
    with pytest.raises(Interrupted):
        run_job(job(), tmp_path)
    stages.faults.clear()
    assert {row["status"] for row in run_job(job(), tmp_path)} == {"ok"}
