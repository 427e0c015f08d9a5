"""Sites are counted from tokens and the models."""

import pytest

from ortlint.engine.sites.scanner import SiteScanner, SourceCode
from ortlint.models import load_models

SIGNATURES = load_models().site_signatures


def find_sites(text, header=""):
    return SiteScanner(SourceCode(text.encode()), SIGNATURES, lambda: [SourceCode(header.encode())]).find_sites()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("auto v = Ort::Value::CreateTensor<std::pair<int, int>>(cpu, p, n, dims, 1);", "CreateTensor"),
        ("namespace nn = Ort; auto v = nn::Value::CreateTensor(cpu, p, n, dims, 1);", "CreateTensor"),
        ('Ort::Env env(level, "x"); Ort::Session session{env, "m", options};', "Env Session"),
        ("auto s = std::make_unique<Ort::Session>(env, path, options); s->Run(a, b, c, d, e, f);", "Session Run"),
        ("using namespace Ort; auto* s = new Session(env, path, options);", "Session"),
        ("struct A { Ort::Session s; A() : n(1), s(env, path, options) {} };", "Session"),
        ("using Ptr = std::shared_ptr<Ort::IoBinding>; void f(Ptr& b) { b->BindInput(name, v); }", "BindInput"),
        ("void f(std::vector<Ort::Value>& v) { v.front().template At<float>(i); v[0].At<float>(i); }", "At At"),
        ("Ort::Env e; auto out = infer(); out[0].GetTensorData<float>();", "GetTensorData"),
        ("const OrtApi* api; CHECK(api->CreateSession(env, path, options, &s));", "CreateSession"),
        ("auto& api = Ort::GetApi(); api.CreateEnv(level, name, &env);", "CreateEnv"),
        ("OrtCreateEnv(level, name, &env);", "OrtCreateEnv"),
        ("/* draft\nOrt::Value::CreateTensor(cpu, p, n, dims, 1);", "CreateTensor"),
    ],
)
def test_site_is_counted(text, expected):
    assert [site.name for site in find_sites(text)] == expected.split()


@pytest.mark.parametrize(
    "text",
    [
        "Ort::Env env; tf::Session* s; s->Run(a, b, c, d, e, f); pool.Run(task); list.Add(x); p.get();",
        "Ort::Env env; Wrapper w; w.GetTensorData<float>(); Tensor::CreateTensor(a, b, c);",
        "Ort::Env env; Session session(a, b, c); torch::Session other(a, b, c);",
        "Ort::Session load(const std::string& path, int n, int m); Ort::Session f(A& a, char const* b, int c) {}",
        "Ort::Session session{nullptr}; std::vector<Ort::Env> envs(2); Ort::Session(std::move(other));",
        '// Ort::Value::CreateTensor(a, b, c);\nauto s = "Ort::Value::CreateTensor(a, b, c)";',
        "#if 0\nOrt::Value::CreateTensor(a, b, c);\n#endif\n#define WRAP(p) Ort::Value::CreateTensor(a, p, c)\n",
        "A::A(int n) : values(n) {} void f() { auto values = tensors[get_index()]; }",
        "OrtStatus* OrtCreateEnv(int, const char*, OrtEnv**);",
    ],
)
def test_look_alike_is_not_counted(text):
    assert find_sites(text) == []


def test_receiver_type_comes_from_header():
    text = "void A::f() { options_.Add(domain); }"
    assert len(find_sites(text, "struct A { Ort::SessionOptions options_; };")) == 1
    assert find_sites(text, "struct A { Ort::Env env; OptionList options_; };") == []


def test_member_initializer_has_the_type_that_its_own_class_declares():
    header = "class API Host : Base { Ort::Env env_; }; struct Decoder { Host& env_; };"
    assert len(find_sites("Host::Host(int level) : env_(level) {}", header)) == 1
    assert find_sites("Decoder::Decoder(Host& host) : env_(host) {}", header) == []


def test_position_counts_utf8_bytes_and_any_line_ending():
    [site] = find_sites("#ifdef A\r\n#else\r\n/* é */ Ort::Value::CreateTensor(a,\r\nb);\r\n#endif\r\n")
    assert (site.line, site.column, site.end_column, site.last_line) == (3, 22, 34, 4)
    assert [branch.directive for branch in site.branches] == ["#else of #ifdef A"]
