"""Observers of execution that report hazards."""
