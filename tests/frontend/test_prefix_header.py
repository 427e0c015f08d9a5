"""Precompiling a header of the project never changes a result."""

import msgspec
import pytest
from frontend.translating import COUNT_INPUTS, ORT, find_ort_calls, translate_project, write_files

from ortlint.frontend.headers import prefix_layers

COMMON = f"""#pragma once
{ORT}
static {COUNT_INPUTS}
inline const char* where() {{ return __FILE__; }}
namespace {{ struct Hidden {{ Ort::Env env; }}; }}
template <class T> T* data(Ort::Value& value) {{ return value.GetTensorMutableData<T>(); }}
inline float first(Ort::Value& value) {{ return [&] {{ return *data<float>(value); }}(); }}
struct Model {{ Ort::Session session{{nullptr}}; size_t run(); }};
"""
RUN = "size_t Model::run() { return count(session); }\n"
MAIN = '#include "common.h"\n' + RUN


def add_include_guard(guard, code):
    return f"#ifndef {guard}\n#define {guard}\n{code}\n#endif\n"


PRECOMPILED_CASES = {
    "plain": {},
    "after precompiled headers": {"main.cpp": "#include <vector>\n" + ORT + MAIN},
    "through the file's own header": {
        "main.cpp": '#include "main.h"\n' + RUN,
        "main.h": add_include_guard("MAIN_H", '#include "include/../include/common.h"'),
    },
    "explicit instantiation in the file": {"main.cpp": MAIN + "template int* data<int>(Ort::Value&);"},
    "template defined after its use": {
        "main.cpp": MAIN + "template <class T> void late(Ort::Session& s) { s.GetOutputCount(); }",
        "include/common.h": COMMON + "template <class T> void late(Ort::Session&);\n"
        "inline void early(Ort::Session& s) { late<int>(s); }",
    },
    "error in an instantiation": {"main.cpp": MAIN + "auto p = data<int&>; int broken = ;"},
    "a flag's macro undefined": {
        "main.cpp": MAIN + "#ifdef FLAG\nint flagged;\n#endif\n#ifdef NDEBUG\nint released;\n#endif",
        "include/common.h": COMMON + "#undef FLAG",
    },
}
NOT_PRECOMPILED_CASES = {
    "a macro comes first": {"main.cpp": "#define GetInputCount GetOutputCount\n" + MAIN},
    "assert is redefined first": {
        "main.cpp": "#include <cassert>\n" + MAIN,
        "include/common.h": COMMON + "inline void check(Ort::Session& s) { assert(s.GetOutputCount()); }",
    },
    "no guard": {"include/common.h": COMMON.removeprefix("#pragma once")},
    "error in the header": {"include/common.h": COMMON + "int broken = ;"},
    "absent include in the header": {"include/common.h": COMMON + "#include <absent.h>"},
    "placeholders": {"main.cpp": MAIN + "lib::Image image;"},
    "explicit instantiation in the header": {"include/common.h": COMMON + "template int* data<int>(Ort::Value&);"},
    "the header tests the includer's guard": {
        "main.cpp": '#include "main.h"\n' + RUN,
        "main.h": add_include_guard("MAIN_H", '#include "common.h"'),
        "include/common.h": COMMON + "#ifdef MAIN_H\nint seen;\n#endif",
    },
    "the includer's guard is defined already": {
        "main.cpp": '#include "main.h"\n' + ORT + COUNT_INPUTS,
        "main.h": add_include_guard("FLAG", '#include "common.h"'),
    },
}


@pytest.fixture
def translate_and_compare(tmp_path, cache_dir, monkeypatch):
    """A function that asserts equal results with and without precompilation, and returns the precompiled result."""

    def translate_files(files, **options):
        options |= {"flags": ("-DFLAG", "-DNDEBUG"), "inferred_roots": (str(tmp_path / "include"),)}
        files = {"main.cpp": MAIN, "include/common.h": COMMON} | files
        with monkeypatch.context() as patch:
            patch.setattr(prefix_layers, "precompile_first_header", lambda *_, **__: None)
            reference = translate_project(tmp_path, cache_dir, files, **options)
        monkeypatch.setattr(prefix_layers, "REQUESTS_BEFORE_BUILDING", 1)
        result = translate_project(tmp_path, cache_dir, files, **options)
        assert result == msgspec.structs.replace(reference, arguments=result.arguments)
        assert msgspec.msgpack.encode(result.unit) == msgspec.msgpack.encode(reference.unit)
        assert find_ort_calls(result, "GetInputCount") or find_ort_calls(result, "GetOutputCount")
        return result

    return translate_files


def is_precompiled(translation):
    return prefix_layers.ANCHOR in translation.arguments


@pytest.mark.parametrize("files", PRECOMPILED_CASES.values(), ids=PRECOMPILED_CASES)
def test_precompiled_prefix_header_preserves_result(translate_and_compare, files):
    assert is_precompiled(translate_and_compare(files))


@pytest.mark.parametrize("files", NOT_PRECOMPILED_CASES.values(), ids=NOT_PRECOMPILED_CASES)
def test_context_dependent_header_is_not_precompiled(translate_and_compare, files):
    assert not is_precompiled(translate_and_compare(files))


def test_header_edit_invalidates_cache(tmp_path, translate_and_compare):
    edited = COMMON.replace("GetInputCount", "GetOutputCount")
    assert not find_ort_calls(translate_and_compare({}), "GetOutputCount")
    unsaved = translate_and_compare({}, overlays={str(tmp_path / "include" / "common.h"): edited.encode()})
    saved = translate_and_compare({"include/common.h": edited})
    assert is_precompiled(unsaved)
    assert find_ort_calls(unsaved, "GetOutputCount")
    assert saved.unit == unsaved.unit


def test_newly_created_header_invalidates_cache(tmp_path, translate_and_compare):
    files = {"include/common.h": COMMON + "#if __has_include(<extra.h>)\n#include <extra.h>\n#endif"}
    assert is_precompiled(translate_and_compare(files))
    write_files(tmp_path, {"include/extra.h": "inline void extra(Ort::Session& s) { s.GetOutputCount(); }"})
    assert find_ort_calls(translate_and_compare(files), "GetOutputCount")


def test_header_is_precompiled_on_third_request_and_reused(tmp_path, cache_dir):
    def is_precompiled_for(name):
        return is_precompiled(translate_project(tmp_path, cache_dir, {name: MAIN, "common.h": COMMON}))

    assert [is_precompiled_for(name) for name in ("a.cpp", "b.cpp", "c.cpp")] == [False, False, True]
    prefix_layers._request_counts.clear()
    assert is_precompiled_for("d.cpp")
