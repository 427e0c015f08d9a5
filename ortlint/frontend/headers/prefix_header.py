"""Select a file's prefix: the project headers that it includes first, which many files often share."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from ortlint.frontend.directives import ScannedFile, scan_file
from ortlint.frontend.headers import bundled
from ortlint.frontend.headers.environment import Environment
from ortlint.frontend.headers.layers import format_include
from ortlint.frontend.headers.reordering import can_reorder
from ortlint.frontend.inputs import Inputs
from ortlint.project.job import Job
from ortlint.project.paths import get_stem
from ortlint.project.probes import find_probed_headers

# Smaller headers cost little to parse with each file. Few files share more than the first segments.
MIN_SEGMENT_BYTES = 40_000
_MAX_SEGMENT_COUNT = 4
_MAX_CORE_SEGMENT_COUNT = 3
# A segment with the file's own header is rarely shared, and helps only when that file is parsed again.
_MIN_UNSHARED_SEGMENT_BYTES = 100_000

_SEGMENT_FILE_NAME = ".ortlint-prefix.cpp"
_CONDITIONAL_INCLUDES = re.compile(rb"#[ \t]*if.*\s+(?:#[ \t]*(?:include[ \t]*<|el).*\s+)++#[ \t]*endif")
_PRAGMA_ONCE = re.compile(rb"^#[ \t]*pragma[ \t]+once", re.MULTILINE)
_ANGLED_NAME = re.compile(rb"include[ \t]*<([^>\n]+)>")
_LIBRARY_MACRO = re.compile(r"__|_?(?:LIBCPP|WIN\d|MSC|UNICODE|ORT(?:LINT)?_|CV_|OPENCV|ANDROID|NDEBUG)|_\w+_SOURCE")


class Segment(NamedTuple):
    """The prefix up to a split point. `inputs` are those of a generated file that includes only `headers`."""

    headers: tuple[str, ...]
    inputs: Inputs


class FirstHeader(NamedTuple):
    """A file's first project header, the include `guards` that are defined before it, and its include `closure`."""

    path: str
    guards: list[str]
    closure: list[str]


def find_segments(inputs: Inputs) -> tuple[Segment, ...]:
    """Split the prefix of `inputs.main` into cumulative segments. The result depends only on the files' text."""
    if not _can_have_prefix(inputs) or _estimate_cost(inputs, inputs.project_files) < MIN_SEGMENT_BYTES:
        return ()
    segments = _find_core_segments(inputs)
    headers = list(segments[-1].headers if segments else ())
    libraries: set[str] = set()
    split_closure = _compute_closure(inputs, headers)
    precompiled_libraries = {path for paths in inputs.libraries.values() for path in paths}
    blocked_chain = None
    for path, chain in _iter_leading_includes(inputs, [inputs.main], _list_leading_includes):
        if path in precompiled_libraries:
            libraries.add(path)
            continue
        if chain == blocked_chain or _is_order_independent(inputs, path):
            continue
        if path in _compute_closure(inputs, headers, unconditional=True):
            continue
        closure = _compute_closure(inputs, [*headers, path])
        if not _is_context_free(inputs, path, chain, closure) or _tests_guard(inputs, chain, closure):
            if len(chain) == 1:
                break
            blocked_chain = chain  # its last header is precompiled whole
            continue
        headers.append(path)
        if _should_split(inputs, headers, closure, closure - split_closure):
            segment = _create_segment(inputs, tuple(headers), closure)
            if not libraries <= segment.inputs.external:
                break  # the headers may rely on a library that precedes them
            segments.append(segment)
            split_closure = closure
        if len(segments) == _MAX_SEGMENT_COUNT:
            break
    return tuple(segments)


def _find_core_segments(inputs: Inputs) -> list[Segment]:
    """Return segments for the headers that make up most of the prefix, innermost first.

    Files that reach a project's core header through different includes share its segment.
    """
    segments: list[Segment] = []
    split_cost = 0
    for header, chain, preceding in reversed(list(_iter_largest_includes(inputs))):
        closure = _compute_closure(inputs, [header])
        cost = _estimate_cost(inputs, closure)
        if _is_own_header(inputs, header) or cost - split_cost < max(MIN_SEGMENT_BYTES, split_cost // 3):
            continue
        if not _is_context_free(inputs, header, chain, closure) or _tests_guard(inputs, chain, closure):
            continue
        segment = _create_segment(inputs, (*(segments[-1].headers if segments else ()), header), closure)
        if _can_precede(inputs, segment, preceding):
            segments.append(segment)
            split_cost = cost
        if len(segments) == _MAX_CORE_SEGMENT_COUNT:
            break
    return segments


def _iter_largest_includes(inputs: Inputs) -> Iterator[tuple[str, list[str], list[str]]]:
    """Yield the largest leading include of the file and so on down, with the open files and earlier includes."""
    chain, preceding = [inputs.main], list[str]()
    while True:
        targets = inputs.include_targets[chain[-1]]
        paths = [targets.get(spelling, "") for spelling in _list_leading_includes(inputs, chain[-1])]
        costs = [0 if path in chain else _estimate_cost(inputs, _compute_closure(inputs, [path])) for path in paths]
        if max(costs, default=0) < MIN_SEGMENT_BYTES:
            return
        index = costs.index(max(costs))
        preceding = preceding + paths[:index]
        yield paths[index], chain, preceding
        chain = [*chain, paths[index]]


def _can_precede(inputs: Inputs, segment: Segment, preceding: list[str]) -> bool:
    """Return True if the last header of `segment` can be moved before the `preceding` includes."""
    files, header = inputs.project_files, segment.headers[-1]
    closure, earlier = _compute_closure(inputs, [header]), _compute_closure(inputs, preceding)
    skipped = earlier - _compute_closure(inputs, [header], unconditional=True)
    included = {*preceding, *(target for path in skipped for target in inputs.include_targets[path].values())}
    for path in included - segment.inputs.external - (closure - skipped):
        is_scanned = path in files and not files[path].has_computed_include
        if not is_scanned and not _is_order_independent(inputs, path):
            return False
    macros = (name for path in closure - earlier for name in files[path].defines)
    return not skipped or can_reorder([files[it] for it in closure - skipped], [files[it] for it in skipped], macros)


def find_first_header(inputs: Inputs, environment: Environment) -> FirstHeader | None:
    """Return the first project header of `inputs.main`, if only headers that `environment` precompiles precede it."""

    def has_no_effect(spelling: str, path: str) -> bool:
        redefines_assert = spelling in ("assert.h", "cassert") and "NDEBUG" in inputs.flags.macros
        return path in environment.precompiled_files and not redefines_assert

    def list_spellings(_: Inputs, path: str) -> Iterator[str]:
        spellings, targets = inputs.project_files[path].leading_includes, inputs.include_targets[path]
        return (each for each in spellings if not has_no_effect(each, targets.get(each, "")))

    for path, chain in (
        _iter_leading_includes(inputs, [inputs.main], list_spellings) if _can_have_prefix(inputs) else ()
    ):
        closure = _compute_closure(inputs, [path])
        if not _is_own_header(inputs, path) and _is_context_free(inputs, path, chain, closure):
            return FirstHeader(path, _get_guards(inputs, chain), sorted(closure))
        break
    return None


def _should_split(inputs: Inputs, headers: list[str], closure: set[str], new_files: set[str]) -> bool:
    """Return True if `new_files` are large, or if they need recovery and extend `closure` to a large size."""
    if any(_is_own_header(inputs, header) for header in headers):
        return _estimate_cost(inputs, new_files) >= _MIN_UNSHARED_SEGMENT_BYTES
    needs_recovery = any(not inputs.missing.isdisjoint(inputs.include_targets[path]) for path in new_files)
    return _estimate_cost(inputs, closure if needs_recovery else new_files) >= MIN_SEGMENT_BYTES


def _can_have_prefix(inputs: Inputs) -> bool:
    return inputs.job.language != "c" and not inputs.flags.forced_includes


def _iter_leading_includes(
    inputs: Inputs, chain: list[str], list_spellings: Callable[[Inputs, str], Iterable[str]]
) -> Iterator[tuple[str, list[str]]]:
    """Yield the target of each include that `list_spellings` returns, with the `chain` of files that are open there.

    `a.cpp` usually includes `a.h` first, which few other files do, so the includes of `a.h` are yielded before it.
    """
    for spelling in list_spellings(inputs, chain[-1]):
        path = inputs.include_targets[chain[-1]].get(spelling, "")
        if _is_own_header(inputs, path) and path not in chain:
            yield from _iter_leading_includes(inputs, [*chain, path], list_spellings)
        yield path, chain


def _is_own_header(inputs: Inputs, path: str) -> bool:
    return path in inputs.project_files and get_stem(path) == get_stem(inputs.main)


def _list_leading_includes(inputs: Inputs, path: str) -> tuple[str, ...]:
    """Return the includes of `path` that no code precedes, except `#if` blocks that only include system headers."""
    text = inputs.project_files[path]

    def remove_block(block: re.Match[bytes]) -> bytes:
        targets = (inputs.include_targets[path].get(name.decode(), "") for name in _ANGLED_NAME.findall(block[0]))
        return b"" if all(_is_order_independent(inputs, target) for target in targets) else block[0]

    content = _CONDITIONAL_INCLUDES.sub(remove_block, text.content)
    return (text if len(content) == len(text.content) else scan_file(content, path)).leading_includes


def _is_order_independent(inputs: Inputs, path: str) -> bool:
    """Return True if `path` is missing, or is a header of the standard library, ORT or an umbrella library."""
    if path in inputs.project_files:
        return False
    is_umbrella = any(path.startswith(os.path.join(each, "")) for each in inputs.umbrella_directories.values())
    return is_umbrella or path in inputs.ort_includes or bundled.is_bundled(path)


def _is_context_free(inputs: Inputs, header: str, chain: list[str], closure: set[str]) -> bool:
    """Return True if `header` can be compiled before the files in `chain` instead of inside them."""
    if header not in inputs.project_files or not _is_included_once(inputs.project_files[header]):
        return False
    guards = _get_guards(inputs, chain)
    if not closure.isdisjoint(chain) or len(set(guards)) < len(guards):
        return False
    # With a computed include `closure` is incomplete, so it cannot be the cache key.
    return not any(inputs.project_files[path].has_computed_include for path in closure)


def _is_included_once(text: ScannedFile) -> bool:
    return text.is_guarded or _PRAGMA_ONCE.search(text.get_unconditional_content()) is not None


def _get_guards(inputs: Inputs, chain: list[str]) -> list[str]:
    return [guard for path in chain if (guard := inputs.project_files[path].guard)]


def _tests_guard(inputs: Inputs, chain: list[str], closure: set[str]) -> bool:
    guards = _get_guards(inputs, chain)
    return any(guard in inputs.flags.macros or _is_mentioned(inputs, guard, closure) for guard in guards)


def _is_mentioned(inputs: Inputs, name: str, paths: Iterable[str]) -> bool:
    encoded_name = name.encode()
    return any(encoded_name in inputs.project_files[path].content for path in paths)


def _estimate_cost(inputs: Inputs, paths: Iterable[str]) -> int:
    return sum(inputs.project_files[path].parse_cost for path in paths)


def _compute_closure(inputs: Inputs, headers: list[str], *, unconditional: bool = False) -> set[str]:
    """Return the project files among `headers` and those that they include, with `unconditional` outside any `#if`."""
    found: set[str] = set()
    pending = [*headers]
    while pending:
        if (path := pending.pop()) in inputs.project_files and path not in found:
            found.add(path)
            includes = (
                each for each in inputs.project_files[path].includes if not (unconditional and each.conditional)
            )
            pending += (inputs.include_targets[path].get(each.spelling, "") for each in includes)
    return found


def _create_segment(inputs: Inputs, headers: tuple[str, ...], closure: set[str]) -> Segment:
    path = os.path.join(inputs.job.root, _SEGMENT_FILE_NAME)
    overlays = {it: content for it, content in inputs.overlays.items() if it in closure}
    overlays[path] = "".join(map(format_include, headers)).encode()

    def build_segment() -> Segment:
        job = replace(_remove_unused_options(inputs, closure), path=path)
        return Segment(headers, Inputs(job, overlays, inputs.cache))

    key = Segment, replace(inputs.job, path=path), frozenset(closure), *overlays.items()
    return inputs.cache.get_result(key, build_segment)


def _remove_unused_options(inputs: Inputs, closure: set[str]) -> Job:
    """Return the job without the inferred roots and the macros that cannot affect `closure`, so that more share it."""
    targets = {each for path in closure for each in inputs.include_targets[path].items()}
    libraries = {
        target
        for _, target in targets
        if target in inputs.external and target not in inputs.ort_includes and not bundled.is_bundled(target)
    }
    read_libraries = cache(partial(inputs.read_library_files, libraries))
    targets -= set(_iter_sibling_includes(inputs, closure))
    targets |= {(name, "") for path in closure for name in find_probed_headers(inputs.project_files[path].content)}

    def is_root_used(root: str) -> bool:
        paths = ((os.path.normpath(os.path.join(root, spelling)), target) for spelling, target in targets)
        return any(path.lower() == target.lower() if target else os.path.isfile(path) for path, target in paths)

    def is_flag_used(flag: str) -> bool:
        name = re.split("[=(]", flag[2:])[0]
        is_project_macro = flag.startswith(("-D", "-U")) and name and not _LIBRARY_MACRO.match(name)
        if not is_project_macro or _is_mentioned(inputs, name, closure):
            return True
        if any(name in other for other in inputs.job.flags if other != flag):
            return True
        return (contents := read_libraries()) is None or any(name.encode() in content for content in contents)

    return replace(
        inputs.job,
        flags=tuple(filter(is_flag_used, inputs.job.flags)),
        inferred_roots=tuple(root for root in inputs.job.inferred_roots if libraries or is_root_used(root)),
    )


def _iter_sibling_includes(inputs: Inputs, closure: set[str]) -> Iterator[tuple[str, str]]:
    """Yield each spelling and target that all its includers in `closure` find without an include directory."""
    is_sibling: dict[tuple[str, str], bool] = {}
    for path in closure:
        for spelling, quoted, _ in inputs.project_files[path].includes:
            key = spelling, inputs.include_targets[path].get(spelling, "")
            is_beside = quoted and os.path.normpath(os.path.join(os.path.dirname(path), spelling)) == key[1]
            is_sibling[key] = is_sibling.get(key, True) and is_beside
    return (key for key, value in is_sibling.items() if value)
