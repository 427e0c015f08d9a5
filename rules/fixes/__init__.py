"""Fixes for findings that have one safe repair.

Each function returns None if unsure; re-analysis validates the rest.
"""
