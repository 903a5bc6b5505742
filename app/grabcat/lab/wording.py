"""The lab's figures in words."""

import math


def psnr_in_words(psnr: float) -> str:
    return f"PSNR {psnr:.1f} dB" if math.isfinite(psnr) else "PSNR infinite (nothing is lost)"


def short_number(value: float) -> str:
    """Four significant digits, as in 312.4M."""
    unit, suffix = next(
        (pair for pair in ((1e9, "B"), (1e6, "M"), (1e3, "K")) if value >= pair[0]), (1, "")
    )
    return f"{value / unit:.4g}{suffix}"
