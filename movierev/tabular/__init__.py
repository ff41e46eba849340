"""Users' tables, as people really save them. This package knows nothing of films."""
