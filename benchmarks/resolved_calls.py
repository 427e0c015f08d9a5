"""Measures the fraction of ONNX Runtime calls that are resolved in the IR, with no flags and no SDK.

Usage: python benchmarks/resolved_calls.py DIRECTORY... [--list] [--at-least 0.97]

Calls are counted lexically: a distinctive ORT name before an opening parenthesis, outside comments, strings, macro
definitions and `#if 0`. A call is resolved if the IR has a `Call` of that name that spans its line. Calls that resolve
to a project function of the same name are excluded.
"""

import argparse
import os
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import astuple, replace

from ortlint.frontend.headers import bundled
from ortlint.frontend.recovery.placeholders.render import NAMESPACE
from ortlint.frontend.recovery.placeholders.tokens import TYPE_KEYWORDS, TokenList
from ortlint.frontend.translate import translate_job
from ortlint.ir.code import Call
from ortlint.ir.unit import Unit
from ortlint.project.files import FileCache
from ortlint.project.job import Job
from ortlint.project.paths import is_source
from ortlint.project.project import Project
from ortlint.project.settings import Settings
from ortlint.source.decoding import read_source
from ortlint.source.directives import DEFINE_DIRECTIVE
from ortlint.source.lexer import LOGICAL_LINE

DISABLED = re.compile(rb"^[ \t]*#[ \t]*if[ \t]+0\b.*?^[ \t]*#[ \t]*(?:else|elif|endif)", re.MULTILINE | re.DOTALL)
DEFINITION = re.compile(rf"^[ \t]*{DEFINE_DIRECTIVE}{LOGICAL_LINE}".encode(), re.MULTILINE)
COMPOUND_NAME = re.compile(r"\b((?:[A-Z][a-z]+){2}\w*)\)?\(")


class CallSite(NamedTuple):
    file: str
    line: int
    name: str


@cache
def collect_ort_names() -> frozenset[str]:
    """Return the ORT function names that consist of several words, plus `Run`, `Session` and `Env`."""
    text = "".join(path.read_text(encoding="utf-8") for path in Path(bundled.ORT).iterdir())
    names = {*COMPOUND_NAME.findall(text), *re.findall(r"\(((?:[A-Z][a-z]+){2}\w*),", text)}
    classes = set(re.findall(r"\b(?:struct|class|using) (\w+)", text))
    return frozenset(names - classes | {"Run", "Session", "Env"})


def find_call_sites(path: str, file: str) -> Iterator[CallSite]:
    content = read_source(path).text.encode()
    for pattern in (DISABLED, DEFINITION):
        content = pattern.sub(lambda match: b"\n" * match[0].count(b"\n"), content)
    tokens = TokenList(content)
    for name in collect_ort_names().intersection(tokens.positions):
        for index in tokens.positions[name]:
            if is_call(tokens, index):
                yield CallSite(file, content.count(b"\n", 0, tokens.get_offset(index)) + 1, name)


def is_call(tokens: TokenList, index: int) -> bool:
    arguments = tokens.parse_template_arguments(index + 1)
    opener = arguments[-1].stop + 1 if arguments else index + 1
    if tokens[opener] != "(":
        return False
    if tokens[index - 1] in (".", "->"):
        return True
    if tokens[index] in ("Session", "Env") and tokens[opener + 1] in (")", "nullptr"):
        return False
    while tokens[index - 1] == "::":
        index -= 2
    is_declaration = tokens.is_name(index - 1) or tokens[index - 1] in {*TYPE_KEYWORDS, "*", "&", ">", "~", "explicit"}
    return not is_declaration and tokens[tokens.skip_brackets(opener)] not in ("{", ":")


def iter_ir_calls(node: object) -> Iterator[Call]:
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, Call):
            yield node
        elif isinstance(node, Struct | tuple):
            pending.extend(astuple(node) if isinstance(node, Struct) else node)


def iter_resolved_sites(unit: Unit) -> Iterator[tuple[CallSite, bool]]:
    """Yield a site for each line of each resolved call in `unit`, and whether the callee is a library function."""
    for call in iter_ir_calls(unit.functions):
        if call.callee and NAMESPACE not in (callee := unit.callees[call.callee]).name:
            for line in range(call.loc.line, call.loc.end_line + 1):
                yield CallSite(call.loc.file, line, callee.name.rpartition("::")[2]), callee.library


def measure_project(directory: Path, cache_directory: Path, crashes: list[str]) -> tuple[int, list[CallSite]]:
    """Return the call count of `directory` and its unresolved calls. Append the files that fail to `crashes`."""
    project = Project([directory], Settings(root=directory), FileCache({}, {}))
    is_library_call: dict[CallSite, bool] = {}
    parsed_jobs: set[Job] = set()
    sites: list[CallSite] = []
    using_ort = [
        path
        for path in sorted(project.target_files)
        if any(project.files.scan_file(file).mentions_ort for file in project.graph.get_closure(path))
    ]
    for path in using_ort:
        file_sites = list(find_call_sites(path, project.get_name(path)))
        sites += file_sites
        for job in project.get_header_jobs(
            path if is_source(path) else project.dependencies.find_including_source(path), path
        ):
            if job not in parsed_jobs and not all(site in is_library_call for site in file_sites):
                parsed_jobs.add(job)
                try:
                    unit = translate_job(replace(job, sdk_roots=()), {}, cache_directory).unit
                except Exception as error:
                    crashes.append(f"{job.path}: {error!r}")
                    continue
                for site, library in iter_resolved_sites(unit):
                    is_library_call[site] = is_library_call.get(site, False) or library
    sites = [site for site in sites if is_library_call.get(site, True)]
    return len(sites), sorted(site for site in sites if site not in is_library_call)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("directories", nargs="+", type=Path, help="one for each project")
    parser.add_argument("--list", action="store_true", help="print each call that was not resolved")
    parser.add_argument(
        "--at-least", type=float, default=0.97, help="the resolved fraction below which the exit status is 1"
    )
    options = parser.parse_args()

    totals: Counter[str] = Counter()
    crashes: list[str] = []
    with tempfile.TemporaryDirectory() as temporary_directory:
        for directory in options.directories:
            start = time.process_time()
            count, unresolved = measure_project(
                directory.resolve(), Path(os.environ.get("ORTLINT_CACHE_DIR", temporary_directory)), crashes
            )
            totals.update(calls=count, resolved=count - len(unresolved))
            print(
                f"{count - len(unresolved):6} of {count:6}  {time.process_time() - start:6.1f} s  {directory.name}",
                flush=True,
            )
            for site in unresolved if options.list else ():
                print(f"    {directory / site.file}:{site.line}: {site.name}")
    resolved_ratio = totals["resolved"] / max(totals["calls"], 1)
    print(f"{totals['resolved']:6} of {totals['calls']:6}  {resolved_ratio:.2%}")
    for crash in crashes:
        print(f"crashed: {crash}")
    return int(resolved_ratio < options.at_least or bool(crashes))


if __name__ == "__main__":
    sys.exit(main())
