"""From cut-outs and a background to a finished picture."""
