import json

import pytest

from tabmc.pipeline.start import FORMAT, remove_leftovers


@pytest.mark.parametrize(
    ("listing", "kept"),
    [
        ({"format": FORMAT, "products": ["new.csv", "old.csv"]}, ["mine.csv", "new.csv"]),
        ({"format": FORMAT + 1, "products": ["old.csv"]}, ["mine.csv", "new.csv", "old.csv"]),
        (["old.csv"], ["mine.csv", "new.csv", "old.csv"]),
    ],
    ids=["this format", "another format", "damaged"],
)
def test_only_files_that_a_readable_listing_names_are_removed(tmp_path, listing, kept):
    for name in ("mine.csv", "new.csv", "old.csv"):
        (tmp_path / name).touch()
    file = tmp_path / "work/products.json"
    file.parent.mkdir()
    file.write_text(json.dumps(listing))

    remove_leftovers(tmp_path, [str(tmp_path / "new.csv")])
    assert sorted(path.name for path in tmp_path.glob("*.csv")) == kept
    assert json.loads(file.read_text()) == {"format": FORMAT, "products": ["new.csv"]}
