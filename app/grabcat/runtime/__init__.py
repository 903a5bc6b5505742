"""What every layer stands on: errors, threads, cancelling and the bounded cache."""
