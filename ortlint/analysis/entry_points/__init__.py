"""Sets up the calls from which execution starts."""
