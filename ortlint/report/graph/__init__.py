"""Renders the ownership graph of one function or class."""

from ortlint.report.graph.drawing import render_svg
from ortlint.report.graph.languages import render_dot, render_mermaid

__all__ = ["render_dot", "render_mermaid", "render_svg"]
