"""The one task runner, on this machine or on Dask."""
