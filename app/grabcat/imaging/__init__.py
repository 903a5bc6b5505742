"""Bytes to upright sRGB pixels and back; resizing; figures and charts."""
