"""Strategies that change the headers or the language standard in response to compile errors."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ortlint.frontend import arguments
from ortlint.frontend.clang.libclang import CompileError
from ortlint.frontend.clang.resources import is_libclang_header
from ortlint.frontend.headers import bundled
from ortlint.frontend.headers.environment import ParseOptions
from ortlint.frontend.inputs import Inputs
from ortlint.project.index.ort_detection import has_ort_reference

_AMBIGUOUS = re.compile(r"reference to '(\w+)' is ambiguous")
_UNDECLARED = re.compile(r"use of undeclared identifier '(\w+)'")
_UNKNOWN_NAME = re.compile(
    r"(?:use of undeclared identifier|unknown \w+ name|no \w+ named) '(?P<name>\w+)'(?: in [\w ]*'(?P<scope>[^']*)')?"
)
_API_NAME = re.compile(r"'(?:const )?(?:Ort|Oga|ONNX)")
_API_SCOPE = re.compile(r"(?:const )?(?:Ort(?:\w*Api)?\b|Oga)")
_API_PREFIX = re.compile(r"Ort(?![a-z])|Oga|ORT_|ONNX|kOrt")
_PASTED_NAME = re.compile(r"ONNX_TENSOR|OrtSessionOptionsAppend")
_UNRELATED_TO_VERSION = re.compile(r"expected |called object type|.*incomplete (?:\w+ )?type")
_CONFLICT = re.compile(
    r"reference to .* is ambiguous|redefinition|conflicting types|.*cannot be overloaded|.*conflicts with"
)
# More headers do not help with these names, which need a newer standard.
_NEWER_NAMES = (
    r"span|mdspan|as_(?:writable_)?bytes|ranges|views|from_range|ssize|to_array|erase_if|shift_(?:left|right)"
    r"|construct_at|to_address|assume_aligned|\w+_for_overwrite|(?:in)?out_ptr|bit_cast|bind_(?:front|back)|invoke_r"
    r"|jthread|stop_(?:token|source|callback)|\w+_semaphore|atomic_ref|numbers|source_location|to_underlying"
    r"|remove_cvref(?:_t)?|type_identity(?:_t)?|same_as|convertible_to|derived_from|floating_point"
)
_NOT_IN_STD = re.compile(
    rf"no \w+ named '(?!(?:{_NEWER_NAMES})')\w+' in namespace 'std\b"
    r"|implicit instantiation of undefined template 'std::"
)
_FAILED_DEDUCTION = "no viable constructor or deduction guide"
_NEWER_CXX = re.compile(
    r"no \w+ named '\w+' in (namespace )?'std\b|.*'(concept|consteval|constinit|requires|char8_t|co_\w+|operator<=)'"
    r"|'auto' not allowed in function prototype|explicit object parameters"
    # After `using namespace std`:
    rf"|(use of undeclared identifier|no template named|unknown type name) '({_NEWER_NAMES}|move_only_function)'"
)


class RecoveryStrategy(NamedTuple):
    """A change of parse options, which is kept if it reduces the number of errors that match `applies_to`."""

    applies_to: Callable[[CompileError, Inputs], bool]
    apply: Callable[[ParseOptions, Sequence[CompileError]], ParseOptions]


def _is_ort_error(error: CompileError, inputs: Inputs) -> bool:
    """Return True if other ORT headers may fix `error`. A call to a deleted function is an error in every version."""
    text = inputs.project_files.get(error.path)
    if "deleted" in error.message:
        return False
    if text is None:
        return error.path in inputs.ort_includes
    if "wchar_t" in error.message and text.mentions_ort:
        return True  # only the built-in headers accept both narrow and wide paths
    if unknown := _UNKNOWN_NAME.match(error.message):
        return _may_be_built_in(unknown["name"], unknown["scope"], inputs)
    if _UNRELATED_TO_VERSION.match(error.message):
        return False
    line = text.content[text.content.rfind(b"\n", 0, error.offset) + 1 :].partition(b"\n")[0]
    return bool(_API_NAME.search(error.message)) or has_ort_reference(line)


def _may_be_built_in(name: str, scope: str | None, inputs: Inputs) -> bool:
    """Return True if the built-in headers may declare `name` in `scope`. They paste some names from tokens."""
    if scope and _API_SCOPE.match(scope):
        return True
    words = bundled.list_ort_words()
    if scope:
        return name.encode() in words and _API_PREFIX.match(scope) is not None and not scope.startswith("ONNX")
    if prefix := _API_PREFIX.match(name):
        return not words.isdisjoint((name.encode(), name[prefix.end() :].encode())) or bool(_PASTED_NAME.match(name))
    return name.encode() in words and any(text.imports_ort_namespace for text in inputs.project_files.values())


def _is_name_conflict(error: CompileError, inputs: Inputs) -> bool:
    if not _CONFLICT.match(error.message):
        return False
    paths = {error.path, *error.note_paths}
    return not paths.isdisjoint(inputs.project_files) and not paths <= inputs.project_files.keys()


def _is_conflict_with_std(error: CompileError, inputs: Inputs) -> bool:
    return _is_name_conflict(error, inputs) and any(is_libclang_header(path) for path in error.note_paths)


def _is_missing_standard_header(error: CompileError, inputs: Inputs) -> bool:
    return error.path in inputs.project_files and _NOT_IN_STD.match(error.message) is not None


def _is_missing_namespace(error: CompileError, _: Inputs) -> bool:
    match = _UNDECLARED.fullmatch(error.message)
    return match is not None and match[1] in bundled.NAMESPACE_HEADERS


def _add_namespaces(options: ParseOptions, errors: Sequence[CompileError]) -> ParseOptions:
    names = {name for error in errors for name in _UNDECLARED.findall(error.message)} & bundled.NAMESPACE_HEADERS.keys()
    return replace(options, added_namespaces=options.added_namespaces | names)


def _is_newer_standard_required(error: CompileError, inputs: Inputs) -> bool:
    # C++20 deduces the template arguments of an aggregate, such as a scope guard or a set of overloads.
    is_own_deduction = error.message.startswith(_FAILED_DEDUCTION) and inputs.project_files.keys() >= {
        *error.note_paths
    }
    return error.path in inputs.project_files and (is_own_deduction or _NEWER_CXX.match(error.message) is not None)


def _is_conflict_with_built_in(error: CompileError, inputs: Inputs) -> bool:
    built_in = any(bundled.is_bundled(path) and not is_libclang_header(path) for path in error.note_paths)
    return built_in and _AMBIGUOUS.match(error.message) is not None


def _hide_ambiguous_names(options: ParseOptions, errors: Sequence[CompileError]) -> ParseOptions:
    names = (name for error in errors for name in _AMBIGUOUS.findall(error.message))
    return replace(options, hidden_names=options.hidden_names.union(names))


RECOVERY_STRATEGIES = (
    RecoveryStrategy(_is_ort_error, lambda options, _: replace(options, use_sdk=False)),
    RecoveryStrategy(_is_missing_standard_header, lambda options, _: replace(options, all_standard_headers=True)),
    RecoveryStrategy(_is_missing_namespace, _add_namespaces),
    RecoveryStrategy(
        _is_newer_standard_required, lambda options, _: replace(options, standard=arguments.NEWEST_STANDARD)
    ),
    RecoveryStrategy(_is_conflict_with_built_in, _hide_ambiguous_names),
    RecoveryStrategy(
        _is_name_conflict, lambda options, _: replace(options, minimal_headers=True, all_standard_headers=False)
    ),
    RecoveryStrategy(_is_conflict_with_std, lambda options, _: replace(options, standard=arguments.OLDEST_STANDARD)),
)
