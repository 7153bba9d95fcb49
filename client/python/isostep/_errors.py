from enum import IntEnum


class Code(IntEnum):
    """gRPC's status codes."""

    OK = 0
    CANCELLED = 1
    UNKNOWN = 2
    INVALID_ARGUMENT = 3
    DEADLINE_EXCEEDED = 4
    NOT_FOUND = 5
    ALREADY_EXISTS = 6
    PERMISSION_DENIED = 7
    RESOURCE_EXHAUSTED = 8
    FAILED_PRECONDITION = 9
    ABORTED = 10
    OUT_OF_RANGE = 11
    UNIMPLEMENTED = 12
    INTERNAL = 13
    UNAVAILABLE = 14
    DATA_LOSS = 15
    UNAUTHENTICATED = 16


class IsostepError(RuntimeError):
    """A failure of the library or the server. Its message names the field or limit and the rule."""

    def __init__(self, code: Code, message: str) -> None:
        # With both among its arguments, it can be sent between processes.
        super().__init__(code, message)
        self.code = code

    def __str__(self) -> str:
        return str(self.args[1])


class InvalidArgumentError(IsostepError, ValueError):
    """A value is wrong, or a world or client has been closed."""


def failure(code: int, message: str) -> IsostepError:
    kind = InvalidArgumentError if code == Code.INVALID_ARGUMENT else IsostepError
    return kind(Code(code), message)
