"""What Wikidata, Wikipedia and the page view counts share: one rate limit and one kind of API."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from movierev.errors import MovierevError
from movierev.sources.live.archive import Reply
from movierev.sources.live.failures import PassingError, ServiceError
from movierev.sources.live.job import Job, batches
from movierev.sources.live.service import Service, setting

CONTACT_ADVICE = (
    "Wikimedia allows 10 requests a minute without contact details, and 200 with them: set "
    "MOVIEREV_CONTACT to your e-mail address."
)

_API = "/w/api.php"
_FORMAT = {"format": "json", "formatversion": 2}
# Wikimedia's robot policy asks for this pause after a slow request to the Action API.
_REST_SECONDS = 5
_PASSING_ERRORS = re.compile(
    "backend-error|too-busy|internal_api_error|maxlag|ratelimited|readonly"
)

log = logging.getLogger(__name__)


def service(host: str) -> Service:
    if setting("MOVIEREV_CONTACT"):
        return Service(host, 180, "Wait a while before you run it again.", "wikimedia")
    return Service(host, 9, CONTACT_ADVICE, "wikimedia")


@dataclass(frozen=True)
class Batch:
    """One request about several ids or titles."""

    host: str
    subjects: Sequence[str]
    parameters: Mapping[str, object]

    def __str__(self) -> str:
        return f"{self.subjects[0]} and {len(self.subjects) - 1} more"


@dataclass(frozen=True)
class Lookup:
    """A kind of request that takes several subjects, joined by bars, in one parameter."""

    host: str
    fixed: Mapping[str, object]
    parameter: str
    size: int
    keyword: str = ""
    """What stands before all the subjects."""
    prefix: str = ""
    """What stands before each."""

    def archived(self, job: Job) -> list[Batch]:
        """The pass's requests of this kind, whatever their size and their other parameters."""
        found = []
        for address in job.client.archive.addresses(unsettled_too=job.client.offline):
            url = urlsplit(address)
            if url.netloc != self.host:
                continue
            query = dict(parse_qsl(url.query, keep_blank_values=True))
            if self.parameter in query and not any(name.endswith("continue") for name in query):
                joined = query[self.parameter].removeprefix(self.keyword)
                subjects = [each.removeprefix(self.prefix) for each in joined.split("|")]
                found.append(Batch(self.host, subjects, query))
        return found

    def batches(self, job: Job, subjects: Sequence[str], archived: Sequence[Batch]) -> list[Batch]:
        """Archived requests as they were made, so that none is made twice, and new ones."""
        wanted = set(subjects)
        made = [batch for batch in archived if not wanted.isdisjoint(batch.subjects)]
        rest = sorted(wanted.difference(*(batch.subjects for batch in made)))
        if rest and job.client.offline:
            log.warning(
                "The archive has no reply from %s about %s. Run without --offline to ask.",
                self.host,
                Batch(self.host, rest, {}),
            )
            return made
        return made + [self._batch(part) for part in batches(rest, self.size)]

    def _batch(self, subjects: Sequence[str]) -> Batch:
        joined = self.keyword + "|".join(self.prefix + subject for subject in subjects)
        return Batch(self.host, subjects, {**self.fixed, self.parameter: joined})


def is_archived(job: Job, host: str, parameters: Mapping[str, object]) -> bool:
    return job.client.has_archived(service(host), _API, {**parameters, **_FORMAT})


def call(
    job: Job, host: str, parameters: Mapping[str, object], parse: Callable[[Reply, Any], object]
) -> None:
    """Give `parse` each page of an Action API result."""

    def page(reply: Reply) -> dict[str, Any]:
        body = reply.json()
        _require_success(host, body)
        parse(reply, body)
        return dict(body.get("continue", {}))

    api = replace(service(host), rest_after_slow=_REST_SECONDS)
    asked = {name: value for name, value in parameters.items() if name not in _FORMAT}
    # A search for its total alone offers further pages that nobody needs.
    pages = 1 if parameters.get("srinfo") == "totalhits" else 20
    position: dict[str, Any] = {}
    for _ in range(pages):
        if not (position := job.client.get(api, _API, {**asked, **position, **_FORMAT}, page)):
            return
    if pages > 1:
        raise MovierevError(f"{host} keeps offering further pages of one result.")


def _require_success(host: str, body: Any) -> None:
    """The Action API sends its errors under status 200."""
    if "error" in body:
        code = body["error"]["code"]
        public = code if re.fullmatch(r"[\w-]{1,60}", code) else "an error"
        told = f"{host} reports {code}: {body['error'].get('info')}", f"{host} reports {public}."
        if _PASSING_ERRORS.search(code):
            raise PassingError(*told, retry_after=_REST_SECONDS)
        raise ServiceError(*told)
    if "timed out" in str(body.get("warnings", {}).get("search", "")):
        raise PassingError(f"A search on {host} timed out half done.", retry_after=_REST_SECONDS)


def require_some(host: str, found: Sized) -> None:
    """Archived, a reply that wrongly holds nothing would cost its films their figures for good."""
    if not found:
        raise PassingError(f"{host} sent an empty result.", retry_after=_REST_SECONDS)


def items(body: Any, *path: str) -> Iterator[Any]:
    """The list at `path`, which must be one."""
    for name in path:
        body = body[name]
    if not isinstance(body, list):
        raise TypeError(f"{'.'.join(path)} is no list")
    return iter(body)
