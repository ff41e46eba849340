"""The four files behind the bundled snapshot, fetched with each registry's own client."""

import hashlib
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

BOKEH_DATABASE = "bokeh_sampledata/_data/movies.db"
R_DATA = "lib/R/library/fivethirtyeight/data"

SHA256 = {
    "movies.json": "e63c499759e3b07b49563e036f55290f87feb56def8703ec049ca305ab1523d3",
    "omdb.db": "f3233f214298e92d374c9df019a0fd506c855c76bff11c9411beaaeb02361ea3",
    "wikidata.db": "1d9c6a02e488d0354b2309e16130c58820a91ac2ce417e814c5964f9579a65ac",
    "Rdata.rdb": "4dc4471b563dce12af65f60209533284bdd9d32df837918f189724312c778abc",
    "Rdata.rdx": "2265a47bfe6ea12dc0b868276e2ddc04af5c22cb8a1a314775a4496343d4ef0a",
}


def fetch(folder: Path) -> dict[str, Path]:
    """Download what `folder` lacks, verify everything, and return the files by name."""
    folder.mkdir(parents=True, exist_ok=True)
    files = {name: folder / name for name in SHA256}

    def run(*command: str) -> None:
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    if not files["movies.json"].exists():
        run("npm", "pack", "--silent", "vega-datasets@3.3.1")
        with tarfile.open(folder / "vega-datasets-3.3.1.tgz") as archive:
            member = archive.extractfile("package/data/movies.json")
            assert member is not None
            files["movies.json"].write_bytes(member.read())
    for name, version in (("omdb.db", "2025.0"), ("wikidata.db", "2026.3")):
        if not files[name].exists():
            run(
                sys.executable, "-m", "pip", "download", "--no-deps", f"bokeh-sampledata=={version}"
            )
            with zipfile.ZipFile(folder / f"bokeh_sampledata-{version}-py3-none-any.whl") as wheel:
                files[name].write_bytes(wheel.read(BOKEH_DATABASE))
    if not files["Rdata.rdb"].exists():
        prefix = folder.absolute() / "conda"
        package = "r-fivethirtyeight=0.6.2=r45hc72bb7e_4"
        run(
            "micromamba",
            "create",
            "-y",
            "--no-deps",
            "-p",
            str(prefix),
            "-c",
            "conda-forge",
            package,
        )
        for name in ("Rdata.rdx", "Rdata.rdb"):
            files[name].write_bytes((prefix / R_DATA / name).read_bytes())

    for name, path in files.items():
        found = hashlib.sha256(path.read_bytes()).hexdigest()
        if found != SHA256[name]:
            raise SystemExit(f"{path}: expected SHA-256 {SHA256[name]}, found {found}.")
    return files
