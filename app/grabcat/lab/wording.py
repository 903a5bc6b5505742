"""The lab's figures in words."""

import math


def file_size(length: int) -> str:
    if length < 1000:
        return f"{length} bytes"
    return f"{length / 1e3:.1f} kB" if length < 999_950 else f"{length / 1e6:.1f} MB"


def psnr_in_words(psnr: float) -> str:
    return f"PSNR {psnr:.1f} dB" if math.isfinite(psnr) else "PSNR infinite (nothing is lost)"


def short_number(value: float) -> str:
    """Four significant digits, as in 312.4M."""
    unit, suffix = next(
        (pair for pair in ((1e9, "B"), (1e6, "M"), (1e3, "K")) if value >= pair[0]), (1, "")
    )
    return f"{value / unit:.4g}{suffix}"
