"""Snapshots: the stored data as a folder of CSV files, to cite or pass on."""
