"""One job on many files, on this machine's cores or on a Dask cluster."""
