"""Selection of the headers, language and standard for parsing a file."""

import pytest
from frontend.translating import COUNT_INPUTS, ORT, find_ort_calls, get_problem_reasons, translate_project, write_files

from ortlint.errors import OrtlintError
from ortlint.frontend.headers import bundled
from ortlint.frontend.translate import translate_job
from ortlint.project.job import Job

SPELLINGS = [
    '"onnxruntime_cxx_api.h"',
    "<onnxruntime/onnxruntime_cxx_api.h>",
    "<onnxruntime/core/session/onnxruntime_cxx_api.h>",
    '"../../3rdparty/onnxruntime/include/onnxruntime_cxx_api.h"',
    '"core\\session\\onnxruntime_cxx_api.h"',
]


def has_placeholders(translation):
    return any(argument.endswith("placeholders.h") for argument in translation.arguments)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_include_spellings_resolve_to_built_in_declarations(tmp_path, cache_dir, spelling):
    code = f"#include {spelling}\n#include <core/providers/cuda/cuda_provider_factory.h>\n{COUNT_INPUTS}"
    result = translate_project(tmp_path, cache_dir, code)
    assert (result.missing, get_problem_reasons(result)) == ((), [])
    assert find_ort_calls(result, "GetInputCount")


@pytest.mark.parametrize("spelling", SPELLINGS[2:4])
def test_include_spellings_resolve_to_sdk(tmp_path, cache_dir, sdk, spelling):
    code = f"#include {spelling}\n#include <dml_provider_factory.h>\n#include <tvm_provider_factory.h>\n{COUNT_INPUTS}"
    result = translate_project(tmp_path, cache_dir, code, sdk_roots=(str(sdk),))
    assert (result.missing, get_problem_reasons(result)) == ((), [])
    assert str(sdk / "onnxruntime_cxx_api.h") in result.environment
    assert not has_placeholders(result)
    assert [function.name for function in result.unit.functions] == ["count"]


@pytest.mark.parametrize(
    ("code", "method"),
    [
        ("char* f(Ort::Session& s, OrtAllocator* a) { return s.GetInputName(0, a); }", "GetInputName"),
        ('void f(Ort::Env& e) { new Ort::Session(e, L"m.onnx", Ort::SessionOptions{}); }', "Session"),
    ],
    ids=["removed call", "wide path"],
)
def test_api_missing_from_sdk_uses_built_in_declarations(tmp_path, cache_dir, sdk, code, method):
    result = translate_project(tmp_path, cache_dir, ORT + code, flags=(f"-I{sdk}",))
    assert get_problem_reasons(result) == []
    assert find_ort_calls(result, method)


def test_invalid_sdk_falls_back_to_built_in_declarations(tmp_path, cache_dir):
    pointers = {f"sdk/onnxruntime_{name}_api.h": "version 1\noid sha256:ab\nsize 9\n" for name in ("c", "cxx")}
    files = {"main.cpp": ORT + COUNT_INPUTS, **pointers}
    assert find_ort_calls(
        translate_project(tmp_path, cache_dir, files, sdk_roots=(str(tmp_path / "sdk"),)), "GetInputCount"
    )


def test_standalone_c_header_is_not_used_for_cxx(tmp_path, cache_dir):
    files = {"main.cpp": '#include "onnxruntime_c_api.h"\n' + ORT + COUNT_INPUTS, "onnxruntime_c_api.h": "int OrtEnv;"}
    assert get_problem_reasons(translate_project(tmp_path, cache_dir, files)) == []


def test_library_includes_are_inferred_for_missing_header(tmp_path, cache_dir):
    code = '#include "pch.h"\n' + COUNT_INPUTS + "float* data(cv::Mat& image) { return image.ptr<float>(); }"
    result = translate_project(tmp_path, cache_dir, code)
    assert (result.missing, get_problem_reasons(result)) == (("pch.h",), [])
    assert "cv::Mat::ptr" in {callee.name for callee in result.unit.callees.values()}


def test_any_opencv_header_is_found(tmp_path, cache_dir):
    result = translate_project(tmp_path, cache_dir, "#include <opencv2/ximgproc/edge_filter.hpp>\ncv::Mat image;")
    assert (result.missing, get_problem_reasons(result)) == ((), [])


@pytest.mark.parametrize("spelling", ["eigen3/Eigen/Dense", "Eigen/Geometry", "absent.h"])
def test_eigen_is_declared_for_any_include_spelling(tmp_path, cache_dir, spelling):
    result = translate_project(tmp_path, cache_dir, f"#include <{spelling}>\nEigen::MatrixXf weights;")
    assert get_problem_reasons(result) == []
    assert not has_placeholders(result)


def test_header_after_using_directive_is_lowered(tmp_path, cache_dir):
    files = {"main.cpp": ORT + 'using namespace Ort;\n#include "a.h"', "a.h": COUNT_INPUTS.replace("Ort::", "")}
    assert find_ort_calls(translate_project(tmp_path, cache_dir, files), "GetInputCount")


def test_inferred_root_does_not_shadow_standard_header(tmp_path, cache_dir):
    files = {
        "main.cpp": '#include <math.h>\n#include "model.h"\ndouble root = sqrt(Model::size);',
        "include/math.h": "#error the wrong math.h",
        "include/model.h": "struct Model { static const int size = 4; };",
    }
    result = translate_project(tmp_path, cache_dir, files, inferred_roots=(str(tmp_path / "include"),))
    assert get_problem_reasons(result) == []
    assert str(tmp_path / "include" / "model.h") in result.included


def test_include_lookup_ignores_case(tmp_path, cache_dir):
    files = {"main.cpp": '#include "Model.H"\nint size = Model::size;', "model.h": "struct Model { enum { size }; };"}
    result = translate_project(tmp_path, cache_dir, files)
    assert (result.missing, get_problem_reasons(result)) == ((), [])


@pytest.mark.parametrize(
    "code",
    [
        "#include <memory>\nstd::auto_ptr<int> p; void f() throw(int) { register int i = 0; }",
        "using namespace std; typedef unsigned char byte; byte b;",
        'bool f(std::string s) { return s.starts_with("a"); } template <class T> concept Small = sizeof(T) < 4;',
        "using namespace std; int* f(int* p) { return construct_at(to_address(p), 1); }",
        "using namespace std; auto p = make_unique_for_overwrite<float[]>(4);",
        "using namespace std; long f(vector<int>& v) { erase_if(v, [](int i) { return i; }); return ssize(v); }",
        "template <class F> struct Guard { F action; }; void f() { Guard guard{[] {}}; }",
        "std::mutex lock; std::regex pattern;",
        "class __declspec(dllexport) A {}; __int64 __stdcall f(_In_ const char* a, _Out_writes_(n) int* b, int n);",
    ],
    ids=[
        "removed in C++17",
        "name taken by C++17",
        "C++20",
        "unqualified call",
        "unqualified template",
        "unqualified container function",
        "aggregate deduction",
        "include left out",
        "Microsoft",
    ],
)
def test_dialects_of_cxx(tmp_path, cache_dir, code):
    result = translate_project(tmp_path, cache_dir, f"{ORT}{code}\n{COUNT_INPUTS}")
    assert get_problem_reasons(result) == []
    assert not has_placeholders(result)


STANDARDS = {
    "11": "std::auto_ptr<int> p; auto f() -> decltype(nullptr) { return nullptr; }",
    "14": "auto twice = [](auto x) { return x + x; }; auto p = std::make_unique<int>(twice(1'000));",
    "17": "#include <optional>\nint f(std::pair<int, int> p) { if (auto [a, b] = p; a) return b; return {}; }",
    "20": "#include <format>\n#include <ranges>\n#include <span>\n"
    "constexpr auto sorted = [] { std::array a{2, 1}; std::ranges::sort(a); return a; }();\n"
    "static_assert(sorted[0] == 1);\n"
    "auto f(std::span<int> s, std::vector<int> v) {\n"
    '  for (int i : v | std::views::reverse) s[i] = 0;\n  return std::format("{}", s[0]); }',
    "23": "#include <expected>\n#include <print>\n"
    'struct A { std::expected<int, int> f(this A& self) { std::println("{}", 1uz); return 1; } };',
}


@pytest.mark.parametrize("is_explicit", [True, False], ids=["is_explicit", "inferred"])
@pytest.mark.parametrize("year", STANDARDS)
def test_standards(tmp_path, cache_dir, year, is_explicit):
    flags = (f"-std=c++{year}",) * is_explicit
    result = translate_project(tmp_path, cache_dir, f"{ORT}{STANDARDS[year]}\n{COUNT_INPUTS}", flags=flags)
    assert get_problem_reasons(result) == []
    assert not has_placeholders(result)
    assert find_ort_calls(result, "GetInputCount")


def test_system_headers_are_not_read(tmp_path, cache_dir, monkeypatch):
    write_files(tmp_path, {"system/unistd.h": "#error", "system/absent.h": ""})
    for variable in ("CPATH", "CPLUS_INCLUDE_PATH"):
        monkeypatch.setenv(variable, str(tmp_path / "system"))
    monkeypatch.setenv("PATH", "")
    headers = ["stdio.h", "unistd.h", "sys/stat.h", "pthread.h", "iostream", "thread", "absent.h", "linux/types.h"]
    code = "".join(f"#include <{name}>\n" for name in headers) + ORT + COUNT_INPUTS
    result = translate_project(tmp_path / "project", cache_dir, code)
    assert (result.missing, get_problem_reasons(result)) == (("absent.h", "linux/types.h"), [])
    assert all(bundled.is_bundled(path) for path in result.environment)
    assert find_ort_calls(result, "GetInputCount")


@pytest.mark.parametrize("macro", ["_WIN32", "__APPLE__", "__ANDROID__", "_MSC_VER"])
def test_platform_macro_affects_only_project_code(tmp_path, cache_dir, macro):
    code = f"{ORT}#include <fstream>\n#include <thread>\n#include <stdlib.h>\n#ifdef {macro}\n{COUNT_INPUTS}#endif"
    result = translate_project(tmp_path, cache_dir, code, flags=(f"-D{macro}=1",))
    assert get_problem_reasons(result) == []
    assert find_ort_calls(result, "GetInputCount")


def test_windows_target_undefines_linux_and_uses_wide_paths(tmp_path, cache_dir):
    code = ORT + '#ifdef __linux__\n#error\n#endif\nconst ORTCHAR_T* path = L"m.onnx";'
    assert (
        get_problem_reasons(translate_project(tmp_path, cache_dir, code, flags=("--target=x86_64-pc-windows-msvc",)))
        == []
    )


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.c", "#include <onnxruntime_c_api.h>\nvoid f(OrtApi* api, OrtSession* new) { api->ReleaseSession(new); }"),
        ("a.cu", ORT + "__global__ void k(int* p) {}\nvoid f(int* p) { k<<<1,\n 32>>>(p); }\n" + COUNT_INPUTS),
        ("a.cu", ORT + "__global__ void k() {}\nvoid f() { k << <dim3{1}, 32 >> > (); }\n" + COUNT_INPUTS),
        (
            "a.mm",
            ORT + "@interface A : NSObject\n@end\n@implementation A\n- (BOOL)f { return YES; }\n@end\n" + COUNT_INPUTS,
        ),
        ("a.h", "#pragma once\ninline " + COUNT_INPUTS),
    ],
    ids=["C", "CUDA", "CUDA as Visual Studio formats it", "Objective-C++", "header"],
)
def test_languages(tmp_path, cache_dir, name, code):
    result = translate_project(tmp_path, cache_dir, {name: code})
    assert get_problem_reasons(result) == []
    assert find_ort_calls(result, "GetInputCount") or find_ort_calls(result, "ReleaseSession")


@pytest.mark.parametrize(
    ("encoding", "comment"),
    [
        ("utf-8", "加载模型并且统计输入的个数"),
        ("utf-8-sig", "加载模型并且统计输入的个数"),
        ("utf-16", "加载模型并且统计输入的个数"),
        ("gbk", "加载模型并且统计输入的个数，然后返回给调用者。这个函数不会修改会话。"),  # noqa: RUF001
        ("shift_jis", "モデルを読み込んで、入力の数を数えて呼び出し元に返します。セッションは変更しない機能"),
    ],
)
def test_columns_are_utf8_offsets_in_any_encoding(tmp_path, cache_dir, encoding, comment):
    line = f"/* {comment} */ inline {COUNT_INPUTS}"
    files = {
        "main.cpp": f'// {comment}\r\n#include "a.h"\r\nauto p = count;'.encode(encoding),
        "a.h": line.encode(encoding),
    }
    [call] = find_ort_calls(translate_project(tmp_path, cache_dir, files), "GetInputCount")
    assert call.loc.start == ("a.h", 1, line.encode().index(b"session.Get") + 1)


def test_overlays_override_files_on_disk(tmp_path, cache_dir):
    overlays = {
        str(tmp_path / "main.cpp"): b'#include "new.h"\nauto p = count;',
        str(tmp_path / "new.h"): COUNT_INPUTS.encode(),
    }
    result = translate_project(tmp_path, cache_dir, "", overlays=overlays)
    assert find_ort_calls(result, "GetInputCount")
    assert set(overlays) <= set(result.included)


def test_flags_cannot_load_plugin_or_write_file(tmp_path, cache_dir):
    write_files(tmp_path, {"first.h": ORT, "first.h.gch": "not a precompiled header"})
    flags = ("-fplugin=./absent.so", "-MD", "-MF", str(tmp_path / "out.d"), "-include", str(tmp_path / "first.h"))
    result = translate_project(tmp_path, cache_dir, COUNT_INPUTS, flags=flags)
    assert find_ort_calls(result, "GetInputCount")
    assert "-fplugin=./absent.so" not in result.arguments
    assert sorted(path.name for path in tmp_path.iterdir()) == ["first.h", "first.h.gch", "main.cpp"]


def test_missing_file_raises_error(tmp_path, cache_dir):
    with pytest.raises(OrtlintError, match=r"cannot read .*gone\.cpp"):
        translate_job(Job(str(tmp_path), str(tmp_path / "gone.cpp"), "c++"), {}, cache_dir)
