import pytest

from tabmc.study.model import Conditions


@pytest.fixture(scope="session")
def conditions():
    def conditions(repeats=1, base_seed=0, gamma=1.0, clip=10.0):
        return Conditions(base_seed, repeats, gamma, clip)

    return conditions


@pytest.fixture(scope="session")
def strays():
    """The rows that miss the exact value by over two half-widths: four standard errors or more."""

    def strays(table, name, exact):
        half_width = table[f"{name}_high"] - table[name]
        return list(table.index[~((table[name] - exact).abs() <= 2 * half_width)])

    return strays
