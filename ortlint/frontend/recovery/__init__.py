"""Recovery from parse errors, and the gaps that remain."""
