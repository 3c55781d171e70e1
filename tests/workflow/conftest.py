"""The real workflow, on copies of the project that a test may edit.

The small study is built once. Each test gets a copy of that build, dates and all. The modules
share an xdist group, so that only one worker builds it.
"""

import multiprocessing
import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parents[2]
PARTS = ("Snakefile", ".gitignore", "profiles", "report", "src", "workflow")
STUDY = "workflow/config/small.yaml"
PATIENCE = 120  # seconds, after which a command is taken to hang

# Quarto takes longer than all the other jobs together, and most tests never open the report.
STAND_IN_FOR_QUARTO = """#!/bin/sh
if [ "$1" = --version ]; then '{real}' --version; exit; fi
cp report.qmd report.html && cp report.qmd report.pdf
"""


# Importing these takes longer than most builds here, so each command forks from one that has them.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["snakemake.cli", "scipy.sparse.linalg", "scipy.special", "numba"])
COMMAND = """
import multiprocessing, os, resource, runpy, sys
os.setsid()
os.chdir(root)
os.environ.update(environment)
os.dup2(output.fileno(), 1), os.dup2(output.fileno(), 2)
if room:
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
sys.path.insert(0, environment["PYTHONPATH"])
sys.argv[1:] = arguments
try:
    runpy.run_module("snakemake", run_name="__main__", alter_sys=True)
finally:  # a forked process would wait for its workers before it told them to end
    for worker in multiprocessing.active_children():
        worker.kill()
"""


class Outcome(NamedTuple):
    status: int
    output: str

    @property
    def jobs(self):
        """How many jobs of each rule Snakemake planned."""
        table = self.output.partition("Job stats:")[2].partition("\ntotal")[0]
        counts = {rule: int(count) for rule, count in re.findall(r"(?m)^(\w+) +(\d+)$", table)}
        uncounted = ("all", "tables", "figures", "fonts")
        return {rule: n for rule, n in counts.items() if rule not in uncounted}


class Project:
    def __init__(self, root):
        self.root, self.results, self.study = root, root / "results", STUDY
        self.environment = dict(os.environ) | {"PYTHONPATH": str(root / "src")}

    def edit(self, file, old, new):
        text = (self.root / file).read_text()
        assert text.count(old) == 1, f"{file} no longer has {old!r} exactly once"
        (self.root / file).write_text(text.replace(old, new))

    def append(self, file, text):
        (self.root / file).write_text((self.root / file).read_text() + text)

    def git(self, *arguments):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        alone = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", *who, *arguments]
        return subprocess.check_output(command, cwd=self.root, env=alone, text=True).strip()

    def contents(self, pattern, results="results"):
        folder = self.root / results
        return {str(file.relative_to(folder)): file.read_bytes() for file in folder.glob(pattern)}

    def run_dates(self):
        return {file: file.stat().st_mtime_ns for file in self.results.glob("runs/*/*/seed-*")}

    @contextmanager
    def started(self, *arguments, cores=1, room=None):
        """Each core costs a worker's imports. `room` is the size that no file may exceed."""
        arguments = [*map(str, arguments), "--cores", str(cores), "--configfile", self.study]
        reader, output = FORKS.Pipe(duplex=False)
        names = {"root": self.root, "environment": self.environment, "room": room}
        names |= {"arguments": arguments, "output": output}
        process = FORKS.Process(target=exec, args=(COMMAND, names))
        process.start()
        output.close()
        try:
            yield process, reader
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)

    def wait_until(self, condition, command):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert command[0].is_alive(), self.finish(command).output
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def finish(self, command):
        """Returns once every process that shares the command's output has ended."""
        (process, reader), output = command, b""
        while True:
            assert reader.poll(PATIENCE), output
            if not (more := os.read(reader.fileno(), 65536)):
                process.join()
                return Outcome(process.exitcode, output.decode())
            output += more

    def run(self, *arguments, **options):
        with self.started(*arguments, **options) as command:
            return self.finish(command)

    def build(self, *arguments, **options):
        outcome = self.run(*arguments, **options)
        assert outcome.status == 0, outcome.output
        return outcome

    def fail(self, *arguments, **options):
        """What a command that must fail prints, which is never a traceback."""
        status, output = self.run(*arguments, **options)
        assert status != 0, output
        assert "Traceback" not in output and '  File "' not in output, output
        return output

    def plan(self, *arguments):
        return self.build(*arguments, "--dry-run").jobs


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A Git checkout with the small study built by the real Quarto, and accepted. Never edit it."""
    project = Project(tmp_path_factory.mktemp("built"))
    for part in PARTS:
        copy = shutil.copytree if (ROOT / part).is_dir() else shutil.copy2
        copy(ROOT / part, project.root / part)
    project.git("init", "--quiet")
    project.git("add", ".")
    project.git("commit", "--quiet", "--message", "Start")
    project.build("accept", cores=2)
    return project


@pytest.fixture
def project(built, tmp_path):
    project = Project(shutil.copytree(built.root, tmp_path / "project"))
    quarto = tmp_path / "bin" / "quarto"
    quarto.parent.mkdir()
    quarto.write_text(STAND_IN_FOR_QUARTO.format(real=shutil.which("quarto")))
    quarto.chmod(0o755)
    project.environment["PATH"] = os.pathsep.join([str(quarto.parent), os.environ["PATH"]])
    return project
