"""A host's manners, what keeping them costs, and the waiting that keeps them."""

import logging
import os
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from movierev import limits
from movierev.sources.live.failures import RefusedError, ServiceError

HOUR = 3600
SLOW_SECONDS = 1

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Service:
    """A host, and the manners that it asks for."""

    host: str
    per_minute: float
    advice: str
    """What to tell a user whom it refuses."""
    shares_pace_with: str | None = None
    serves_pages: bool = False
    """Pages, unlike an API, are subject to robots.txt."""
    largest: int = limits.REPLY_BYTES
    key: str | None = field(default=None, repr=False)
    key_parameter: str | None = None
    """The query parameter for the key; without one it is sent as a bearer token."""
    per_hour: int | None = None
    rest_after_slow: float = 0
    """Seconds to wait after a request that took over `SLOW_SECONDS`."""
    rest_after_429: float = 0
    """Seconds to wait at least, whatever Retry-After says."""
    start_only: bool = False
    """Hang up after the first bytes of a reply."""

    def seconds_for(self, requests: int) -> float:
        """How long its pace makes that many requests take."""
        gap = 60 / _per_minute(self)
        if not self.per_hour or not requests:
            return requests * gap
        hours, rest = divmod(requests - 1, self.per_hour)
        return max(requests * gap, hours * HOUR + (rest + 1) * gap)


@dataclass(frozen=True)
class Cost:
    """What a run will ask of a source, if nothing fails."""

    requests: int
    seconds: float
    downloads: str
    note: str = ""


def setting(name: str) -> str | None:
    """An environment variable that will go into a header."""
    value = os.environ.get(name, "").strip()
    if not (value.isascii() and value.isprintable()):
        raise ServiceError(f"{name} must be one line of ASCII text.")
    return value or None


class Pacer:
    """Keeps one client's requests to each service's pace."""

    def __init__(self, earlier_ages: Callable[[], Iterable[float]]) -> None:
        """`earlier_ages` gives the seconds since each request of earlier runs."""
        self._earlier_ages = earlier_ages
        self._started: dict[str, float] = {}
        self._rest_until: dict[str, float] = {}
        self._recent: dict[str, deque[float]] = {}

    def wait_turn(self, service: Service, crawl_delay: float) -> None:
        pace, gap = _pace(service), max(60 / _per_minute(service), crawl_delay)
        if pace in self._started:
            _sleep_until(max(self._started[pace] + gap, self._rest_until.get(pace, 0)))
        if service.per_hour:
            self._keep_to_the_hour(service, service.per_hour)
        self._started[pace] = time.monotonic()

    def finished(self, service: Service) -> None:
        pace, now = _pace(service), time.monotonic()
        if now - self._started.get(pace, now) > SLOW_SECONDS:
            self._rest_until[pace] = now + service.rest_after_slow

    def _keep_to_the_hour(self, service: Service, allowed: int) -> None:
        now = time.monotonic()
        if service.host not in self._recent:
            earlier = sorted(now - age for age in self._earlier_ages())
            self._recent[service.host] = deque(earlier, maxlen=allowed)
        recent = self._recent[service.host]
        if len(recent) == allowed:
            # The service counts a request a little after we do.
            due = recent[0] + HOUR + 1
            if due - now > 60:
                log.warning(
                    "%s allows %d requests an hour. Waiting until %s; or stop, and run the same "
                    "command then to resume.",
                    service.host,
                    allowed,
                    clock_time_in(due - now),
                )
            _sleep_until(due)
        recent.append(time.monotonic())


def pause(seconds: float) -> None:
    time.sleep(seconds)


def clock_time_in(seconds: float) -> str:
    """The local time then, rounded up to the minute."""
    return f"{datetime.now() + timedelta(seconds=seconds + 59):%H:%M}"


def _sleep_until(moment: float) -> None:
    pause(max(0.0, moment - time.monotonic()))


def _pace(service: Service) -> str:
    return service.shares_pace_with or service.host


def _per_minute(service: Service) -> float:
    if not (setting("MOVIEREV_MIRROR") and (rate := setting("MOVIEREV_MIRROR_RATE"))):
        return service.per_minute
    if not rate.isdigit() or int(rate) == 0:
        raise RefusedError("MOVIEREV_MIRROR_RATE must be a number of requests a minute.")
    return int(rate)
