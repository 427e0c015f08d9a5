"""Injects faults into copies of real projects and counts those that ortlint finds."""
