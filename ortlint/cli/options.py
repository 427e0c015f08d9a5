"""The input arguments shared by `check`, `graph` and `doctor`.

Use as `@click.command(cls=ProjectCommand)`: the callback receives them as one argument, `project: ProjectOptions`.
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, override

import click
from msgspec.structs import replace

from ortlint.project.flags import sanitize_flags
from ortlint.project.settings import Settings, load_settings

_FLAGS_KEY = "ortlint.flags"


@dataclass(frozen=True)
class ProjectOptions:
    """`paths` are absolute and default to the current directory. `settings` include the command-line overrides."""

    paths: tuple[str, ...]
    settings: Settings
    jobs: int | None
    cache: bool


class ProjectCommand(click.Command):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params += _make_shared_parameters()

    @override
    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- COMPILER_FLAGS]"]

    @override
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # click would parse the arguments after `--` as paths.
        end = args.index("--") if "--" in args else len(args)
        ctx.meta[_FLAGS_KEY] = args[end + 1 :]
        return super().parse_args(ctx, args[:end])

    @override
    def invoke(self, ctx: click.Context) -> Any:
        shared_arguments = {
            parameter.name: ctx.params.pop(parameter.name) for parameter in _make_shared_parameters() if parameter.name
        }
        ctx.params["project"] = _load_project_options(flags=ctx.meta[_FLAGS_KEY], **shared_arguments)
        return super().invoke(ctx)


def _make_shared_parameters() -> list[click.Parameter]:
    return [
        click.Argument(["paths"], nargs=-1, type=click.Path(readable=False)),
        click.Option(
            ["-p", "--build-dir"],
            type=click.Path(exists=True, resolve_path=True, path_type=Path),
            help="The directory that contains compile_commands.json.",
        ),
        click.Option(["-I", "includes"], multiple=True, metavar="DIRECTORY", help="Search this directory for headers."),
        click.Option(["-D", "defines"], multiple=True, metavar="NAME[=VALUE]", help="Define a macro."),
        click.Option(
            ["--config"],
            type=click.Path(exists=True, dir_okay=False, path_type=Path),
            help="Read settings from this file.",
        ),
        click.Option(
            ["--exclude"], multiple=True, metavar="PATTERNS", help="Skip these files, instead of those in the settings."
        ),
        click.Option(["--extend-exclude"], multiple=True, metavar="PATTERNS", help="Skip these files too."),
        click.Option(["-j", "--jobs"], type=click.IntRange(min=1), metavar="N", help="Use this many processes."),
        click.Option(["--no-cache"], is_flag=True, help="Neither read nor write cached results."),
        click.Option(["--extra-arg", "--extra-arg-before", "extra"], multiple=True, hidden=True),
    ]


def _load_project_options(
    *,
    paths: tuple[str, ...],
    build_dir: Path | None,
    includes: tuple[str, ...],
    defines: tuple[str, ...],
    flags: list[str],
    extra: tuple[str, ...],
    config: Path | None,
    exclude: tuple[str, ...],
    extend_exclude: tuple[str, ...],
    jobs: int | None,
    no_cache: bool,
) -> ProjectOptions:
    paths = tuple(map(os.path.abspath, paths or (os.curdir,)))
    settings = load_settings(Path.cwd(), config) if config else _load_nearest_settings(paths)
    option_flags = [*(f"-I{directory}" for directory in includes), *(f"-D{define}" for define in defines)]
    command_line_flags = (*sanitize_flags(option_flags, os.curdir), *sanitize_flags([*flags, *extra], os.curdir))
    patterns = (pattern.strip() for value in (*exclude, *extend_exclude) for pattern in value.split(","))
    settings = replace(
        settings,
        flags=(*settings.flags, *command_line_flags),
        build_dir=build_dir or settings.build_dir,
        exclude=(
            *(() if exclude else settings.exclude),
            *(_rebase_pattern(it, settings.root) for it in patterns if it),
        ),
    )
    return ProjectOptions(paths, settings, jobs, not no_cache)


def _rebase_pattern(pattern: str, root: Path) -> str:
    """Convert a `pattern` that is a path from the current directory to one from `root`, as in the settings."""
    body = pattern.removeprefix("!").replace(os.sep, "/")
    if "/" not in body.rstrip("/"):
        return pattern
    path = Path(os.path.realpath(body) if os.path.isabs(body) else os.path.abspath(body))
    if not path.is_relative_to(root):
        return pattern
    parent = next(it for it in (path, *path.parents) if it == root or Path.cwd().is_relative_to(it))
    parts = [re.sub(r"[\\*?\[\]]", r"\\\g<0>", part) for part in parent.relative_to(root).parts]
    return f"{'!' * pattern.startswith('!')}/{'/'.join((*parts, *path.relative_to(parent).parts)) or '*'}"


def _load_nearest_settings(paths: tuple[str, ...]) -> Settings:
    """Load the settings of the current directory's project, or of the project that contains `paths` if it differs.

    A build tool may run ortlint from outside the project.
    """
    cwd_settings = load_settings(Path.cwd())
    outside_paths = [path for path in paths if not Path(path).resolve().is_relative_to(cwd_settings.root)]
    if _is_project_root(cwd_settings.root) and len(outside_paths) < len(paths):
        return cwd_settings
    path_settings = load_settings(Path(paths[0]))
    if len(outside_paths) == len(paths):
        return path_settings
    contains_all_paths = all(Path(path).resolve().is_relative_to(path_settings.root) for path in paths)
    return path_settings if contains_all_paths and _is_project_root(path_settings.root) else cwd_settings


def _is_project_root(root: Path) -> bool:
    return any((root / marker).exists() for marker in (".git", "ortlint.toml", "pyproject.toml"))
