"""Use cases for stored datasets: importing, sweeping and reading the results."""
