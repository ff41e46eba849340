"""The parts of build_snapshot.py."""
