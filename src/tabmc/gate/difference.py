"""What a comparison finds."""

from typing import NamedTuple

NOTHING = "nothing"


class Difference(NamedTuple):
    place: str
    expected: str
    actual: str
    amount: str = ""

    def __str__(self) -> str:
        amount = f" ({self.amount})" if self.amount else ""
        return f"{self.place}: expected {self.expected}, found {self.actual}{amount}"
