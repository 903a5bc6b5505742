"""The homework's write-up: its figures, its checklist, and the pack that is handed in."""
