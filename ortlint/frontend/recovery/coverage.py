"""Find ORT code that is missing from the IR and would otherwise be reported as clean."""

import re
from collections.abc import Iterator

from ortlint.frontend.arguments import BRACKET_DEPTH_LIMIT
from ortlint.frontend.headers import bundled
from ortlint.frontend.inputs import Inputs
from ortlint.frontend.parse import ParseResult
from ortlint.ir.code import Opaque
from ortlint.ir.location import Loc
from ortlint.ir.unit import Function, Gap, Unit
from ortlint.ir.walk import list_statements
from ortlint.project.index.ort_detection import extract_code, has_ort_reference, has_ort_reference_in_code
from ortlint.source.directives import remove_directives

_PUBLIC_NAME = re.compile(r"\bOrt(?:[A-Z]|\b)")


def find_coverage_gaps(unit: Unit, problems: tuple[Gap, ...], parsed: ParseResult, inputs: Inputs) -> list[Gap]:
    if fatal_gap := _find_bracket_depth_gap(problems) or _find_fatal_gap(
        unit, problems or _get_external_errors(parsed, unit.file), inputs
    ):
        return [fatal_gap]
    files_with_errors = {problem.loc.file for problem in problems}
    functions = [function for function in unit.functions if function.loc.file in files_with_errors]
    functions_without_ort = [function for function in functions if not _has_ort_usage(function, unit)]
    gaps = [gap for function in functions_without_ort for gap in _find_opaque_ort_code(function, inputs)]
    main_file_gaps = [gap for gap in gaps if gap.loc.file == unit.file]
    if main_file_gaps and not any(
        function.loc.file == unit.file and _has_ort_usage(function, unit) for function in functions
    ):
        return [*gaps, _make_fatal_gap(main_file_gaps[0])]
    return gaps


def _has_ort_usage(function: Function, unit: Unit) -> bool:
    callees = [unit.callees[symbol].name for symbol in function.references if symbol in unit.callees]
    return _PUBLIC_NAME.search(" ".join([*callees, *(variable.type for variable in function.locals)])) is not None


def _find_opaque_ort_code(function: Function, inputs: Inputs) -> Iterator[Gap]:
    for opaque in (statement for statement in list_statements(function) if type(statement) is Opaque):
        lines = (inputs.get_content(opaque.loc.file) or b"").splitlines(keepends=True)[
            opaque.loc.line - 1 : opaque.loc.end_line
        ]
        if _PUBLIC_NAME.search(extract_code(b"".join(lines))):
            yield Gap(opaque.loc, opaque.reason)


def _get_external_errors(parsed: ParseResult, file: str) -> tuple[Gap, ...]:
    """Return the first error of `parsed` as a gap: an error in a library header can make clang drop all later code."""
    return tuple(Gap(Loc(file, 1, 1, 1, 1), f"{error.path}: {error.message}") for error in parsed.errors[:1])


def _find_bracket_depth_gap(problems: tuple[Gap, ...]) -> Gap | None:
    """Return a fatal gap if `problems` has the bracket depth error, after which clang stops parsing."""
    cause = next((gap for gap in problems if gap.reason.startswith("bracket nesting level exceeded")), None)
    return cause and Gap(cause.loc, f"brackets are nested more than {BRACKET_DEPTH_LIMIT} deep", fatal=True)


def _find_fatal_gap(unit: Unit, problems: tuple[Gap, ...], inputs: Inputs) -> Gap | None:
    """Return a fatal gap if, because of `problems`, `unit` has none of the main file's active ORT code."""
    text = inputs.project_files[inputs.main]
    if not problems or not text.mentions_ort:
        return None
    names = [*(callee.name for callee in unit.callees.values()), *(type.name for type in unit.types.values())]
    if any(has_ort_reference(name.encode()) for name in names if "ortlint_unknown" not in name):
        return None
    if not _PUBLIC_NAME.search(extract_code(text.content)) and not any(map(bundled.is_ort_internal, inputs.external)):
        return None  # it uses only ORT internals, which count as a missing library
    lines = text.content.splitlines()
    causes = [gap for gap in problems if gap.loc.file == unit.file]
    causes = [gap for gap in causes if has_ort_reference(b"".join(lines[gap.loc.line - 1 : gap.loc.line]))]
    if not causes and not has_ort_reference_in_code(remove_directives(extract_code(text.get_unconditional_content()))):
        return None
    return _make_fatal_gap((causes or problems)[0])


def _make_fatal_gap(cause: Gap) -> Gap:
    return Gap(cause.loc, f"none of the ONNX Runtime code could be parsed: {cause.reason}", fatal=True)
