"""A loopback stand-in for every live source, serving made-up films in the documented shapes."""

import gzip
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, unquote, urlsplit

import numpy as np
import pytest

from movierev.sources.live import client

KEY = "0123456789abcdef0123456789abcdef"
PAGE = 20


@dataclass
class Answer:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_off: bool = False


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
                )
            )
    return films


class Web:
    """`faults` holds (part of an address, answer) pairs, each served once in place of the truth."""

    Answer, KEY = Answer, KEY

    def __init__(self):
        self.requests, self.faults, self.robots = [], [], b""
        self.populate([2015], 25)

    def populate(self, years, count):
        self.films = made_up_films(years, count)
        self.by_number = {film.number: film for film in self.films}

    def asked(self, part):
        return [request for request in self.requests if part in request.address]

    def answer(self, address, headers):
        self.requests.append(
            SimpleNamespace(address=unquote(address), headers=headers, at=self.now())
        )
        for fault in self.faults:
            if fault[0] in unquote(address):
                self.faults.remove(fault)
                return fault[1]
        url = urlsplit(address)
        _, host, path = url.path.split("/", 2)
        if path == "robots.txt":
            return Answer(self.robots)
        found = getattr(self, host.replace(".", "_"))(path, dict(parse_qsl(url.query)))
        return found if isinstance(found, Answer) else Answer(found)

    def named(self, text):
        return [
            self.by_number[int(number)] for number in re.findall(r"20\d{5}(?!\d)", unquote(text))
        ]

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
            hits = [{"title": f"Q{film.number}"} for film in self.named(query["srsearch"])]
            start = int(query.get("sroffset", 0))
            more = (
                {"continue": {"sroffset": start + 10, "continue": "-||"}}
                if hits[start + 10 :]
                else {}
            )
            return {"query": {"search": hits[start : start + 10]}} | more
        entities = {}
        for film in self.named(query["ids"]):
            snak = {"snaktype": "value", "datavalue": {"value": film.id}}
            entities[f"Q{film.number}"] = {
                "claims": {"P345": [{"rank": "normal", "mainsnak": snak}]},
                "sitelinks": {"enwiki": {"title": f"{film.title} (film)"}},
            }
        return {"entities": entities}

    def en_wikipedia_org(self, path, query):
        if "srsearch" in query:
            total = self.named(query["srsearch"])[0].votes // 100
            return {"continue": {"sroffset": 1}, "query": {"searchinfo": {"totalhits": total}}}
        films, start = self.named(query["titles"]), int(query.get("rvcontinue", 0))
        pages = [{"title": f"{film.title} (moved)"} for film in films]
        for page, film in list(zip(pages, films, strict=True))[start : start + PAGE]:
            money = f"| budget = ${film.budget} million\n| gross = ${film.gross} million"
            text = "{{Infobox film\n" + money + "\n}}"
            page["revisions"] = [{"slots": {"main": {"content": text}}}]
        redirects = [{"from": f"{f.title} (film)", "to": f"{f.title} (moved)"} for f in films]
        more = {"continue": {"rvcontinue": start + PAGE}} if films[start + PAGE :] else {}
        return {"query": {"redirects": redirects, "pages": pages}} | more

    def wikimedia_org(self, path, query):
        article = path.split("/user/")[1].split("/")[0]
        return {"items": [{"views": self.named(article)[0].views}, {"views": 1}]}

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
    site, slept = Web(), [0.0]
    site.now = lambda: slept[0]

    class Handler(BaseHTTPRequestHandler):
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

        def log_message(self, *arguments):
            pass

    def sleep(seconds):
        slept[0] += seconds

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr(client, "time", SimpleNamespace(sleep=sleep, monotonic=site.now))
    monkeypatch.setenv("MOVIEREV_MIRROR", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("MOVIEREV_CONTACT", "user@example.org")
    for name in ("TMDB_API_KEY", "FACEBOOK_ACCESS_TOKEN", "SERPAPI_API_KEY"):
        monkeypatch.setenv(name, KEY)
    yield site
    server.shutdown()
    server.server_close()
