"""The ways in which a service fails."""

from movierev.errors import MovierevError


class ServiceError(MovierevError):
    """`public` tells it in movierev's words alone, for a bug report.

    The full message may quote the service, which may name the user's account or address.
    """

    def __init__(self, message: str, public: str | None = None) -> None:
        super().__init__(message)
        self.public = public or message


class RefusedError(ServiceError):
    """The service said no. Nothing more is asked of it."""


class ShapeError(ServiceError):
    """The reply is not of the kind that the parser knows."""


class PassingError(ServiceError):
    """Worth another try. A parser raises it for such an error inside a reply."""

    def __init__(
        self,
        message: str,
        public: str | None = None,
        status: int | None = None,
        retry_after: float = 0,
    ) -> None:
        super().__init__(message, public)
        self.status, self.retry_after = status, retry_after
