"""A loopback stand-in for every live source, serving made-up films in the documented shapes.

It enforces the services' limits, which are stated here apart from the client's own constants.
"""

import gzip
import json
import re
import threading
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, unquote, urlsplit

import numpy as np
import pytest

from movierev.sources.live import service

KEY = "0123456789abcdef0123456789abcdef"
PAGE = 20
WIKIMEDIA = ("www.wikidata.org", "en.wikipedia.org", "wikimedia.org")
REDIRECT_VIEWS = 12


@dataclass
class Answer:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_off: bool = False


def api_error(code, info="..."):
    """Wikimedia's Action API sends its errors under status 200."""
    return Answer({"error": {"code": code, "info": info}, "servedby": "mw-api-ext"})


def infobox(budget, gross, year):
    if not gross:
        return "{{Infobox film}}"
    money = f"| budget = ${budget} million\n| gross = ${gross} million"
    return "{{Infobox film\n" + money + f"\n| released = {year}" + "\n}}"


def made_up_films(years, count):
    rng = np.random.default_rng(0)
    films = []
    for year in years:
        for place in range(count):
            number, appeal = 1000 * year + place, rng.normal()
            films.append(
                SimpleNamespace(
                    id=f"tt9{number}",
                    number=number,
                    title=f'"Tin/Harbour {number}' if place == 0 else f"Tin Harbour {number}",
                    year=year,
                    score=round(float(np.clip(6.5 + rng.normal(), 1, 10)), 1),
                    votes=int(np.exp(10 + appeal + rng.normal())),
                    budget=int(np.exp(3 + appeal / 2 + rng.normal() / 3)) + 1,
                    gross=round(float(np.exp(3.5 + appeal / 2)), 2),
                    views=int(np.exp(12 + appeal)),
                    # Set `redirect` to have the film's sitelink lead elsewhere.
                    redirect=None,
                )
            )
    return films


@dataclass
class Redirect:
    title: str
    text: str
    item: str | None
    badges: tuple = ()
    fragment: str | None = None


class Web:
    """`faults` holds (part of an address, answer) pairs, each served once in place of the truth."""

    Answer, Redirect, KEY = Answer, Redirect, KEY

    def __init__(self):
        self.requests, self.faults, self.robots = [], [], b""
        self.clock, self.seconds_a_reply, self.over_limit = 0.0, 0, []
        self.texts_a_page, self.searches_an_hour, self.searches_left = 50, 50, 250
        self.items_a_reply = 50
        self._times, self._blocked_until = defaultdict(list), 0
        self.populate([2015], 25)

    def populate(self, years, count):
        self.films = made_up_films(years, count)
        self.by_number = {film.number: film for film in self.films}
        # The film of `sources --check`, with made-up figures.
        famous = {"id": "tt1375666", "number": 2010999, "title": "Inception", "year": 2010}
        self.by_number[2010999] = SimpleNamespace(**vars(self.films[0]) | famous)

    def asked(self, part):
        return [request for request in self.requests if part in request.address]

    def answer(self, address, headers):
        self.requests.append(
            SimpleNamespace(address=unquote(address), headers=headers, at=self.clock)
        )
        url = urlsplit(address)
        _, host, path = url.path.split("/", 2)
        if refusal := self.past_a_limit(host, path, headers):
            self.over_limit.append(address)
            return refusal
        self.clock += self.seconds_a_reply
        for fault in self.faults:
            if fault[0] in unquote(address):
                self.faults.remove(fault)
                if host == "web.archive.org" and fault[1].status == 429:
                    self._blocked_until = self.clock + 60
                return fault[1]
        if path == "robots.txt":
            return Answer(self.robots)
        found = getattr(self, host.replace(".", "_"))(path, dict(parse_qsl(url.query)))
        return found if isinstance(found, Answer) else Answer(found)

    def past_a_limit(self, host, path, headers):
        def exceeds(counter, allowed, seconds):
            times = self._times[counter]
            times.append(self.clock)
            return len(times) - bisect_right(times, self.clock - seconds) > allowed

        if len(self.requests[-1].address) > 8192:
            return Answer(status=414)
        if host in WIKIMEDIA:
            if exceeds("wikimedia", 200 if "@" in headers["User-Agent"] else 10, 60):
                return Answer(b"Too many requests", 429, {"Retry-After": 60})
        elif host == "web.archive.org":
            if self.clock < self._blocked_until:
                self._blocked_until = self.clock + 3600
                return Answer(status=429)
            if exceeds("cdx", 30, 60) if path.startswith("cdx") else exceeds(host, 600, 60):
                return Answer(status=429)
        elif host == "graph.facebook.com" and exceeds(host, 200, 3600):
            limit = {"code": 4, "message": "(#4) Application request limit reached"}
            return Answer({"error": limit}, 403)
        elif path == "search" and exceeds(host, self.searches_an_hour, 3600):
            return Answer({"error": "Your account has exceeded its hourly throughput."}, 429)
        return None

    def named(self, text):
        text = re.sub("tt1375666|Inception", "2010999", unquote(text))
        return [self.by_number[int(number)] for number in re.findall(r"20\d{5}(?!\d)", text)]

    def datasets_imdbws_com(self, path, query):
        if "basics" in path:
            rows = [
                [
                    "tconst",
                    "titleType",
                    "primaryTitle",
                    "originalTitle",
                    "isAdult",
                    "startYear",
                    "genres",
                ]
            ]
            rows += [[f.id, "movie", f.title, f.title, 0, f.year, "\\N"] for f in self.films]
            rows += [["tt9000001", "tvSeries", "Harbour Nights", "Harbour Nights", 0, 2015, "\\N"]]
        else:
            rows = [["tconst", "averageRating", "numVotes"], ["tt9000001", 9.1, 2_000_000]]
            rows += [[f.id, f.score, f.votes] for f in self.films]
        text = "".join("\t".join(map(str, row)) + "\n" for row in rows)
        modified = {"Last-Modified": "Fri, 01 Jan 2027 12:00:00 GMT"}
        return Answer(gzip.compress(text.encode(), mtime=0), headers=modified)

    def www_wikidata_org(self, path, query):
        if query["action"] == "query":
            if len(query["srsearch"]) > 4096:
                return api_error("cirrussearch-query-too-long")
            hits = [{"title": f"Q{film.number}"} for film in self.named(query["srsearch"])]
            start = int(query.get("sroffset", 0))
            end = start + min(int(query.get("srlimit", 10)), 500)
            more = {"continue": {"sroffset": end, "continue": "-||"}} if hits[end:] else {}
            return {"query": {"search": hits[start:end]}} | more
        if query["ids"].count("|") >= 50:
            return api_error("toomanyvalues")
        entities = {}
        for film in self.named(query["ids"])[: self.items_a_reply]:
            snak = {"snaktype": "value", "datavalue": {"value": film.id}}
            badges = film.redirect.badges if film.redirect else ()
            entities[f"Q{film.number}"] = {
                "id": f"Q{film.number}",
                "claims": {"P345": [{"rank": "normal", "mainsnak": snak}]},
                "sitelinks": {"enwiki": {"title": f"{film.title} (film)", "badges": badges}},
            }
        return {"entities": entities}

    def en_wikipedia_org(self, path, query):
        if "srsearch" in query:
            total = self.named(query["srsearch"])[0].votes // 100
            more = {"sroffset": 1, "continue": "-||"}
            return {"continue": more, "query": {"searchinfo": {"totalhits": total}}}
        if query["titles"].count("|") >= 50:
            return api_error("toomanyvalues")
        redirects, articles = [], {}
        for film in self.named(query["titles"]):
            title, text = f"{film.title} (film)", infobox(film.budget, film.gross, film.year)
            article = film.redirect or Redirect(title, text, f"Q{film.number}")
            articles[article.title] = article
            if film.redirect:
                section = {"tofragment": article.fragment} if article.fragment else {}
                redirects.append({"from": title, "to": article.title} | section)
        start = int(query.get("rvcontinue", 0))
        end, pages = start + self.texts_a_page, []
        for place, article in enumerate(articles.values()):
            pages.append({"title": article.title})
            if start <= place < end:
                pages[-1]["revisions"] = [{"slots": {"main": {"content": article.text}}}]
            # A property that is complete is left out of the later pages.
            if "pageprops" in query["prop"] and article.item and not start:
                pages[-1]["pageprops"] = {"wikibase_item": article.item}
        more = {"continue": {"rvcontinue": end, "continue": "||"}} if pages[end:] else {}
        return {"query": {"pages": pages} | ({"redirects": redirects} if redirects else {})} | more

    def wikimedia_org(self, path, query):
        """A redirect is counted apart from its target."""
        title = unquote(path.split("/user/")[1].split("/")[0]).replace("_", " ")
        if not (films := self.named(title)):
            return Answer({"status": 404, "title": "Not Found"}, 404)
        if films[0].redirect and films[0].redirect.title != title:
            return {"items": [{"views": REDIRECT_VIEWS}]}
        return {"items": [{"views": films[0].views}, {"views": 1}]}

    def api_themoviedb_org(self, path, query):
        if "discover" in path:
            films = [f for f in self.films[1:] if f.year == int(query["primary_release_year"])]
            start = PAGE * (int(query["page"]) - 1)
            results = [{"id": film.number} for film in films[start : start + PAGE]]
            return {"results": results, "total_pages": -(-len(films) // PAGE)}
        [film] = self.named(path)
        if "find" in path:
            return {"movie_results": [{"id": film.number}]}
        return {
            "imdb_id": film.id,
            "title": film.title,
            "release_date": f"{film.year}-05-01",
            "budget": film.budget * 10**6 if film.number % 2 else 0,
            "revenue": round(film.gross * 1e6),
            "external_ids": {"facebook_id": f"Harbour{film.number}"},
        }

    def graph_facebook_com(self, path, query):
        if "id" in query:
            count = self.named(query["id"])[0].votes * 2
            return {"id": query["id"], "og_object": {"engagement": {"count": count}}}
        return {"id": "1", "fan_count": self.named(path)[0].votes * 3}

    def serpapi_com(self, path, query):
        if path == "account.json":
            return {
                "api_key": KEY,
                "account_email": "owner@example.org",
                "total_searches_left": self.searches_left,
                "account_rate_limit_per_hour": self.searches_an_hour,
            }
        self.searches_left -= 1
        total = self.named(query["q"])[0].views * 10
        return {"search_parameters": query, "search_information": {"total_results": total}}

    def web_archive_org(self, path, query):
        if path.startswith("cdx"):
            row = f"com,imdb)/title {{}} {query['url']} text/html 200 DIGEST 9\n"
            if "resumeKey" not in query:
                return (row.format("20160301000000") + "\ncom%2Cimdb%29+2016\n").encode()
            assert query["resumeKey"] == "com,imdb) 2016"
            return row.format("20160704000000").encode()
        stamp, address = re.fullmatch(r"web/(\d{14})id_/(.*)", path).groups()
        if "tt1375666" in address:
            return self.capture(self.named(address)[0], date="Mon, 04 Jul 2011 00:00:00 GMT")
        if stamp != "20160704000000":
            return Answer(status=302, headers={"Location": f"/web/20160704000000id_/{address}"})
        [film] = self.named(address)
        return self.capture(film)

    def capture(self, film, imdb_id=None, date="Mon, 04 Jul 2016 00:00:00 GMT"):
        page = f"""<html><head><title>{film.title} ({film.year}) - IMDb</title>
            <link rel="canonical" href="http://www.imdb.com/title/{imdb_id or film.id}/">
            </head><body><h1 class="header">{film.title}
            <span>(<a href="/year/{film.year}/">{film.year}</a>)</span></h1>
            <div class="star-box"><span itemprop="ratingValue">5.5</span>
            <span itemprop="ratingCount">1,234</span></div>
            <div class="txt-block"><h4 class="inline">Budget:</h4> $7,000,000 (estimated)</div>
            <div class="txt-block"><h4 class="inline">Gross:</h4> ${film.votes:,} (USA)</div>
            </body></html>"""
        return Answer(page.encode(), headers={"Memento-Datetime": date})


@pytest.fixture
def web(monkeypatch):
    """The server. The client's sleeps move its clock forward, and take no time."""
    site = Web()

    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def do_GET(self):
            answer = site.answer(self.path, dict(self.headers))
            body = (
                answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
            )
            self.send_response(answer.status)
            for name, value in (
                {"Content-Length": len(body) + 99 * answer.cut_off} | answer.headers
            ).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)
            self.close_connection = answer.cut_off

        def log_message(self, *arguments):
            pass

    def sleep(seconds):
        site.clock += seconds

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr(service, "time", SimpleNamespace(sleep=sleep, monotonic=lambda: site.clock))
    monkeypatch.setenv("MOVIEREV_MIRROR", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("MOVIEREV_CONTACT", "user@example.org")
    for name in ("TMDB_API_KEY", "FACEBOOK_ACCESS_TOKEN", "SERPAPI_API_KEY"):
        monkeypatch.setenv(name, KEY)
    yield site
    server.shutdown()
    server.server_close()
    assert not site.over_limit
