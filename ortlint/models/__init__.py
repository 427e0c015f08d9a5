"""Declarative models of the ownership effects of library calls."""

from ortlint.models.declarations import list_declarations
from ortlint.models.library import Models
from ortlint.models.loader import list_tracked_names, load_models

__all__ = ["Models", "list_declarations", "list_tracked_names", "load_models"]
