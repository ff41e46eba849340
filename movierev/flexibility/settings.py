"""The choices that define the recovery simulation, and a study's scale of flexibility."""

from dataclasses import dataclass

from movierev.errors import require_between, unknown_name
from movierev.settings import Settings

RANK_SCALES = ("measured", "noise", "paper", "none")


@dataclass(frozen=True, kw_only=True)
class RecoverySettings(Settings):
    """The options of `measure_flexibility`. The defaults are the paper's."""

    replications: int = 100
    rows: int = 100
    cues: int = 4
    cue_sd: float = 2.5
    correlation: float = 0.0
    noise: float = 0.0
    shift: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        # A standard error needs two replications.
        require_between("--replications", self.replications, 2, 10_000)
        require_between("--rows", self.rows, 2, 100_000)
        require_between("--cues", self.cues, 1, 100)
        require_between("cue_sd", self.cue_sd, 1e-9, 1e9)
        require_between("--correlation", self.correlation, round(-1 / max(self.cues - 1, 1), 9), 1)
        require_between("--noise", self.noise, 0, 0.5)
        require_between("--shift", self.shift, -100, 100)


@dataclass(frozen=True, kw_only=True)
class RankSettings(Settings):
    """The settings of every study that relates accuracy to flexibility."""

    ranks: str = "measured"
    replications: int = RecoverySettings.replications

    def __post_init__(self) -> None:
        super().__post_init__()
        RecoverySettings(replications=self.replications)
        if self.ranks not in RANK_SCALES:
            raise unknown_name("scale of ranks", self.ranks, RANK_SCALES)
