"""The inputs of a check: settings, files and compiler flags."""
