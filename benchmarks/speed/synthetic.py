"""Rows for generated code: a small file, a large tree, and growth with the size of the input."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.speed.measurement import Measurement, compute_median
from benchmarks.speed.rows import Row
from benchmarks.speed.runner import EXAMPLE_PROJECT, Runner

TREE_FILES, TREE_DIRECTORY_FILES = 20_000, 100
TYPICAL_SIZES = {"tensors": 20, "functions": 30, "files": 20}

FIXABLE_SOURCE = """\
#include <onnxruntime_cxx_api.h>
struct Model {
  explicit Model(const char* path) : session(env, path, Ort::SessionOptions{}) {}
  Ort::Session session;
  Ort::Env env;
};
"""


MEMORY_INFO_DECLARATION = "  auto cpu = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);\n"
TENSOR_USE = """\
  std::vector<float> data@(n);
  auto input@ = Ort::Value::CreateTensor<float>(cpu, data@.data(), n, nullptr, 0);
  if (n > @) session.Run(Ort::RunOptions{}, nullptr, &input@, 1, nullptr, 0);
"""


def iter_synthetic_rows(runner: Runner) -> Iterator[Row]:
    def measure_small_file() -> Measurement:
        return runner.measure_cold(runner.copy_project(EXAMPLE_PROJECT))

    def measure_hook() -> Measurement:
        files = [get_tree() / f"part{part}" / "model.cpp" for part in range(runner.run_count)]
        return runner.measure_after_edits(partial(runner.measure_ortlint, get_tree(), "--quiet"), files)

    get_tree = partial(ensure_source_tree, runner.temporary_directory / "tree")
    yield Row("small/cold", "One small file, empty cache", measure_small_file)
    yield Row("small/fix", "`--fix`, one small file, warm cache", partial(measure_fix, runner))
    yield Row("tree/cold", f"{TREE_FILES:,} files, 1% use ORT, empty cache", lambda: runner.measure_cold(get_tree()))
    yield Row(
        "tree/unchanged", "Nothing changed", lambda: runner.measure_warm(partial(runner.measure_ortlint, get_tree()))
    )
    yield Row("tree/hook", "Hook on one edited file", measure_hook)
    for axis, typical_size in TYPICAL_SIZES.items():
        for size in (typical_size, typical_size * 10):
            yield Row(f"scale/{axis}", f"{size} {axis}", partial(measure_generated, runner, **{axis: size}))


def measure_fix(runner: Runner) -> Measurement:
    directory = runner.copy_project(EXAMPLE_PROJECT)
    measurements = []
    for revision in range(runner.run_count + 1):
        (directory / "detector.cpp").write_text("\n" * revision + FIXABLE_SOURCE)
        measurements.append(runner.measure_ortlint(directory, "--fix"))
    return compute_median(measurements[1:])


def measure_generated(runner: Runner, tensors: int = 1, functions: int = 1, files: int = 1) -> Measurement:
    """Time a generated project after building the precompiled headers, whose fixed cost would mask the scaling."""
    directory = runner.copy_project(EXAMPLE_PROJECT)
    runner.measure_ortlint(directory)
    body = "".join(TENSOR_USE.replace("@", str(number)) for number in range(tensors))
    for file in range(files):
        signatures = (f"void f{file}_{number}(Ort::Session& session, int n)" for number in range(functions))
        code = "".join(f"{signature} {{\n{MEMORY_INFO_DECLARATION}{body}}}\n" for signature in signatures)
        (directory / f"{file}.cpp").write_text(f"#include <onnxruntime_cxx_api.h>\n#include <vector>\n{code}")
    return runner.measure_ortlint(directory)


def ensure_source_tree(tree: Path) -> Path:
    """Create `tree` if it is missing: directories of sources and interdependent headers, with one ORT file each."""
    if not tree.exists():
        (tree / ".git").mkdir(parents=True)
        example = (EXAMPLE_PROJECT / "detector.cpp").read_text()
        for part in range(TREE_FILES // TREE_DIRECTORY_FILES):
            (directory := tree / f"part{part}").mkdir()
            (directory / "model.cpp").write_text(f'#include "unit0.h"\n{example}')
            for unit in range(TREE_DIRECTORY_FILES // 2):
                name = f"part{part}_unit{unit}"
                parent = f'#include "unit{unit // 2}.h"\n' if unit else "#include <vector>\n"
                functions = [f"int {name}_step{step}(int value)" for step in range(30)]
                (directory / f"unit{unit}.h").write_text(f"#pragma once\n{parent}" + ";\n".join([*functions, ""]))
                bodies = "".join(f"{function} {{\n  return value * 2 + 1;\n}}\n" for function in functions)
                if unit:
                    (directory / f"unit{unit}.cpp").write_text(f'#include "unit{unit}.h"\n{bodies}')
    return tree
