"""A figure as SVG, PNG or PDF."""

import io
import warnings
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Without a date, the same figure gives the same bytes.
_METADATA = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}

IMAGE_FORMATS = tuple(_METADATA)


def as_image(figure: "Figure", form: str) -> bytes:
    import matplotlib

    saved = io.BytesIO()
    with (
        matplotlib.rc_context({"svg.hashsalt": "movierev", "pdf.fonttype": 42}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(saved, format=form, dpi=200, metadata=_METADATA[form])
    return saved.getvalue()
