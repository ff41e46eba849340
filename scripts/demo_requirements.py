"""Print what `make demo` installs: the dependencies, less the large ones that it never imports."""

import re
import tomllib
from pathlib import Path

# Each distribution, and the name that it is imported by.
LEFT_OUT = {
    "lxml": "lxml",
    "matplotlib": "matplotlib",
    "mwparserfromhell": "mwparserfromhell",
    "pooch": "pooch",
    "pyreadstat": "pyreadstat",
    "rdata": "rdata",
    "scikit-learn": "sklearn",
}

if __name__ == "__main__":
    with (Path(__file__).parents[1] / "pyproject.toml").open("rb") as file:
        for requirement in tomllib.load(file)["project"]["dependencies"]:
            if re.split(r"[^\w.-]", requirement)[0] not in LEFT_OUT:
                print(requirement)
