"""A fingerprint of movierev's code, so that no stored result outlives the code that made it."""

import hashlib
from functools import cache
from pathlib import Path


@cache
def code_checksum() -> str:
    """SHA-256 over all of the package's source. A list of the files that matter would go stale."""
    package, digest = Path(__file__).parent, hashlib.sha256()
    for name in sorted(path.relative_to(package).as_posix() for path in package.rglob("*.py")):
        # Read as text, so that Windows line endings give the same checksum.
        source = (package / name).read_text(encoding="utf-8")
        digest.update(f"{name}\0{source}\0".encode())
    return digest.hexdigest()
