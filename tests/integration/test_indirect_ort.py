"""ORT code is analysed however ORT reaches its file, and under the macros of each includer."""

import json

import pytest
from projects import write_files

import ortlint

INCLUDES = "#include <onnxruntime_cxx_api.h>\n#include <vector>\n"
WRAPPER = f"#pragma once\n{INCLUDES}namespace nn = Ort;\n"
BUG = """nn::Value make_tensor(const nn::MemoryInfo& cpu) {
  const int64_t dims[] = {4};
  std::vector<float> pixels(4);
  return nn::Value::CreateTensor<float>(cpu, pixels.data(), 4, dims, 1);
}
"""
SOURCE = f'#include "nn.h"\n{BUG}'
MODULE = f"module;\n{INCLUDES}export module nn;\nexport namespace nn {{ using Ort::Value; using Ort::MemoryInfo; }}\n"
CONFIGURABLE_HEADER = f"""{WRAPPER}#if defined(CACHE) && defined(POOL)
#define STORAGE
#else
#define STORAGE static
#endif
inline {BUG.replace("std::vector", "STORAGE std::vector")}"""

PROJECTS = {
    "ignored-directory": ({"build/nn/nn.h": WRAPPER, "a.cpp": SOURCE}, ["a.cpp -Ibuild/nn"]),
    "outside": ({"../lib/nn.h": '#include "core.h"\n', "../lib/core.h": WRAPPER, "a.cpp": SOURCE}, ["a.cpp -I../lib"]),
    "outside-through-header": (
        {"../lib/core.h": WRAPPER, "nn.h": "#include <core.h>\n", "a.cpp": SOURCE},
        ["a.cpp -isystem ../lib"],
    ),
    "duplicate-name": ({"one/nn.h": WRAPPER, "two/nn.h": "int other;", "a.cpp": SOURCE}, ["a.cpp -Ione"]),
    "forced-include": ({"nn.h": WRAPPER, "a.cpp": BUG}, ["a.cpp -include nn.h"]),
    "cmake-precompiled-header": (
        {"nn.h": WRAPPER, "build/cmake_pch.hxx": '#pragma GCC system_header\n#include "../nn.h"\n', "a.cpp": BUG},
        ["a.cpp -Winvalid-pch -include build/cmake_pch.hxx"],
    ),
    "macro-include": ({"nn.h": WRAPPER, "a.cpp": f'#define HEADER "nn.h"\n#include HEADER\n{BUG}'}, []),
    "macro-from-header": (
        {"include/nn.h": WRAPPER, "b.h": "#define HEADER <nn.h>\n", "a.cpp": f'#include "b.h"\n#include HEADER\n{BUG}'},
        [],
    ),
    "macro-from-flag": ({"nn.h": WRAPPER, "a.cpp": f"#include HEADER\n{BUG}"}, ["a.cpp '-DHEADER=\"nn.h\"'"]),
    "module-import": ({"nn.cppm": MODULE, "a.cpp": f"#include <vector>\nimport nn;\n{BUG}"}, []),
    "module-implementation": ({"nn.cppm": MODULE, "a.cpp": f"module nn;\n{BUG}"}, []),
    "module-partition": (
        {
            "part.cppm": MODULE.replace("module nn;", "module nn:part;"),
            "nn.cppm": f"export module nn;\nexport import :part;\nexport {{\n{BUG}}}\n",
        },
        [],
    ),
    "macros-from-commands": (
        {"nn.h": CONFIGURABLE_HEADER, "a.cpp": '#include "nn.h"\n', "b.cpp": '#include "nn.h"\n'},
        ["a.cpp -DCACHE", "b.cpp -DCACHE -DPOOL"],
    ),
    "macros-from-includer": (
        {"nn.h": CONFIGURABLE_HEADER, "a.cpp": '#include "nn.h"\n', "b.cpp": '#define POOL\n#include "nn.h"\n'},
        ["a.cpp -DCACHE", "b.cpp -DCACHE"],
    ),
    "sixth-command": ({"a.cpp": f"{WRAPPER}#ifdef V5\n{BUG}#endif\n"}, [f"a.cpp -DV{n}" for n in range(6)]),
}


@pytest.mark.parametrize("name", PROJECTS)
def test_bug_is_found(tmp_path, name):
    files, commands = PROJECTS[name]
    root = tmp_path / "project"
    root.mkdir()
    entries = [{"directory": str(root), "file": it.split()[0], "command": f"c++ -c {it}"} for it in commands]
    write_files(root, {**files, ".gitignore": "build/\n", "build/compile_commands.json": json.dumps(entries)})
    report = ortlint.check(root, settings=ortlint.Settings(root=root), jobs=1)
    assert ([finding.rule for finding in report.findings], report.failures) == (["dangling-buffer"], ())
