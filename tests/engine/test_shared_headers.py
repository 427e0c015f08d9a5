"""A shared header is lowered whole through one includer, and still has all its findings."""

import pytest
from projects import ORT, write_files

import ortlint
from ortlint.project import project

SHARED = (
    f"#pragma once\n{ORT}#include <vector>\n"
    "template <class T> int count(T&) { return 1; }\n"
    "inline Ort::Value make_tensor(const Ort::MemoryInfo& cpu) {\n  std::vector<float> pixels(4);\n"
    "  return Ort::Value::CreateTensor<float>(cpu, pixels.data(), 4, nullptr, 0);\n}\n"
)
USER = '#include "shared.h"\nint use_{}(Ort::Env& env) {{ return count(env); }}\n'


@pytest.mark.parametrize("max_file_count", [0, 2000])
@pytest.mark.parametrize("first", [USER.format("a"), f'{ORT}#if __cplusplus < 201103L\n#include "shared.h"\n#endif\n'])
def test_unreferenced_function_of_shared_header_is_analysed(tmp_path, monkeypatch, max_file_count, first):
    monkeypatch.setattr(project, "_MAX_HOST_SEARCH_FILE_COUNT", max_file_count)
    paths = write_files(tmp_path, {"shared.h": SHARED, "a.cpp": first, "b.cpp": USER.format("b")})
    report = ortlint.check(paths, settings=ortlint.Settings(root=tmp_path), jobs=1)
    assert [finding.loc.file for finding in report.findings] == ["shared.h"]
