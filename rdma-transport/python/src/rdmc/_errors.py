"""What a link raises. A wrong argument raises TypeError or ValueError instead."""


class Error(Exception):
    """A link could not do what was asked. The text gives the cause and the remedy."""

    __module__ = "rdmc"


class RefusedError(Error):
    """Waiting will not help: an option, a description or a sample was refused."""

    __module__ = "rdmc"


class TimedOutError(Error, TimeoutError):
    """The peer did not come, or did not get on, in time."""

    __module__ = "rdmc"


class ClosedError(Error):
    """The link is closed, or belongs to another process."""

    __module__ = "rdmc"


class LossWarning(RuntimeWarning):
    """Samples were lost at a point where no exception can say so."""

    __module__ = "rdmc"
