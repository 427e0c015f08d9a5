"""Stub headers, precompiled headers and the prefix header of a file."""
