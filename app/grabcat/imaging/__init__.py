"""Reading and writing pictures as upright sRGB pixels, resizing them, and laying out figures."""
