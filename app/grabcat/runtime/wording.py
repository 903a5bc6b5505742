"""Times and sizes in words."""


def duration(seconds: float) -> str:
    """Format a time with at most three significant digits, as in 12.3 ms, 1.5 s or 4 min."""
    if seconds >= 100:
        return f"{seconds / 60:.0f} min"
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def file_size(length: int) -> str:
    if length < 1000:
        return f"{length} bytes"
    return f"{length / 1e3:.1f} kB" if length < 999_950 else f"{length / 1e6:.1f} MB"
