"""Basic services that every layer uses: errors, Numba kernels, the scheduler and the cache."""
