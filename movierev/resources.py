"""Where the schemas, snapshots and SQL that ship with the package lie."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def _folder(installed: str, in_checkout: str) -> Path:
    return (
        _PACKAGE / installed if (_PACKAGE / installed).is_dir() else _PACKAGE.parent / in_checkout
    )


SCHEMAS = _folder("_schemas", "schemas")
SNAPSHOTS = _folder("_snapshots", "raw/snapshots")
SQL = _folder("_warehouse", "warehouse")
