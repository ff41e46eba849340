"""Write the US consumer price index as the SQL behind `price_index` and `real_usd`.

    python scripts/build_price_index.py --downloads /tmp/upstream

Needs pip if `--downloads` lacks the package. Its pin is in bundled/upstream.py.
"""

import argparse
from pathlib import Path

from bundled import upstream

TARGET = Path(__file__).parents[1] / "warehouse" / "derived" / "0_price_index.sql"

# All items, all urban consumers, US city average, unadjusted. Period 13 is the annual mean.
ANNUAL_MEANS = """
SELECT year, value FROM indexes WHERE series = 'CUUR0000SA0' AND period = 'M13' ORDER BY year
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--downloads", type=Path, required=True, help="where upstream files are kept"
    )
    database = upstream.fetch(parser.parse_args().downloads, "cpi.db")
    means = [f"{year}: {value}" for year, value in upstream.rows(database, ANNUAL_MEANS)]
    lines = [", ".join(means[start : start + 5]) for start in range(0, len(means), 5)]
    values = ",\n    ".join(lines)
    file = upstream.FILES["cpi.db"]
    TARGET.write_text(
        "-- Written by scripts/build_price_index.py. The Bureau of Labor Statistics' CPI-U, from\n"
        f"-- the package {file.package} {file.version}, whose {file.member} has the SHA-256\n"
        f"-- {file.sha256}.\n\n"
        f"CREATE OR REPLACE MACRO price_levels() AS MAP {{\n    {values}\n}};\n",
        encoding="utf-8",
        newline="\n",
    )


if __name__ == "__main__":
    main()
