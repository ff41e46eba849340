"""The one HTTP client: honest, paced, patient, and stopped by any refusal."""

import json
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from traceback import walk_tb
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
from movierev.sources.live.failures import PassingError, RefusedError, ServiceError, ShapeError
from movierev.sources.live.service import Pacer, Service, pause, setting
from movierev.sources.pages.challenges import is_challenge
from movierev.tabular.decoding import decode
from movierev.working_folders import working_folder

Parsed = TypeVar("Parsed")

ATTEMPTS = 5
LONGEST_WAIT_SECONDS = 600
TIMEOUT_SECONDS = (15, 60)

_KEPT_HEADERS = ("memento-datetime", "last-modified")
_SHAPE_ERRORS = (AttributeError, LookupError, RecursionError, TypeError, ValueError)

log = logging.getLogger(__name__)


class Client:
    def __init__(self, archive: Pass, *, offline: bool = False, attempts: int = ATTEMPTS) -> None:
        self.archive, self.offline, self._attempts = archive, offline, attempts
        self._mirror = (setting("MOVIEREV_MIRROR") or "").rstrip("/")
        self._pacer = Pacer(archive.ages)
        self._robots: dict[str, Protego] = {}
        self._session = requests.Session()
        contact = setting("MOVIEREV_CONTACT") or "no contact given"
        self._session.headers["User-Agent"] = (
            f"movierev/{version('movierev')} (research; {contact}) requests/{requests.__version__}"
        )

    def close(self) -> None:
        self._session.close()
        self.archive.close()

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
        --offline, but the next run asks again. If it raises `PassingError`, this run does.
        """
        url = _url(service, path, parameters)
        archived = self.archive.find(url, unsettled_too=self.offline)
        if archived is not None:
            parsed = self._parsed(service, archived, parse, is_new=False)
            if parsed is not None or self.offline:
                return parsed
        elif self.offline:
            raise MovierevError("It is not in the archive. Run without --offline.")
        return self._patiently(
            service, lambda: self._parsed(service, self._fetch(service, url), parse, is_new=True)
        )

    def _parsed(
        self, service: Service, reply: Reply, parse: Callable[[Reply], Parsed], *, is_new: bool
    ) -> Parsed:
        parsed = None
        try:
            parsed = parse(reply)
            return parsed
        except _SHAPE_ERRORS as error:
            if is_new and _is_an_outage(reply, error):
                raise PassingError(
                    f"{service.host} sent a web page or a broken reply in place of its data."
                ) from error
            what = f"{service.host} sent a reply of an unexpected shape (status {reply.status};"
            raise ShapeError(
                f"{what} {error!r:.100}). It may have changed its format. "
                f"The reply is in {reply.path}",
                f"{what} {type(error).__name__} at {_parser_line(error)}).",
            ) from error
        finally:
            if is_new or parsed is None:
                self.archive.index(reply, settled=parsed is not None)

    def _patiently(self, service: Service, attempt: Callable[[], Parsed]) -> Parsed:
        backoff = tenacity.wait_exponential(multiplier=2)

        def wait(state: tenacity.RetryCallState) -> float:
            error = state.outcome and state.outcome.exception()
            assert isinstance(error, PassingError)
            seconds = max(error.retry_after, backoff(state))
            if state.attempt_number < self._attempts:
                log.info("%s Trying again in %.0f s.", error, seconds)
            return seconds

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(PassingError),
            stop=tenacity.stop_after_attempt(self._attempts),
            wait=wait,
            sleep=pause,
            reraise=True,
        )
        try:
            return retrying(attempt)
        except PassingError as error:
            refused = error.status == 429
            kind = RefusedError if refused else PassingError
            ending = service.advice if refused else f"Gave up after {self._attempts} tries."
            raise kind(f"{error} {ending}", f"{error.public} {ending}") from None

    def _fetch(self, service: Service, url: str) -> Reply:
        target = url
        try:
            # Redirects are followed here, so that each is paced and no key leaves its host.
            for _ in range(10):
                with self._send(service, target) as response:
                    if not response.is_redirect:
                        return self._receive(service, url, response)
                    target = urljoin(target, response.headers["location"])
                if urlsplit(target).netloc != service.host:
                    raise ServiceError(
                        f"{service.host} redirects to {urlsplit(target).netloc}.",
                        f"{service.host} redirects to another host.",
                    )
        except requests.RequestException as error:
            # Its text holds the whole address, key and all.
            raise PassingError(
                f"No whole reply from {service.host} ({type(error).__name__})."
            ) from None
        except ValueError:
            raise ServiceError(f"{service.host} redirects to a malformed address.") from None
        finally:
            self._pacer.finished(service)
        raise ServiceError(f"{service.host} redirects in a circle.")

    def _send(self, service: Service, url: str) -> requests.Response:
        parts = urlsplit(url)
        delay = 0.0
        if service.serves_pages and parts.path != "/robots.txt":
            robots = self._robots_of(service)
            if not robots.can_fetch(url, "movierev"):
                raise RefusedError(f"robots.txt of {service.host} forbids this. {service.advice}")
            delay = robots.crawl_delay("movierev") or 0.0
        self._pacer.wait_turn(service, delay)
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

    def _robots_of(self, service: Service) -> Protego:
        if service.host not in self._robots:
            reply = self._fetch(service, f"https://{service.host}/robots.txt")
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
        content = [start] if service.start_only else chain([start], chunks)
        return self.archive.keep(url, status, headers, content)


@contextmanager
def throwaway_client(attempts: int = ATTEMPTS) -> Iterator[Client]:
    """A client whose replies are deleted when the block ends."""
    with (
        working_folder() as aside,
        closing(Client(Pass(aside, "throwaway"), attempts=attempts)) as client,
    ):
        yield client


def _is_an_outage(reply: Reply, error: Exception) -> bool:
    """Under status 200, a maintenance page, an empty body or half of one in place of JSON."""
    is_not_json = isinstance(error, json.JSONDecodeError)
    return is_not_json and reply.status == 200 and reply.content.lstrip()[:1] in (b"", b"<", b"{")


def _parser_line(error: BaseException) -> str:
    """The last of the package's lines on the way to an error, without its folder."""
    frames = [
        f"{Path(frame.f_code.co_filename).name}:{line}"
        for frame, line in walk_tb(error.__traceback__)
        if frame.f_globals["__name__"].startswith("movierev.")
    ]
    return frames[-1]


def _require_welcome(service: Service, response: requests.Response, start: bytes) -> None:
    status = response.status_code

    def told(ending: str = "") -> tuple[str, str]:
        """With the service's own words, and without."""
        answer = f"{service.host} answered {status}"
        return f"{answer}{_complaint(start)}. {ending}".strip(), f"{answer}. {ending}".strip()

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
            rest = f"It asks for {retry_after / 60:.0f} minutes' rest. {service.advice}"
            raise RefusedError(*told(rest))
        if status == 429:
            retry_after = max(retry_after, service.rest_after_429)
        raise PassingError(*told(), status, retry_after)
    if status not in (200, 400, 404):
        raise RefusedError(*told(service.advice))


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
