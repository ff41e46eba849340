"""A fingerprint of the code behind a flexibility result, so that a stale one is not reused."""

import hashlib
from pathlib import Path


def code_checksum() -> str:
    """SHA-256 over the source of the models, the seeds and the recovery simulation."""
    package = Path(__file__).parent.parent
    names = sorted(f"models/{path.name}" for path in (package / "models").glob("*.py"))
    digest = hashlib.sha256()
    for name in [*names, "seeds.py", "flexibility.py"]:
        # Read as text, so that Windows line endings give the same checksum.
        source = (package / name).read_text(encoding="utf-8")
        digest.update(f"{name}\0{source}\0".encode())
    return digest.hexdigest()
