"""Snakemake's local scheduler expects jobs of minutes, and a run takes milliseconds.

No flag turns off what is changed here, and none of it is public. pyproject.toml caps Snakemake's
version, and tests/workflow/test_snakemake.py fails if these parts change.
"""

from itertools import islice
from typing import Any


def lighten(workflow: Any) -> None:
    scheduler, dag = workflow.scheduler, workflow.dag
    # Any limit on jobs a second wakes the scheduler ever more often.
    scheduler.job_rate_limiter = None
    # Outputs appear whole or not at all, so none needs a file that marks it as incomplete.
    workflow.persistence.started = lambda *_: None

    # To choose each job it would list all that are left, and its sample would ignore priorities.
    urgent = {job for job in dag.needrun_jobs() if job.rule.priority}
    scheduler.subsample = None

    class Light(type(scheduler)):  # type: ignore[misc]
        @property
        def open_jobs(self) -> list[Any]:
            others = (job for job in dag.ready_jobs if job not in urgent)
            return [*urgent.intersection(dag.ready_jobs), *islice(others, workflow.cores)]

        @property
        def remaining_jobs(self) -> list[Any]:
            return [] if dag.ready_jobs else super().remaining_jobs

    scheduler.__class__ = Light
