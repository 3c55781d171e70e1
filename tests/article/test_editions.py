"""The editions share a skeleton, so only their passages and catalogues can drift apart."""

import re
from pathlib import Path

import pytest

from tabmc.claims.ledger import RULES
from tabmc.report.wording import catalogue

REPORT = Path(__file__).parents[2] / "report"
SECTIONS = sorted(file.name for file in (REPORT / "sections").iterdir())
SHARED = {
    "variables": r"\{\{.*?\}\}|\{%.*?%\}",
    "references": r"@[a-z][a-z0-9-]*[a-z0-9]|\(#[\w-]+\)",
    "formulas": r"\$[^$]+\$",
    "code": r"`[^`]+`",
}


def passages(language, section):
    text = (REPORT / language / section).read_text(encoding="utf-8")
    return dict(re.findall(r"(?s)\{% block (\w+) %\}(.*?)\{% endblock %\}", text))


def shape(entry):
    """A catalogue without its words."""
    if isinstance(entry, dict):
        return {key: shape(value) for key, value in entry.items() if key != "evidence"}
    return [*map(shape, entry)] if isinstance(entry, list) else re.findall(r"\{\w*\}", str(entry))


@pytest.mark.parametrize("section", SECTIONS)
@pytest.mark.parametrize("language", ["en", "zh"])
def test_an_edition_has_exactly_the_passages_that_the_skeleton_asks_for(language, section):
    skeleton = (REPORT / "sections" / section).read_text(encoding="utf-8")
    assert passages(language, section).keys() == set(re.findall(r'say\("(\w+)"', skeleton))


@pytest.mark.parametrize("section", SECTIONS)
@pytest.mark.parametrize("kind", SHARED)
def test_a_passage_states_the_same_facts_in_both_editions(kind, section):
    english, chinese = (
        {
            name: set(re.findall(SHARED[kind], text))
            for name, text in passages(code, section).items()
        }
        for code in ("en", "zh")
    )
    assert chinese == english


@pytest.mark.parametrize("name", ["words", "claims"])
def test_the_catalogues_have_the_same_entries(name):
    assert shape(catalogue("zh", name)) == shape(catalogue("en", name))


def test_every_claim_is_a_condition_of_some_passage():
    skeleton = "".join((REPORT / "sections" / name).read_text("utf-8") for name in SECTIONS)
    claims = {rule.__name__.replace("_", "-") for rules in RULES.values() for rule in rules}
    assert set(re.findall(r'ruled\("([\w-]+)"', skeleton)) == claims
