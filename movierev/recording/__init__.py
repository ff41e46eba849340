"""What surrounds a study: the record of its runs, stored results, and repeating a run."""
