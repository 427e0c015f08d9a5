"""The front end's result for one file. Importing this module does not load libclang."""

from msgspec import Struct

from ortlint.ir.unit import Gap, Unit


class Translation(Struct, frozen=True, array_like=True):
    """A unit and its inputs. All paths are absolute.

    `included` lists every file that was read, except the precompiled external headers. `environment` lists the external
    headers that were included directly, and `missing` the include spellings that were not found. `arguments` were
    passed to clang, and `problems` are the compile errors that remain after recovery.
    """

    unit: Unit
    included: tuple[str, ...]
    environment: tuple[str, ...]
    missing: tuple[str, ...]
    arguments: tuple[str, ...]
    problems: tuple[Gap, ...]
