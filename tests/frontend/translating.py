"""Translates small projects that tests write to disk."""

from msgspec import Struct
from msgspec.structs import astuple

from ortlint.frontend.translate import translate_job
from ortlint.ir.code import Call
from ortlint.project.job import Job
from ortlint.project.paths import detect_language

ORT = "#include <onnxruntime_cxx_api.h>\n"
COUNT_INPUTS = "size_t count(Ort::Session& session) { return session.GetInputCount(); }\n"


def write_files(directory, files):
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def translate_project(directory, cache, files, *, overlays=None, **job):
    """Write and translate `files`: the text of main.cpp, or a map of name to content with the main file first."""
    files = {"main.cpp": files} if isinstance(files, str) else files
    write_files(directory, files)
    main = next(iter(files))
    return translate_job(
        Job(str(directory), str(directory / main), detect_language(main), **job), overlays or {}, cache
    )


def iter_nodes(node, kind):
    if isinstance(node, kind):
        yield node
    if isinstance(node, Struct | tuple):
        for child in astuple(node) if isinstance(node, Struct) else node:
            yield from iter_nodes(child, kind)


def find_ort_calls(translation, method):
    """Return the resolved calls to ORT functions whose unqualified name is `method`."""
    unit = translation.unit
    named = ((call, unit.callees[call.callee].name) for call in iter_nodes(unit.functions, Call) if call.callee)
    return [call for call, name in named if name.startswith("Ort") and name.endswith(f"::{method}")]


def get_problem_reasons(translation):
    return [gap.reason for gap in translation.problems]
