"""Bytes to upright sRGB pixels and back; resizing; generated scenes."""
