"""The parts of Snakemake that the Snakefile uses, though they are not promised to stay."""

import pytest

pytestmark = pytest.mark.xdist_group("workflow")


def test_the_scheduler_has_the_parts_that_we_change_and_the_log_is_brief(project):
    parts = "job_rate_limiter.timespan", "running.isdisjoint", "open_jobs", "remaining_jobs"
    parts = [*(f"scheduler.{part}" for part in parts), "persistence.started", "dag.ready_jobs"]
    probe = "".join(f"    assert workflow.{part}\n" for part in parts)
    project.edit("Snakefile", "onstart:\n", f"onstart:\n{probe}")
    (project.results / "tables/runs.csv").unlink()
    after_the_plan = project.build("tables").output.partition("\ntotal")[2].split("\n", 1)[1]
    assert after_the_plan.split("\n") == [
        "",
        "1 of 2 steps (50%) done",
        "2 of 2 steps (100%) done",
        "",
    ]
    assert "metadata" not in project.build("tables").output


def test_a_build_without_its_hook_makes_nothing(project):
    status, output = project.run("tables", "--no-hooks", "--config", "gamma=0.5", cores=1)
    assert status and "leave out --no-hooks" in output
    assert project.plan("tables")["train"] == 1
