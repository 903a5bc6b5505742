"""What is measured at each pixel. Each function takes a Grid and returns (h, w, channels)."""
