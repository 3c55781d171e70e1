"""The errors that users are meant to read."""


class InputError(ValueError):
    """Bad input. The message names the file, the place and the cause."""


class NoFiniteValue(InputError):
    """Without discounting, the value asked for does not exist."""
