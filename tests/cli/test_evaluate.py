import json
from pathlib import Path

import pytest

from tabmc.cli.main import main

EXAMPLES = Path(__file__).parents[2] / "examples" / "log"
TICKETS = [str(EXAMPLES / "tickets.csv"), "--target", str(EXAMPLES / "target.csv")]


@pytest.fixture
def tabmc(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def tabmc(*arguments):
        return main(["evaluate", *arguments]), *capsys.readouterr()

    return tabmc


def test_the_example_log_gives_the_value_of_the_world_that_made_it(tabmc):
    # From `new`, a hint pays 9 and ends, or pays −1 and leads to `stuck`, with even chances.
    # There a hint pays 9, −11 or −1 (20%, 30%, 50%) and a call 4 or −6 (80%, 20%).
    # The last outcome of each stays in `stuck`.
    stuck = (0.1 * (1.8 - 3.3 - 0.5) + 0.9 * (3.2 - 1.2)) / (1 - 0.1 * 0.5 - 0.9 * 0.2)
    status, out, _ = tabmc(*TICKETS, "--json")
    answer = json.loads(out)
    assert (status, answer["verdict"], answer["episodes"]) == (0, "reliable", 300)
    assert answer["interval"][0] < 0.5 * 9 + 0.5 * (stuck - 1) < answer["interval"][1]
    assert answer["estimate"] == answer["estimates"][answer["estimator"]]


def test_every_option_reaches_the_estimate(tabmc):
    Path("log.csv").write_text("s,a,gain\nx,go,1\nx,go,4\nx,og,9\nx,go,9\n")
    Path("new.csv").write_text("s,a\nx,go\n")
    Path("old.csv").write_text("s,a,p\nx,go,0.5\nx,og,0.5\n")
    options = "--behavior old.csv --gamma 0.5 --column Reward=gain --episode-length 2 --json"
    answer = json.loads(tabmc("log.csv", "--target", "new.csv", *options.split())[1])
    assert answer["estimates"]["ordinary"] == pytest.approx(4 * (1 + 0.5 * 4) / 2)
    assert (answer["estimate"], answer["interval"], answer["verdict"]) == (None, None, "unusable")
    assert answer["unlisted_examples"] == ["og"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--gamma nan", "gamma must be from 0 to 1"),
        ("--column state", "write ROLE=NAME"),
        ("--behaviour gone.csv", "gone.csv: No such file"),
        ("--plot picture.doc", "picture.doc: end the name with"),
        ("--plot taken/picture.png", "cannot be written"),
    ],
)
def test_a_bad_option_gets_a_message_and_no_result(tabmc, options, message):
    Path("taken").touch()
    status, out, error = tabmc(*TICKETS, *options.split())
    assert (status, out) == (2, "")
    assert message in error


@pytest.mark.parametrize(
    "rows",
    ["1,x,stop,1,0.5\n", "1,x,go,1,0.01\n" * 153, "1,x,go,1,0.01\n" * 400],
    ids=["no weight", "a weight near overflow", "a weight past overflow"],
)
def test_a_hopeless_log_is_still_drawn_with_its_name_as_text(tabmc, rows):
    name = "$\\nosuch$ <b> 日志.csv"
    Path(name).write_text("episode,s,a,r,p\n" + rows)
    Path("new.csv").write_text("s,a\nx,go\n")
    status, out, error = tabmc(name, "--target", "new.csv", "--plot", "picture.svg")
    assert (status, error) == (0, "")
    assert "no estimate" in out
    assert "$\\nosuch$ &lt;b&gt; 日志.csv: unusable" in Path("picture.svg").read_text()
