"""The compiled side of the linear backends. Importing any module here loads Numba."""
