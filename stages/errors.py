"""Every refusal the product makes, in one shape for the commands and the API."""


class SnakeLabError(Exception):
    """A failure that a user can understand: a stable `reason` key and a one-line `message`."""

    code = 5001
    http_status = 500

    def __init__(self, reason: "str | SnakeLabError", message: str = "") -> None:
        # Gymnasium raises a worker's error again as `type(error)(error)`.
        if isinstance(reason, SnakeLabError):
            reason, message = reason.args
        super().__init__(reason, message)
        self.reason = str(reason)
        self.message: str = message or reason

    def __str__(self) -> str:
        return self.message


class StateConflict(SnakeLabError):
    """The stage is not in a state that allows the action."""

    code = 4001
    http_status = 409


class MissingData(SnakeLabError):
    """A stage or file is absent or unreadable."""

    code = 4002
    http_status = 404


class UnknownNetwork(StateConflict):
    """Sound weights, of a plug-in that is not loaded or has changed. They must never be taken for damage."""


class TrainingBusy(SnakeLabError):
    """Another run holds the one training slot."""

    code = 4003
    http_status = 409


class BadParameter(SnakeLabError, ValueError):
    """A setting, size or argument is malformed or out of range."""

    code = 4004
    http_status = 400


class TrainingFailed(SnakeLabError):
    """A run cannot go on."""


class WriteFailed(SnakeLabError):
    """The data folder could not be changed, as when the disk is full."""


class NewerRelease(WriteFailed):
    """A change was refused, since this release might spoil what a newer one wrote."""

    code = 4001
    http_status = 409
