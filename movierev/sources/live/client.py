"""The one HTTP client: honest, paced, patient, and stopped by any refusal."""

import json
import logging
import os
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import chain
from typing import TypeVar
from urllib.parse import quote, quote_plus, urlencode, urljoin, urlsplit

import requests
import tenacity
from protego import Protego
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from movierev import limits
from movierev.errors import MovierevError
from movierev.sources.live.archive import Pass, Reply
from movierev.sources.pages.challenges import is_challenge
from movierev.tabular.decoding import decode

Parsed = TypeVar("Parsed")

ATTEMPTS = 5
LONGEST_WAIT_SECONDS = 600
TIMEOUT_SECONDS = (15, 60)

_KEPT_HEADERS = ("memento-datetime", "last-modified")
_SHAPE_ERRORS = (AttributeError, LookupError, RecursionError, TypeError, ValueError)

log = logging.getLogger(__name__)


class RefusedError(MovierevError):
    """The service said no. Nothing more is asked of it."""


class _PassingError(MovierevError):
    """Worth another try."""

    def __init__(self, message: str, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after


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


def setting(name: str) -> str | None:
    """An environment variable that will go into a header."""
    value = os.environ.get(name, "").strip()
    if not (value.isascii() and value.isprintable()):
        raise MovierevError(f"{name} must be one line of ASCII text.")
    return value or None


class Client:
    def __init__(self, archive: Pass, *, offline: bool = False) -> None:
        self.archive, self.offline = archive, offline
        self._mirror = (setting("MOVIEREV_MIRROR") or "").rstrip("/")
        self._last_request: dict[str, float] = {}
        self._robots: dict[str, Protego] = {}
        self._session = requests.Session()
        contact = setting("MOVIEREV_CONTACT") or "no contact given"
        self._session.headers["User-Agent"] = (
            f"movierev/{version('movierev')} (research; {contact}) requests/{requests.__version__}"
        )

    def close(self) -> None:
        self._session.close()

    def has_archived(self, service: Service, path: str, parameters: Mapping[str, object]) -> bool:
        url = _url(service, path, parameters)
        return self.archive.find(url, unsettled_too=self.offline) is not None

    def get(
        self,
        service: Service,
        path: str,
        parameters: Mapping[str, object],
        parse: Callable[[Reply], Parsed],
    ) -> Parsed:
        """`parse` of the reply, from the archive if this pass has it.

        `parse` sees statuses 200, 400 and 404. If it raises or returns None, the bytes are kept for
        --offline, but the next run asks again.
        """
        url = _url(service, path, parameters)
        archived = self.archive.find(url, unsettled_too=self.offline)
        if archived is None and self.offline:
            raise MovierevError("It is not in the archive. Run without --offline.")
        reply, parsed = archived or self._fetch(service, url), None
        try:
            parsed = parse(reply)
            return parsed
        except _SHAPE_ERRORS as error:
            raise MovierevError(
                f"{service.host} sent a reply of an unexpected shape (status {reply.status}; "
                f"{error!r:.100}). It may have changed its format. The reply is in {reply.path}"
            ) from error
        finally:
            if archived is None or parsed is None:
                self.archive.index(reply, settled=parsed is not None)

    def _fetch(self, service: Service, url: str) -> Reply:
        backoff = tenacity.wait_exponential(multiplier=2)

        def wait(state: tenacity.RetryCallState) -> float:
            error = state.outcome and state.outcome.exception()
            assert isinstance(error, _PassingError)
            seconds = max(error.retry_after, backoff(state))
            if state.attempt_number < ATTEMPTS:
                log.info("%s Trying again in %.0f s.", error, seconds)
            return seconds

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_PassingError),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=wait,
            sleep=time.sleep,
            reraise=True,
        )
        try:
            return retrying(self._attempt, service, url)
        except _PassingError as error:
            if error.status == 429:
                raise RefusedError(f"{error} {service.advice}") from None
            raise MovierevError(f"{error} Gave up after {ATTEMPTS} tries.") from None

    def _attempt(self, service: Service, url: str) -> Reply:
        target = url
        try:
            # Redirects are followed here, so that each is paced and no key leaves its host.
            for _ in range(10):
                with self._send(service, target) as response:
                    if not response.is_redirect:
                        return self._receive(service, url, response)
                    target = urljoin(target, response.headers["location"])
                if urlsplit(target).netloc != service.host:
                    raise MovierevError(f"{service.host} redirects to {urlsplit(target).netloc}.")
        except requests.RequestException as error:
            # Its text holds the whole address, key and all.
            raise _PassingError(
                f"No whole reply from {service.host} ({type(error).__name__})."
            ) from None
        raise MovierevError(f"{service.host} redirects in a circle.")

    def _send(self, service: Service, url: str) -> requests.Response:
        parts = urlsplit(url)
        delay = 0.0
        if service.serves_pages and parts.path != "/robots.txt":
            robots = self._robots_of(service)
            if not robots.can_fetch(url, "movierev"):
                raise RefusedError(f"robots.txt of {service.host} forbids this. {service.advice}")
            delay = robots.crawl_delay("movierev") or 0.0
        self._wait_turn(service, delay)
        base = f"{self._mirror}/{service.host}" if self._mirror else f"https://{service.host}"

        def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
            if service.key and service.key_parameter:
                request.prepare_url(str(request.url), {service.key_parameter: service.key})
            elif service.key:
                request.headers["Authorization"] = f"Bearer {service.key}"
            return request

        def hide_key(record: logging.LogRecord) -> bool:
            record.msg, record.args = (
                _without_key(record.getMessage().encode(), service).decode(),
                (),
            )
            return True

        # urllib3 logs each address.
        loggers = [
            logging.getLogger(f"urllib3.{name}") for name in ("connectionpool", "connection")
        ]
        for logger in loggers:
            logger.addFilter(hide_key)
        try:
            return self._session.get(
                base + parts._replace(scheme="", netloc="").geturl(),
                auth=sign,
                timeout=TIMEOUT_SECONDS,
                allow_redirects=False,
                stream=True,
            )
        finally:
            for logger in loggers:
                logger.removeFilter(hide_key)

    def _wait_turn(self, service: Service, crawl_delay: float) -> None:
        per_minute = service.per_minute
        if self._mirror and (rate := setting("MOVIEREV_MIRROR_RATE")):
            if not rate.isdigit() or int(rate) == 0:
                raise RefusedError("MOVIEREV_MIRROR_RATE must be a number of requests a minute.")
            per_minute = int(rate)
        pace = service.shares_pace_with or service.host
        if pace in self._last_request:
            due = self._last_request[pace] + max(60 / per_minute, crawl_delay)
            time.sleep(max(0.0, due - time.monotonic()))
        self._last_request[pace] = time.monotonic()

    def _robots_of(self, service: Service) -> Protego:
        if service.host not in self._robots:
            reply = self._attempt(service, f"https://{service.host}/robots.txt")
            rules = decode(reply.content).text if reply.status == 200 else ""
            self._robots[service.host] = Protego.parse(rules)
        return self._robots[service.host]

    def _receive(self, service: Service, url: str, response: requests.Response) -> Reply:
        chunks = _capped(response, service)
        if service.key:
            chunks = iter([_without_key(b"".join(chunks), service)])
        start = b""
        while len(start) < 2**16 and (chunk := next(chunks, b"")):
            start += chunk
        status = response.status_code
        # An archived page has the status and content of its own day, which refuse nobody today.
        if "memento-datetime" not in response.headers:
            _require_welcome(service, response, start)
        headers = {
            name: response.headers[name] for name in _KEPT_HEADERS if name in response.headers
        }
        return self.archive.keep(url, status, headers, chain([start], chunks))


def _require_welcome(service: Service, response: requests.Response, start: bytes) -> None:
    status = response.status_code
    answer = f"{service.host} answered {status}{_complaint(start)}."
    challenged = "x-amzn-waf-action" in response.headers or "cf-mitigated" in response.headers
    is_html = start.lstrip().startswith(b"<")
    if challenged or status in (202, 405) or (is_html and is_challenge(start)):
        raise RefusedError(
            f"{service.host} answered {status} with a bot challenge, which movierev does not work "
            f"around. {service.advice} Other routes are saved pages, tables, and the other "
            "--source names in `movierev ingest --help`."
        )
    if status in (408, 429) or status >= 500:
        try:
            retry_after = Retry().parse_retry_after(response.headers.get("retry-after", "0"))
        except InvalidHeader:
            retry_after = 60
        if retry_after > LONGEST_WAIT_SECONDS:
            raise RefusedError(
                f"{answer} It asks for {retry_after / 60:.0f} minutes' rest. {service.advice}"
            )
        raise _PassingError(answer, status, retry_after)
    if status not in (200, 400, 404):
        raise RefusedError(f"{answer} {service.advice}")


def _complaint(body: bytes) -> str:
    """The reason that an API gives for an error."""
    try:
        reply = json.loads(body)
        error = reply.get("error") or reply["status_message"]
        return f" ({error if isinstance(error, str) else error['message']:.300})"
    except _SHAPE_ERRORS:
        return ""


def _capped(response: requests.Response, service: Service) -> Iterator[bytes]:
    declared = response.headers.get("content-length", "")
    size = 0
    for chunk in response.iter_content(2**16):
        size += len(chunk)
        limits.require_at_most(
            max(size, int(declared) if declared.isdigit() else 0), service.largest, "bytes"
        )
        yield chunk


def _without_key(content: bytes, service: Service) -> bytes:
    if service.key:
        for form in {service.key, quote(service.key, safe=""), quote_plus(service.key)}:
            content = content.replace(form.encode(), b"REDACTED")
    return content


def _url(service: Service, path: str, parameters: Mapping[str, object]) -> str:
    return f"https://{service.host}{path}" + (f"?{urlencode(parameters)}" if parameters else "")
