"""What every layer stands on: errors, kernels, the scheduler and the cache."""
