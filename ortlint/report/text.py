"""Text formatting helpers for the output formats."""

import re

# Control characters except tab, line separators, direction overrides, and characters invalid in XML or UTF-8.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def escape_unprintable(text: str) -> str:
    """Return `text` on one line, with escapes for the characters that a terminal or log reader would interpret."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def format_count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
