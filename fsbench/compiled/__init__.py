"""What all Numba kernels share: how they are compiled and cached, and their vector operations."""
