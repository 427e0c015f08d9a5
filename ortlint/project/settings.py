"""Settings, from `ortlint.toml` or the `[tool.ortlint]` table of `pyproject.toml`."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal
lazy import tomllib
lazy from difflib import get_close_matches

import msgspec
from msgspec import Struct, field
from msgspec.structs import force_setattr, replace

from ortlint.errors import OrtlintError
from ortlint.project.flags import split_user_flags
from ortlint.source.decoding import read_source


class Settings(Struct, frozen=True, kw_only=True, rename="kebab"):
    """Relative paths, in `flags` too, start at `root`. A rule is a name or a code; no `select` means every rule."""

    root: Path = field(default_factory=Path.cwd)
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    severity: dict[str, Literal["error", "warning"]] = field(default_factory=dict)
    exclude: tuple[str, ...] = ()
    per_file_ignores: dict[str, tuple[str, ...]] = field(default_factory=dict)
    flags: tuple[str, ...] = ()
    models: tuple[Path, ...] = ()
    build_dir: Path | None = None
    sdk: Path | None = None
    baseline: Path | None = None
    fail_on: Literal["error", "warning"] = "warning"
    strict: bool = False

    def __post_init__(self) -> None:
        root = Path(self.root).resolve()
        force_setattr(self, "root", root)
        force_setattr(self, "models", tuple(root / model for model in self.models))
        for name in ("build_dir", "sdk", "baseline"):
            if (path := getattr(self, name)) is not None:
                force_setattr(self, name, root / path)


def load_settings(start: Path, config: Path | None = None) -> Settings:
    """Read `config`, or else the nearest settings file at or above `start` in the same git checkout.

    The root is the directory of that file, else the top of the checkout, else `start`.
    """
    if config is not None:
        return _convert_settings(_read_settings_table(config) or {}, config)
    start = start.resolve()
    if start.is_file():
        start = start.parent
    for directory in (start, *start.parents):
        for path in (directory / "ortlint.toml", directory / "pyproject.toml"):
            if os.path.isfile(path) and (table := _read_settings_table(path)) is not None:
                return _convert_settings(table, path)
        if os.path.exists(directory / ".git"):
            return Settings(root=directory)
    return Settings(root=start)


def format_unknown_name(kind: str, name: str, known: Iterable[str]) -> str:
    """Return an error message for `name` that suggests the closest of `known`, or else lists all of them."""
    choices = {choice.lower(): choice for choice in known}
    close = get_close_matches(name.lower(), choices, n=1)
    hint = f"did you mean `{choices[close[0]]}`?" if close else f"choose from {', '.join(sorted(choices.values()))}"
    return f"unknown {kind} `{name}`; {hint}"


def _read_settings_table(path: Path) -> dict[str, Any] | None:
    try:
        if path.name == "pyproject.toml" and b"ortlint" not in path.read_bytes().replace(b"\0", b""):
            return None  # the file has no ortlint settings, so its syntax errors are not reported
        text = read_source(path).text
    except OSError as error:
        raise OrtlintError(f"cannot read {path}: {error.strerror}") from error

    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise OrtlintError(f"{path} is not valid TOML: {error}") from error
    tools = document.get("tool")
    table = tools.get("ortlint") if isinstance(tools, dict) else None
    if table is not None and not isinstance(table, dict):
        raise OrtlintError(f"{path}: `tool.ortlint` must be a table")
    if path.name == "pyproject.toml" or (table is not None and len(document) == 1):
        return table
    return document


def _convert_settings(table: dict[str, Any], path: Path) -> Settings:
    keys = [key for key in Settings.__struct_encode_fields__ if key != "root"]
    for key in table:
        if key not in keys:
            raise OrtlintError(f"{path}: {format_unknown_name('key', key, keys)}")
    try:
        settings = msgspec.convert({**table, "root": path.absolute().parent}, Settings, dec_hook=_decode_path)
    except msgspec.ValidationError as error:
        message = str(error).replace("$.", "")
        hint = "; the levels are `error` and `warning`" if "enum" in message else ""
        raise OrtlintError(f"{path}: {message}{hint}") from error
    return replace(settings, flags=split_user_flags(settings.flags))


def _decode_path(_: type, value: object) -> Path:
    if not isinstance(value, str | Path):
        raise TypeError("Expected a path")
    return Path(os.path.expanduser(value))
