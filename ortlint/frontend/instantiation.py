"""Translate a file again, with instantiations of the templates of ORT code that it does not use."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from ortlint.frontend.inputs import Inputs
from ortlint.frontend.lower.templates import INSTANTIATING_FUNCTION, Instantiation
from ortlint.frontend.parse import ParseResult
from ortlint.ir.location import Loc
from ortlint.ir.unit import Unit

_MAX_PARSE_COUNT = 2


def lower_with_instantiations(
    inputs: Inputs,
    original: ParseResult,
    instantiations: Sequence[Instantiation],
    parse: Callable[[Inputs], ParseResult],
    lower: Callable[[Inputs, ParseResult], Unit],
) -> Unit | None:
    """Append to the main file those of `instantiations` that add no error to `original`. Return None if all do."""
    content = inputs.project_files[inputs.main].content + b"\n\n"
    known_errors = {(error.path, error.line, error.message) for error in original.errors}
    for _ in range(_MAX_PARSE_COUNT):
        by_line = dict(enumerate({it.code: it for it in instantiations}.values(), content.count(b"\n") + 1))
        code = "".join(
            it.code.replace(INSTANTIATING_FUNCTION, f"{INSTANTIATING_FUNCTION}{line}") + "\n"
            for line, it in by_line.items()
        )
        extended = Inputs(inputs.job, {**inputs.overlays, inputs.main: content + code.encode()}, inputs.cache)
        parsed = parse(extended)
        errors = [it for it in parsed.errors if (it.path, it.line, it.message) not in known_errors]
        if not errors:
            return _remove_appended_code(lower(extended, parsed), by_line, instantiations)
        rejected = {by_line[it.line].code for it in errors if it.path == inputs.main and it.line in by_line}
        rejected |= {
            it.code
            for it in instantiations
            for error in errors
            if error.path and it.loc and inputs.get_name(error.path) == it.loc.file
            if it.loc.line <= error.line <= it.loc.end_line
        }
        instantiations = [it for it in instantiations if it.code not in rejected]
        if not (rejected and instantiations):
            break
    return None


def _is_instantiated(loc: Loc, instantiations: Sequence[Instantiation]) -> bool:
    extents = filter(None, (it.loc for it in instantiations))
    return any(it.file == loc.file and it.line <= loc.line <= it.end_line for it in extents)


def _remove_appended_code(
    unit: Unit, by_line: dict[int, Instantiation], instantiations: Sequence[Instantiation]
) -> Unit:
    """Clang locates a class at its explicit instantiation, which the user's file does not have."""
    return replace(
        unit,
        functions=tuple(
            replace(it, is_synthetic=True) if _is_instantiated(it.loc, instantiations) else it
            for it in unit.functions
            if not it.name.startswith(INSTANTIATING_FUNCTION)
        ),
        classes=tuple(
            replace(it, loc=by_line[it.loc.line].name_loc)
            if it.loc.file == unit.file and it.loc.line in by_line
            else it
            for it in unit.classes
        ),
    )
