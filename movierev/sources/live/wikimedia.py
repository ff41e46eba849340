"""What Wikidata, Wikipedia and the page view counts share: one rate limit and one kind of API."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from movierev.errors import MovierevError
from movierev.sources.live.archive import Reply
from movierev.sources.live.client import Service, setting
from movierev.sources.live.job import Job

CONTACT_ADVICE = (
    "Wikimedia allows 10 requests a minute without contact details, and 200 with them: set "
    "MOVIEREV_CONTACT to your e-mail address."
)


def service(host: str) -> Service:
    if setting("MOVIEREV_CONTACT"):
        return Service(host, 180, "Wait a while before you run it again.", "wikimedia")
    return Service(host, 9, CONTACT_ADVICE, "wikimedia")


def call(
    job: Job, host: str, parameters: Mapping[str, object], parse: Callable[[Reply, Any], object]
) -> None:
    """Give `parse` each page of an Action API result."""

    def page(reply: Reply) -> dict[str, Any]:
        body = reply.json()
        if "error" in body:
            raise MovierevError(
                f"{host} reports {body['error']['code']}: {body['error'].get('info')}"
            )
        parse(reply, body)
        return dict(body.get("continue", {}))

    # A search for its total alone offers further pages that nobody needs.
    pages = 1 if parameters.get("srinfo") == "totalhits" else 20
    position: dict[str, Any] = {}
    for _ in range(pages):
        query = {**parameters, **position, "format": "json", "formatversion": 2}
        if not (position := job.client.get(service(host), "/w/api.php", query, page)):
            return
    if pages > 1:
        raise MovierevError(f"{host} keeps offering further pages of one result.")


def items(body: Any, *path: str) -> Iterator[Any]:
    """The list at `path`, which must be one."""
    for name in path:
        body = body[name]
    if not isinstance(body, list):
        raise TypeError(f"{'.'.join(path)} is no list")
    return iter(body)
