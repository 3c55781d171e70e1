from pathlib import Path

import pytest

from tabmc.study.load import load_study


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Loads `study.yaml` with the given content, beside the map `maze.txt`."""
    monkeypatch.chdir(tmp_path)
    Path("maze.txt").write_text("S.#\n..G\n")

    def load(saved, **overrides):
        Path("study.yaml").write_bytes(saved if isinstance(saved, bytes) else saved.encode())
        return load_study([Path("study.yaml")], overrides)

    return load
