"""The errors that tus raises on purpose."""


class InputError(ValueError):
    """The data or the request cannot be used. The message names the cause."""


class DatasetUnavailableError(InputError):
    """A public data set is not at hand. The message says what to put where."""
