"""Error recovery for code with missing third-party headers."""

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

import ortlint
from ortlint.ir.code import Call, RejectedCopy
from ortlint.project.settings import Settings

USE = "session.GetInputCount();"
RECOVERABLE = {
    "type": f"void f(Ort::Session& session, const Widget& w, lib::Image* i) {{ Widget copy = w; {USE} }}",
    "lower-case type": f"std::size_t f(lib::any& a, Ort::Session& session, lib::node* n) {{ return {USE} }}",
    "product in an initializer": f"struct A {{ int n; A(Ort::Session& session) : n(lib::rows * cols) {{ {USE} }} }};",
    "value": "void f(Ort::Session* all) { auto n = lib::index(FLAGS_model); all[n.first].GetInputCount(); }",
    "range": f"void f(Ort::Session& session) {{ for (auto& item : lib::load().items()) {USE} }}",
    "template": f"void f(Ort::Session& session) {{ lib::Grid<int, 3> g(1); g.at<int>(0) += as<int>(g); {USE} }}",
    "member": f"struct A {{ std::vector<lib::Box> boxes; Ort::Session session; void f() {{ {USE} }} }};",
    "base": f"class A : public lib::Node {{ void f() {{ this->log(2); {USE} }} Ort::Session session; }};",
    "using": f"using namespace lib; using other::Thing; void f(Ort::Session& session, Thing t) {{ {USE} }}",
    "exported class": f"class LIB_API A {{ Ort::Session session; void f() {{ {USE} }} }};",
    "exported function": f"LIB_API int LIB_CALL f(Ort::Session& session) {{ return {USE} }}",
    "JNI": f'extern "C" JNIEXPORT jlong JNICALL f(JNIEnv* env, Ort::Session& session) {{ return {USE} }}',
    "logging": 'void f(Ort::Session& session) { LOG(INFO) << "inputs " << session.GetInputCount() << std::endl; }',
    "statement macro": f"void f(Ort::Session& session) {{\n PROFILE(1)\n {USE}\n}}",
    "block macro": f'void f(Ort::Session& session) {{ SECTION("a") {{ {USE} }} }}',
    "void argument": f"void g(); void f(Ort::Session& session) {{ NO_THROW(g()); {USE} }}",
    "test macro": f"Ort::Session& get();\nTEST(Suite, Name) {{ auto& session = get(); {USE} }}",
    "class macro": f"class A {{\n NO_COPY(A);\n Ort::Session session; void f() {{ {USE} }} }};",
    "exported in lower case": f"lib_export std::size_t f(Ort::Session& session) {{ return {USE} }}",
    "exported with its result type": f"LIB_API(std::size_t) f(Ort::Session& session) {{ return {USE} }}",
    "annotated member": f"class A {{ Ort::Session session GUARDED_BY(m); void f() LOCKS(m) {{ {USE} }} }};",
    "annotated function": f"void f(Ort::Session& session) NOEXCEPT_IF(1) {{ {USE} }}",
    "block macro without arguments": f"void f(Ort::Session& session) {{ LIB_LOCKED {{ {USE} }} }}",
    "string macro": f'void f(Ort::Session& session) {{ std::string path = DATA_DIR "/" NAME; {USE} }}',
    "array size": f"void f(Ort::Session& session) {{ float a[W * H], b[2][lib::kSize]; a[0] = b[0][0] = {USE} }}",
    "template constant": f"void f(Ort::Session& session) {{ std::array<float, W * H> a; a[0] = {USE} }}",
    "field named like a method": f"void f(Ort::Session& session, lib::Span in) {{ in.size = in.end = {USE} }}",
    "smart pointer": "void f(lib::Locked<Ort::Session> p) { Ort::IoBinding binding{*p}; p->GetInputCount(); }",
    "smart pointer to unknown": f"void f(Ort::Session& session, Ptr<lib::A> a, Ptr<int> b) {{ a->run(*b); {USE} }}",
    "allocator": f"void f(Ort::Session& session) {{ std::vector<int, lib::Aligned<int, 8>> v(2); v[0] = {USE} }}",
    "string": f"void f(Ort::Session& session) {{ std::string s(name()); s = name(); s += suffix; {USE} }}",
    "exception": f'void f(Ort::Session& session) {{ {USE} throw std::runtime_error(lib::format("{{}}", 1)); }}',
    "concatenation": f'void f(Ort::Session& session) {{ {USE} throw std::runtime_error("no " + name + "."); }}',
    "expected exception": "void f(Ort::Session& s) { EXPECT_THROW(s.GetInputCount(), std::runtime_error) << 1; }",
    "size from a function": f"void f(Ort::Session& session) {{ std::vector<char> v(narrow<int>(1)); {USE} }}",
    "size of unknown type": f"void f(Ort::Session& session, UINT n) {{ std::vector<char> v(n); {USE} }}",
    "size from a field or method": f"void f(Ort::Session& session, A a) {{ a.rank = 1; a.rank(); {USE} }}",
    "constant template argument": f"void f(Ort::Session& session) {{ lib::get().scan<'i', int>(); {USE} }}",
    "struct keyword": f"void f(Ort::Session& session) {{ struct vec4 v; v.x = {USE} }}",
    "reinterpret_cast": "void f() { reinterpret_cast<Ort::Session*>(lib::get())->GetInputCount(); }",
    "dynamic_cast": "struct B { Ort::Session s; }; void f() { dynamic_cast<B*>(lib::get())->s.GetInputCount(); }",
    "Qt": "#include <QObject>\nclass A : public QObject {\n Q_OBJECT\n signals:\n void done(QString);\n"
    f"public slots:\n void f(Ort::Session& session) {{ emit done(tr()); {USE} }} }};",
}


@pytest.mark.parametrize("code", RECOVERABLE.values(), ids=RECOVERABLE)
def test_unknown_names_are_recovered(tmp_path, cache_dir, code):
    result = translate_project(tmp_path, cache_dir, f"{ORT}#include <lib/lib.h>\n{code}")
    assert get_problem_reasons(result) == []
    assert find_ort_calls(result, "GetInputCount")


@pytest.mark.parametrize("namespace_prefix", ["", "namespace app {"])
def test_method_of_unknown_class_is_lowered(tmp_path, cache_dir, namespace_prefix):
    code = f'{ORT}#include "model.h"\n{namespace_prefix} void Model::run(Ort::Session& session) {{ count_ = {USE} }}'
    assert find_ort_calls(translate_project(tmp_path, cache_dir, code + "}" * bool(namespace_prefix)), "GetInputCount")


def test_properties_of_unknown_objective_c_classes(tmp_path, cache_dir):
    code = f"void f(Ort::Session& session, NSData* d) {{ [NSBundle.mainBundle load]; long n = d.length + {USE} }}"
    result = translate_project(tmp_path, cache_dir, {"a.mm": ORT + code})
    assert get_problem_reasons(result) == []
    assert find_ort_calls(result, "GetInputCount")


def test_session_constructor_resolves_with_unknown_path(tmp_path, cache_dir):
    code = ORT + "void f(Ort::Env& env) { Ort::Session session(env, config().path.c_str(), Ort::SessionOptions{}); }"
    assert find_ort_calls(translate_project(tmp_path, cache_dir, code), "Session")


def test_header_using_directives_are_inferred(tmp_path, cache_dir):
    code = "inline void f(Session& session, vector<Mat> images, Ort::Env&, RunOptions&) { " + USE + " }"
    result = translate_project(tmp_path, cache_dir, {"a.h": code + " cv::Size size;"})
    assert find_ort_calls(result, "GetInputCount")
    assert {"cv::Mat", "std::vector"} <= {type.name for type in result.unit.types.values()}


@pytest.mark.parametrize("name", ["main.c", "main.cpp"])
def test_unknown_macro_receives_nested_call_result(tmp_path, cache_dir, name):
    code = "#include <onnxruntime_c_api.h>\nvoid f(OrtApi* api, Info info, OrtRunOptions** out) {\n"
    result = translate_project(
        tmp_path, cache_dir, {name: code + "CHECK(api->CreateRunOptions(out), info.line, FATAL); }"}
    )
    [create] = find_ort_calls(result, "CreateRunOptions")
    [check] = [
        call for call in iter_nodes(result.unit.functions, Call) if "CHECK" in result.unit.callees[call.callee].name
    ]
    assert get_problem_reasons(result) == []
    assert create.result in iter_nodes(check.arguments[0], type(create.result))


def test_placeholder_names_differ_from_modelled_functions(tmp_path, cache_dir):
    result = translate_project(tmp_path, cache_dir, ORT + "void f(int* p) { lib::release(p); Ort::Future(p); }")
    library = [callee.name for callee in result.unit.callees.values() if callee.library]
    assert [name.partition("::")[0] for name in library] == ["ortlint_unknown"] * 2


def test_placeholders_cause_no_finding(tmp_path):
    (tmp_path / "main.cpp").write_text(
        ORT
        + """#include <lib/lib.h>
        Ort::Session open(lib::Shared<Ort::Env> env) { return Ort::Session(*env, "m.onnx", lib::options()); }
        Ort::Value wrap(const OrtMemoryInfo* cpu, const lib::Image& image, const int64_t* shape) {
          return Ort::Value::CreateTensor<float>(cpu, image.data(), image.size(), shape, 1);
        }
        size_t adopt(lib::Queue& queue, const OrtApi* api, OrtSession* session) {
          Ort::Value first = queue.pop();
          Ort::Value second = queue.pop();
          std::vector<Ort::Value> rest = queue.drain();
          queue.push(std::move(first));
          size_t count = 0;
          CHECK(api->SessionGetInputCount(session, &count));
          return count + second.GetCount();
        }"""
    )
    assert ortlint.check([tmp_path], settings=Settings(root=tmp_path), jobs=1).findings == ()


def test_file_without_parsed_ort_code_has_fatal_gap(tmp_path, cache_dir):
    result = translate_project(tmp_path, cache_dir, ORT + "int table[] = { @ (\n" + COUNT_INPUTS)
    assert [gap.loc.file for gap in result.unit.gaps if gap.fatal] == ["main.cpp"]


@pytest.mark.parametrize("code", [COUNT_INPUTS, f"#ifdef USE_ORT\n{COUNT_INPUTS}#endif\n"], ids=["active", "inactive"])
def test_unrelated_error_is_not_fatal(tmp_path, cache_dir, code):
    result = translate_project(tmp_path, cache_dir, ORT + code + "int broken = ;")
    assert get_problem_reasons(result) == ["expected expression"]
    assert not any(gap.fatal for gap in result.unit.gaps)


def test_library_header_error_that_drops_file_is_fatal(tmp_path, cache_dir):
    files = {"main.cpp": f"{ORT}#include <lib.h>\n{COUNT_INPUTS}", "library/lib.h": "version 1\n"}
    result = translate_project(tmp_path, cache_dir, files, flags=("-isystem", str(tmp_path / "library")))
    [gap] = result.unit.gaps
    assert gap.fatal
    assert "lib.h" in gap.reason


def test_unknown_ort_internals_are_not_fatal(tmp_path, cache_dir):
    code = "#include <core/common/status.h>\nvoid f();\nonnxruntime::Status f() { return {}; }"
    result = translate_project(tmp_path, cache_dir, code)
    assert get_problem_reasons(result)
    assert not any(gap.fatal for gap in result.unit.gaps)


@pytest.mark.parametrize(("opener", "closer"), ["()", "{}"])
def test_excessive_bracket_depth_is_fatal(tmp_path, cache_dir, opener, closer):
    code = f"{ORT}{COUNT_INPUTS}void f() {{ {opener * 5000}{closer * 5000}; }}"
    [gap] = [gap for gap in translate_project(tmp_path, cache_dir, code).unit.gaps if gap.fatal]
    assert gap.reason == "brackets are nested more than 256 deep"


def test_skipped_function_body_yields_gap(tmp_path, cache_dir):
    code = f"struct A {{\n void f(Ort::Session& session) not valid {{ {USE} }}\n int n = ;\n void g() {{ n++; }} }};"
    gaps = translate_project(tmp_path, cache_dir, ORT + COUNT_INPUTS + code).unit.gaps
    assert [(gap.loc.line, gap.fatal) for gap in gaps] == [(4, False)]


def check_files(directory, files):
    write_files(directory, files)
    return ortlint.check([directory], settings=Settings(root=directory), jobs=1)


def test_opaque_ort_call_remains_in_references(tmp_path, cache_dir):
    code = ORT + "void f(lib::Input in) { Ort::Value::CreateTensor(in.a, in.b, in.c, in.d, in.e, in.f); }"
    unit = translate_project(tmp_path, cache_dir, code).unit
    references = unit.functions[0].references
    assert "Ort::Value::CreateTensor" in {
        callee.name for symbol, callee in unit.callees.items() if symbol in references
    }


WRAP = """extern OrtMemoryInfo* cpu;
inline Ort::Value wrap(float* data) { return Ort::Value::CreateTensor<float>(cpu, data, 1, nullptr, 0); }
"""
BUGS = {
    "a matrix of unknown size": "STORAGE cv::Mat m(c.rows(), COLUMNS, CV_32F); return wrap(m.ptr<float>());",
    "a vector of unknown size": "STORAGE std::vector<float> v(SIZE); return wrap(v.data());",
    "a temporary bound as MSVC allows": "STORAGE float a[1]; return named(a, std::string());",
}


@pytest.mark.parametrize(("storage", "finding_count"), [("", 1), ("static", 0)], ids=["bug", "correct"])
@pytest.mark.parametrize("body", BUGS.values(), ids=BUGS)
def test_bug_is_detected_despite_compile_errors(tmp_path, body, storage, finding_count):
    named = "Ort::Value named(float* data, std::string& name) { return wrap(data); }\n"
    code = f"{ORT}{WRAP}{named}Ort::Value f(lib::Config c) {{ {body.replace('STORAGE', storage)} }}"
    assert len(check_files(tmp_path, {"a.cpp": code}).findings) == finding_count


def test_matrix_over_unknown_buffer_is_non_owning(tmp_path):
    body = "cv::Mat m(c.size, CV_32F, c.data), n(c.h, c.w, CV_32F, c.data); return wrap((c.a ? m : n).ptr<float>());"
    assert check_files(tmp_path, {"a.cpp": f"{ORT}{WRAP}Ort::Value f(lib::Config c) {{ {body} }}"}).findings == ()


def test_header_with_transitive_ort_include_is_analysed(tmp_path):
    files = {
        "main.cpp": '#include "model.h"\nint main() {}',
        "base.h": f"{ORT}{WRAP}struct Base {{ std::vector<Ort::Value> inputs; }};",
        "model.h": '#include "base.h"\nstruct Model : Base { void f() { float a[1]; inputs.push_back(wrap(a)); } };',
    }
    assert len(check_files(tmp_path, files).findings) == 1


def test_unparsed_ort_code_yields_gap(tmp_path, cache_dir):
    header = f"{ORT}inline {COUNT_INPUTS}"
    unclosed = "void f() {\n void g() { Ort::Env env; }\n}"
    without_ort_function = translate_project(
        tmp_path, cache_dir, {"a.cpp": f'#include "a.h"\n{unclosed}', "a.h": header}
    )
    with_ort_function = translate_project(tmp_path, cache_dir, {"b.cpp": ORT + unclosed + COUNT_INPUTS})
    assert [(gap.loc.line, gap.fatal) for gap in without_ort_function.unit.gaps] == [(3, False), (3, True)]
    assert [(gap.loc.line, gap.fatal) for gap in with_ort_function.unit.gaps] == [(3, False)]


def test_deleted_copy_in_instantiation_is_rejected(tmp_path, cache_dir):
    code = "void take(Ort::Value); template <class T> void pass(T& t) { take(t); } void f(Ort::Value v) { pass(v); }"
    [copy] = iter_nodes(translate_project(tmp_path, cache_dir, ORT + code).unit.functions, RejectedCopy)
    assert (copy.type, copy.loc.column) == ("Ort::Value", code.index("t); }") + 1)
