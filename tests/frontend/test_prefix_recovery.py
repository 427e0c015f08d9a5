"""Error recovery runs once for each segment of a prefix, and its includers reuse the result."""

import os

import msgspec
import pytest
from frontend.translating import (
    COUNT_INPUTS,
    ORT,
    find_ort_calls,
    get_problem_reasons,
    iter_nodes,
    translate_project,
    write_files,
)

from ortlint.cache import HEADERS_DIRECTORY, load_record
from ortlint.frontend.clang import libclang
from ortlint.frontend.headers import prefix_header, prefix_layers
from ortlint.frontend.recovery import prefix_recovery
from ortlint.ir.code import Opaque

PREFIX_HEADER = f"""#pragma once
{ORT}#include <lib/lib.h>
struct Model {{ lib::Engine engine; std::mutex lock; Ort::Session session{{nullptr}}; }};
inline {COUNT_INPUTS}
inline void broken(Ort::Session& session) {{ int n = session; }}
"""
RUN = "s.GetModelMetadata(); return {};"
USE = '#include "all.h"\nsize_t f(Model& model) { return model.session.GetOutputCount(); }\n'


@pytest.fixture
def translate(tmp_path, cache_dir, monkeypatch):
    monkeypatch.setattr(prefix_header, "MIN_SEGMENT_BYTES", 1)
    return lambda code=USE, name="a.cpp", header=PREFIX_HEADER, **options: translate_project(
        tmp_path, cache_dir, {name: code, "all.h": header}, **options
    )


def test_prefix_recovery_matches_whole_file_recovery(translate, monkeypatch):
    result = translate()
    monkeypatch.setattr(prefix_header, "MIN_SEGMENT_BYTES", 10**6)
    reference = translate()
    assert prefix_layers.ANCHOR in set(result.arguments) - set(reference.arguments)
    assert result == msgspec.structs.replace(reference, arguments=result.arguments)
    assert (result.missing, len(result.problems)) == (("lib/lib.h",), 1)
    assert [opaque.loc.file for opaque in iter_nodes(result.unit.functions, Opaque)] == ["all.h"]


@pytest.fixture
def parsed_names(monkeypatch):
    """The name of each file that is parsed, with "prefix" for a precompiled layer of project headers."""
    names, parse_source, parse_header = [], libclang.parse_source, libclang.parse_header

    def record_source(path, *arguments):
        names.extend([] if path.endswith("probe.cpp") else [os.path.basename(path)])
        return parse_source(path, *arguments)

    def record_header(*arguments, bodies):
        names.extend(["prefix"] if bodies else [])
        return parse_header(*arguments, bodies=bodies)

    monkeypatch.setattr(libclang, "parse_source", record_source)
    monkeypatch.setattr(libclang, "parse_header", record_header)
    return names


@pytest.mark.parametrize(
    ("code", "options"),
    [
        (USE, {}),
        ("#include <map>\n#include <absent.h>\n" + USE, {}),
        (USE, {"flags": ("-DFAST",), "inferred_roots": ("/other",)}),
    ],
    ids=["same includes", "other library includes", "unused options"],
)
def test_second_includer_is_parsed_once(translate, parsed_names, code, options):
    translate()
    parsed_names.clear()
    assert find_ort_calls(translate(code, name="b.cpp", **options), "GetOutputCount")
    assert parsed_names == ["b.cpp"]


def test_segment_without_errors_is_parsed_once(translate, parsed_names):
    header = f"#pragma once\n{ORT}// As in #include NAME\nstruct Model {{ Ort::Session session; }};"
    assert find_ort_calls(translate(header=header), "GetOutputCount")
    assert parsed_names == ["prefix", "a.cpp"]


def test_new_unknown_names_do_not_rebuild_prefix(translate, parsed_names):
    translate()
    parsed_names.clear()
    result = translate(USE + "void g(lib::Image image) { LOG(INFO) << other::describe(image); }", name="b.cpp")
    assert [gap.loc.file for gap in result.problems] == ["all.h"]
    assert set(parsed_names) == {"b.cpp"}


def test_later_segment_reuses_earlier_segment(translate, tmp_path, parsed_names):
    write_files(
        tmp_path, {"more.h": f"#pragma once\n{ORT}#include <x.h>\ninline x::Y run(Ort::Session& s) {{ {RUN} }}"}
    )
    translate()
    parsed_names.clear()
    result = translate('#include "all.h"\n#include "more.h"\n' + USE, name="b.cpp")
    assert [gap.loc.file for gap in result.problems] == ["all.h"]
    assert all(find_ort_calls(result, name) for name in ("GetInputCount", "GetOutputCount", "GetModelMetadata"))
    assert parsed_names == ["prefix", "prefix", "b.cpp"]  # `more.h` without and with its placeholders


CORE_HEADER = PREFIX_HEADER + "// padding\n" * 100


def test_core_header_is_shared_through_different_includes(translate, tmp_path, parsed_names, monkeypatch):
    monkeypatch.setattr(prefix_header, "MIN_SEGMENT_BYTES", 1000)
    wrapper = '#pragma once\n#include "small.h"\n#include "all.h"\n'
    write_files(tmp_path, {"small.h": "#pragma once\nstruct Small {};", "wrapper.h": wrapper})
    translate(header=CORE_HEADER)
    parsed_names.clear()
    result = translate(USE.replace("all.h", "wrapper.h") + "Small small;", name="b.cpp", header=CORE_HEADER)
    assert find_ort_calls(result, "GetOutputCount")
    assert parsed_names == ["b.cpp"]


@pytest.mark.parametrize(
    ("earlier", "use"),
    [
        ("using Handle = Ort::Session;", "inline int run(Handle& s) { RUN }"),
        ("#define ENABLED", "#ifdef ENABLED\ninline int run(Ort::Session& s) { RUN }\n#endif"),
        ("using namespace Ort;", "inline int run(Session& s) { RUN }"),
        ("using Ort::Session;", "inline int run(Session& s) { RUN }"),
        ("enum { kOne = 1 };", "inline int run(Ort::Session& s) { static_assert(kOne == 1); RUN }"),
    ],
)
def test_core_header_stays_after_a_header_that_it_needs(translate, tmp_path, monkeypatch, earlier, use):
    monkeypatch.setattr(prefix_header, "MIN_SEGMENT_BYTES", 1000)
    write_files(tmp_path, {"small.h": f"#pragma once\n{ORT}{earlier}\n"})
    result = translate('#include "small.h"\n' + USE, header=CORE_HEADER + use.replace("RUN", RUN) + "\n")
    assert find_ort_calls(result, "GetModelMetadata")
    assert len(result.problems) == 1


def test_result_is_independent_of_job_order(tmp_path, cache_dir, monkeypatch):
    monkeypatch.setattr(prefix_header, "MIN_SEGMENT_BYTES", 1)
    sources = {
        "a.cpp": USE + "void g(Model& m) { m.engine.run(); }",
        "b.cpp": USE + "void g(Model& m) { m.engine.run = 1; }",
    }

    def translate_in_order(directory, names):
        files = {name: {name: sources[name], "all.h": PREFIX_HEADER} for name in names}
        return {name: translate_project(directory, cache_dir, files[name]).unit for name in names}

    assert translate_in_order(tmp_path / "1", sources) == translate_in_order(tmp_path / "2", [*sources][::-1])


def test_macro_that_only_the_includer_tests_is_defined(translate):
    result = translate(f"{USE}#ifdef FAST\nint g(Ort::Session& s) {{ {RUN} }}\n#endif\n", flags=("-DFAST",))
    assert prefix_layers.ANCHOR in result.arguments
    assert find_ort_calls(result, "GetModelMetadata")


def test_template_that_prefix_instantiates_is_lowered(translate):
    template = (
        "template <class T> void run(T& s) { s.GetModelMetadata(); }\ninline void call(Model& m) { run(m.session); }"
    )
    assert find_ort_calls(translate(header=PREFIX_HEADER + template), "GetModelMetadata")


def test_includer_unknown_names_are_recovered(translate):
    result = translate(USE + "void g(Model& model, lib::Image image) { model.engine.run(image.width); }")
    assert [gap.loc.file for gap in result.problems] == ["all.h"]
    assert find_ort_calls(result, "GetOutputCount")


def test_header_edit_invalidates_cache(translate):
    translate()
    assert get_problem_reasons(translate(header=PREFIX_HEADER.replace("int n = session", "lib::Other other"))) == []


def test_corrupt_recovery_state_is_recomputed(translate, cache_dir):
    before = set((cache_dir / HEADERS_DIRECTORY).glob("*"))
    result = translate()
    new = set((cache_dir / HEADERS_DIRECTORY).iterdir()) - before
    [state_path] = [path for path in new if not path.suffix and load_record(path, prefix_recovery.RecoveryState)]
    state_path.write_bytes(state_path.read_bytes().replace(b"Engine", b"Broken"))
    assert translate() == result


@pytest.mark.parametrize(
    "files",
    [
        {"a.cpp": "#ifndef _WIN32\n#include <unistd.h>\n#else\n#include <windows.h>\n#endif\n" + USE},
        {"a.cpp": USE, "all.h": "#include <vector>\n" + PREFIX_HEADER},
        {"a.cpp": '#include "a.h"\n' + USE, "a.h": '#pragma once\n#include "all.h"\n'},
        {"all.cpp": USE},
    ],
    ids=["after conditional includes", "late pragma once", "through own header", "own header"],
)
def test_header_is_part_of_segment(tmp_path, cache_dir, monkeypatch, files):
    monkeypatch.setattr(prefix_header, "MIN_SEGMENT_BYTES", 1)
    monkeypatch.setattr(prefix_header, "_MIN_UNSHARED_SEGMENT_BYTES", 1)
    result = translate_project(tmp_path, cache_dir, files | {"all.h": files.get("all.h", PREFIX_HEADER)})
    assert prefix_layers.ANCHOR in result.arguments
    assert [gap.loc.file for gap in result.problems] == ["all.h"]
    assert find_ort_calls(result, "GetOutputCount")


def test_unknown_function_in_prefix_template_is_recovered(translate):
    header = PREFIX_HEADER + "template <class T> void close(T* handle) { lib_close(handle); }"
    result = translate(USE + "void g(int* handle) { close(handle); }", header=header)
    assert [gap.loc.line for gap in result.problems] == [7]


def test_corrected_own_name_does_not_rebuild_prefix_again(translate, parsed_names):
    translate()
    parsed_names.clear()
    code = "void g(Model& model) { model.engine.start(); std::vector<float> values(kCount); }"
    result = translate(USE + code, name="b.cpp")
    assert [gap.loc.file for gap in result.problems] == ["all.h"]
    assert parsed_names == ["b.cpp", "prefix", "b.cpp", "b.cpp"]
