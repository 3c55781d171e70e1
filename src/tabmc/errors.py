"""The errors that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names the file, the place and the cause."""


class NoFiniteValue(InputError):
    """Without discounting, the value asked for does not exist."""


@contextmanager
def blamed_on(place: str) -> Iterator[None]:
    """Put `place` before the message of any bad input in this block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
