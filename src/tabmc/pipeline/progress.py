"""Thousands of jobs would each print a dozen lines. Show the progress and the errors instead."""

import logging
import re

_STEPS = 20
_ROUTINE_EVENTS = {"job_info", "job_started", "job_finished"}
_ROUTINE_TEXT = ("Select jobs to execute", "Execute ")
# Snakemake puts a failed job's message between the rule's line number and a traceback.
_FAILURE = re.compile(r'JobFailed in file [^\n]*\n(.*?)(\n  File "|\Z)', re.DOTALL)


class Brief(logging.Filter):
    def __init__(self) -> None:
        super().__init__()
        self.shown = -1

    def filter(self, record: logging.LogRecord) -> bool:
        details = vars(record)
        event = str(details.get("event", ""))
        if event == "progress":
            before, self.shown = self.shown, _STEPS * details["done"] // details["total"]
            return self.shown != before
        if event == "job_error":
            details.update(input=[], msg="")  # there may be an input for each of 10,000 seeds
        elif failure := _FAILURE.search(str(record.msg)):
            record.msg = f"tabmc: {failure[1]}"
        return event not in _ROUTINE_EVENTS and not str(record.msg).startswith(_ROUTINE_TEXT)
