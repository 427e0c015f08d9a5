"""Synthesized declarations for the names that missing headers would have declared."""
