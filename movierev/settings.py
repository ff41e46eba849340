"""What the settings of all studies share. Importing any of them loads neither NumPy nor pandas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

from movierev.errors import MovierevError, require_seed
from movierev.scalars import builtin


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A study's choices, checked when they are made. Each default stands once, on its field."""

    seed: int = 0

    def __post_init__(self) -> None:
        for field in fields(self):
            value = builtin(getattr(self, field.name))
            if field.type in (int, int | None) and isinstance(value, float):
                if not value.is_integer():
                    option = field.name.replace("_", "-")
                    raise MovierevError(f"--{option} must be a whole number, not {value}.")
                value = int(value)
            self._keep(field.name, value)
        require_seed(self.seed)

    def _keep(self, name: str, value: object) -> None:
        """Replace a setting as the user wrote it by its plain form."""
        object.__setattr__(self, name, value)

    @property
    def outside_code(self) -> Sequence[str]:
        """The names of any functions of the user's own that these settings call."""
        return ()

    @classmethod
    def recorded(cls, stored: Mapping[str, Any]) -> Self:
        """The settings of a recorded run."""
        return cls(**{f.name: stored[f.name] for f in fields(cls) if f.name in stored})
