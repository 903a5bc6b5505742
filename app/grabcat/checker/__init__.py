"""Checking a student's four functions, and explaining what is wrong with them."""
