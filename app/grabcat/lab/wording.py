"""The lab's figures in words."""

import math


def psnr_in_words(psnr: float) -> str:
    return f"PSNR {psnr:.1f} dB" if math.isfinite(psnr) else "PSNR infinite (nothing is lost)"


def short_number(value: float) -> str:
    """Four significant digits, as in 312.4 million."""
    unit, suffix = next(
        (pair for pair in ((1e9, " billion"), (1e6, " million")) if value >= pair[0]), (1, "")
    )
    rounded = float(f"{value / unit:.4g}")
    return f"{rounded:,g}{suffix}"
