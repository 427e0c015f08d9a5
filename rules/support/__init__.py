"""Shared code of the built-in rules: hazard classification and message formatting."""
