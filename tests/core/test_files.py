import os
from pathlib import Path

import pytest

from tabmc.core.files import project_root, read_text, write_file, write_if_changed
from tabmc.errors import InputError


@pytest.fixture
def path(tmp_path):
    return tmp_path / "notes.txt"


@pytest.mark.parametrize("saved", ["é\nb\n", "é\r\nb\r\n", "é\rb\r", "\ufeffé\r\nb\n"])
def test_a_bom_and_any_line_ending_read_as_plain_text(path, saved):
    path.write_bytes(saved.encode())
    assert read_text(path, 100) == "é\nb\n"


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 3), ("utf-16", 1)])
def test_another_encoding_is_refused_with_its_line(path, encoding, line):
    path.write_bytes("a\r\nb\r\ncafé\r\n".encode(encoding))
    with pytest.raises(InputError, match=f"notes.txt, line {line}: not UTF-8"):
        read_text(path, 100)


def test_a_file_may_fill_the_limit_but_not_exceed_it(path):
    path.write_text("12345")
    assert read_text(path, 5) == "12345"
    with pytest.raises(InputError, match="larger than the limit of 4 bytes"):
        read_text(path, 4)


def test_a_missing_file_or_a_folder_is_named(path):
    with pytest.raises(InputError, match=r"notes\.txt: No such file"):
        read_text(path, 10**6)
    path.mkdir()
    with pytest.raises(InputError, match=r"notes\.txt: Is a directory"):
        read_text(path, 10**6)


def test_a_file_appears_only_once_it_is_whole(tmp_path, monkeypatch):
    path, write, existed = tmp_path / "new" / "run.npz", Path.write_bytes, []
    monkeypatch.setattr(Path, "write_bytes", lambda *a: (write(*a), existed.append(path.exists())))
    write_file(path, "whole")
    assert (existed, path.read_text()) == ([False], "whole")


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(path, monkeypatch):
    def write_half(file, _):
        file.write_text("half")
        raise KeyboardInterrupt

    path.write_text("old")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(KeyboardInterrupt):
        write_file(path, "whole")
    assert path.read_text() == "old"
    assert list(path.parent.iterdir()) == [path]


def test_unchanged_content_keeps_its_modification_time(path):
    write_if_changed(path, "é")
    os.utime(path, (1000, 1000))
    write_if_changed(path, "é".encode())
    assert path.stat().st_mtime == 1000
    write_if_changed(path, "e")
    assert path.read_text() == "e"


def test_in_a_checkout_the_project_root_is_the_checkout():
    assert (project_root() / "tests" / "core" / "test_files.py").samefile(__file__)
