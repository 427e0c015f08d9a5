"""A file that reaches ORT only through a pimpl class is analysed, however it refers to that class."""

import pytest
from planning import BORROW, STD, check
from projects import ORT, write_files

RUN = "impl->session.Run(Ort::RunOptions{nullptr}, nullptr, &impl->input, 1, nullptr, 1)"
NET = {
    "net.h": f"#pragma once\n#include <functional>\n{STD}"
    "class Net {\n public:\n  Net();\n  explicit Net(float* pixels);\n"
    "  Net(const Net&) = delete;\n  ~Net();\n  void bind(float* pixels);\n"
    "  void run();\n  const float* get_scores();\n  const float* operator()();\n"
    "  struct Result { const float* scores; };\n  Result get_result();\n  void write_scores(const float** output);\n"
    "  void visit_scores(std::function<void(const float*)> callback);\n"
    " private:\n  struct Impl;\n  std::unique_ptr<Impl> impl;\n};",
    "backend.cpp": f'{ORT}#include "net.h"\n'
    'struct Net::Impl {\n  Ort::Env env;\n  Ort::Session session{env, "m", Ort::SessionOptions{}};\n'
    "  Ort::MemoryInfo cpu = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);\n"
    "  Ort::AllocatorWithDefaultOptions allocator;\n"
    "  Ort::Value input = Ort::Value::CreateTensor<float>(allocator, nullptr, 0);\n"
    "  std::vector<Ort::Value> outputs;\n};\nNet::Net() : impl(new Impl) {}\nNet::~Net() = default;\n"
    f"void Net::bind(float* pixels) {{ auto& cpu = impl->cpu; impl->input = {BORROW.format('pixels')}; }}\n"
    "Net::Net(float* pixels) : Net() { bind(pixels); }\n"
    f"void Net::run() {{ {RUN}; }}\n"
    f"const float* Net::get_scores() {{ impl->outputs = {RUN}; return impl->outputs[0].GetTensorData<float>(); }}\n"
    "const float* Net::operator()() { return get_scores(); }\n"
    "Net::Result Net::get_result() { return {get_scores()}; }\n"
    "void Net::write_scores(const float** output) { *output = get_scores(); }\n"
    "void Net::visit_scores(std::function<void(const float*)> callback) {\n"
    f"  auto outputs = {RUN};\n  callback(outputs[0].GetTensorData<float>());\n}}",
}
INCLUDE = '#include "net.h"\n'
LATE_READ = "int main() {{ const float* scores; {{ {} }} return *scores > 0; }}"
LATE_RUN = "{{ std::vector<float> pixels(4); {0}.bind(pixels.data()); }} {0}.run();"

VIEW_CLIENTS = {
    "callback": {
        "main.cpp": INCLUDE + LATE_READ.format("Net net; net.visit_scores([&](const float* it) { scores = it; });")
    },
    "generic-template": {
        "generic.h": "template <class Model> const float* read(Model& model) { return model.get_scores(); }",
        "main.cpp": f'{INCLUDE}#include "generic.h"\n' + LATE_READ.format("Net net; scores = read(net);"),
    },
    "operator-of-auto-variable": {
        "factory.h": INCLUDE + "std::unique_ptr<Net> create();",
        "factory.cpp": '#include "factory.h"\nstd::unique_ptr<Net> create() { return std::make_unique<Net>(); }',
        "main.cpp": '#include "factory.h"\n' + LATE_READ.format("auto net = create(); scores = (*net)();"),
    },
    "struct-result": {"main.cpp": INCLUDE + LATE_READ.format("Net net; scores = net.get_result().scores;")},
    "output-parameter": {
        "read.h": INCLUDE + "const float* read(Net& net);",
        "read.cpp": '#include "read.h"\n'
        "const float* read(Net& net) { const float* scores; net.write_scores(&scores); return scores; }",
        "main.cpp": '#include "read.h"\n' + LATE_READ.format("Net net; scores = read(net);"),
    },
}
BUFFER_CLIENTS = {
    "callee-replaces-global": {
        "pixels.h": STD + "extern std::vector<float> pixels;\nvoid reload();",
        "pixels.cpp": '#include "pixels.h"\nstd::vector<float> pixels(4);\n'
        "void reload() { pixels = std::vector<float>(9); }",
        "main.cpp": f'{INCLUDE}#include "pixels.h"\n'
        "void step(Net& net) { net.bind(pixels.data()); reload(); net.run(); }",
    },
    "member-of-member": {
        "stage.h": INCLUDE + "class Stage { Net net; public: void bind(std::vector<float>& pixels); void run(); };",
        "stage.cpp": '#include "stage.h"\nvoid Stage::bind(std::vector<float>& pixels) { net.bind(pixels.data()); }\n'
        "void Stage::run() { net.run(); }",
        "pipe.h": '#include "stage.h"\n'
        "class Pipe { Stage stage; public: void feed(std::vector<float> pixels); void flush(); };",
        "pipe.cpp": '#include "pipe.h"\nvoid Pipe::feed(std::vector<float> pixels) { stage.bind(pixels); }\n'
        "void Pipe::flush() { stage.run(); }",
    },
    "forward-declared-member": {
        "holder.h": "class Net;\nstruct Holder { Net* net; void bind(float* pixels); void run(); };",
        "holder.cpp": f'{INCLUDE}#include "holder.h"\nvoid Holder::bind(float* pixels) {{ net->bind(pixels); }}\n'
        "void Holder::run() { net->run(); }",
        "main.cpp": f'{STD}#include "holder.h"\nvoid step(Holder& holder) {{ {LATE_RUN.format("holder")} }}',
    },
    "emplaced-element": {
        "pool.h": f"#include <optional>\n{INCLUDE}struct Pool {{ std::optional<Net> slot; }};",
        "main.cpp": '#include "pool.h"\n'
        "void fill(Pool& pool) { { std::vector<float> pixels(4); pool.slot.emplace(pixels.data()); }\n"
        "  pool.slot->run(); }",
    },
    "conditional-include": {
        "main.cpp": f"{STD}#ifdef WITH_NET\n{INCLUDE}#endif\n"
        f"int main() {{\n#ifdef WITH_NET\nNet net; {LATE_RUN.format('net')}\n#endif\n}}"
    },
}


@pytest.mark.parametrize("name", VIEW_CLIENTS | BUFFER_CLIENTS)
def test_bug_in_indirect_client_is_reported(tmp_path, cache_dir, name):
    write_files(tmp_path, NET | (VIEW_CLIENTS | BUFFER_CLIENTS)[name] | {"ortlint.toml": ""})
    assert [it.rule for it in check(tmp_path)] == ["dangling-view" if name in VIEW_CLIENTS else "dangling-buffer"]
