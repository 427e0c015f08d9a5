"""Compares ortlint with the real library on programs whose counts, sizes, types and handles vary.

Usage: python -m benchmarks.generated.contracts --sdk PREFIX --count 100

Half of the programs have one mistake, which reads past a heap block, dereferences null or makes ORT throw. Devices and
static destruction need a GPU, and are not generated.
"""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click

from .compare import Comparison, compare_with_oracle
from .oracle import BenchmarkError, Oracle, OracleInput, OracleResult

ELEMENT_COUNT = 4  # of the input of `add.onnx`
RULES_BY_MISTAKE = frozendict(
    {
        "input count": "count-mismatch",
        "output count": "count-mismatch",
        "rank": "count-mismatch",
        "buffer size": "buffer-too-small",
        "stated size": "buffer-too-small",
        "element type": "type-mismatch",
        "null data": "null-handle",
        "null input": "null-handle",
        "null memory info": "null-handle",
    }
)
# The declaration of `buffer`, the pointer to its elements, and its release.
_BUFFERS = (
    ("std::vector<{type}> buffer({length});", "buffer.data()", ""),
    ("std::vector<{type}> buffer; buffer.resize({length});", "&buffer[0]", ""),
    ("auto buffer = std::make_unique<{type}[]>({length});", "buffer.get()", ""),
    ("{type}* buffer = new {type}[{length}]();", "buffer", "delete[] buffer;"),
)
_SHAPES = (
    ("const int64_t shape[] = {4};", "shape"),
    ("const int64_t shape = 4;", "&shape"),
    ("std::array<int64_t, 1> shape{4};", "shape.data()"),
    ("std::vector<int64_t> shape; shape.push_back(4);", "shape.data()"),
    ("std::vector<int64_t> shape{64}; shape[0] = 4;", "shape.data()"),
)
_INPUTS = (
    ("Ort::Value input = {value};", "&input"),
    ("Ort::Value input[] = {{{value}}};", "input"),
    ("std::vector<Ort::Value> input; input.push_back({value});", "input.data()"),
)
# The body of `wrap`, and the unit of its parameter `size` in bytes.
_TENSOR_CALLS = (
    ("return Ort::Value::CreateTensor<float>(info, data, size, shape, rank);", 1),
    ("return Ort::Value::CreateTensor(info, data, size, shape, rank, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT);", 4),
    (
        "OrtValue* value = nullptr;\n  Ort::ThrowOnError(Ort::GetApi().CreateTensorWithDataAsOrtValue("
        "info, data, size, shape, rank, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, &value));\n  return Ort::Value(value);",
        4,
    ),
)
_RUN_CALLS = (
    "session.Run(Ort::RunOptions{nullptr}, &input_name, inputs, input_count, &output_name, output_count);",
    "OrtValue* output = nullptr;\n  Ort::ThrowOnError(Ort::GetApi().Run(session, nullptr, &input_name, "
    "reinterpret_cast<const OrtValue* const*>(inputs), input_count, &output_name, output_count, &output));\n"
    "  Ort::GetApi().ReleaseValue(output);",
)
_WRAP = "Ort::Value wrap(const OrtMemoryInfo* info, float* data, size_t size, const int64_t* shape, size_t rank)"
_RUN = "void run(Ort::Session& session, const Ort::Value* inputs, size_t input_count, size_t output_count)"
_INCLUDES = "".join(f"#include <{name}>\n" for name in ("onnxruntime_cxx_api.h", "array", "memory", "vector"))


class ContractProgram(NamedTuple):
    mistake: str | None
    files: dict[str, str]


def generate_program(seed: int) -> ContractProgram:
    rng = random.Random(seed)
    mistake = rng.choice(list(RULES_BY_MISTAKE)) if seed % 2 else None
    (buffer, data, release), (shape, dimensions), (declaration, inputs) = map(rng.choice, (_BUFFERS, _SHAPES, _INPUTS))
    tensor_call, size_factor = rng.choice(_TENSOR_CALLS)
    # A longer buffer, an overstated size and storage of bytes are all valid.
    element, length = rng.choice([("float", ELEMENT_COUNT), ("float", 2 * ELEMENT_COUNT), ("char", 4 * ELEMENT_COUNT)])
    size = ELEMENT_COUNT * size_factor * rng.choice([1, 4])
    if mistake in ("buffer size", "element type"):
        element, length = ("float", ELEMENT_COUNT // 2) if mistake == "buffer size" else ("short", ELEMENT_COUNT)
    size = ELEMENT_COUNT * size_factor - 1 if mistake == "stated size" else size
    # Valgrind accepts an aligned vector load that is partly outside its block, so the data is not aligned.
    offset = {"float": 1, "short": 2, "char": 4}[element]
    data = "nullptr" if mistake == "null data" else f"reinterpret_cast<float*>({data} + {offset})"
    value = f"wrap(info, {data}, {size}, {dimensions}, {1 + (mistake == 'rank')})"
    info = "{nullptr}" if mistake == "null memory info" else "::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault)"
    statements = [
        "Ort::Env env;",
        "Ort::SessionOptions options;",
        "options.DisableCpuMemArena().SetIntraOpNumThreads(1);",
        'Ort::Session session(env, "add.onnx", options);',
        f"auto info = Ort::MemoryInfo{info};",
        buffer.format(type=element, length=offset + length),
        shape,
        declaration.format(value="Ort::Value{nullptr}" if mistake == "null input" else value),
        f"run(session, {inputs}, {1 + (mistake == 'input count')}, {1 + (mistake == 'output count')});",
        release,
        "return 0;",
    ]
    main = "int main(int, char**) {\n" + "".join(f"  {it}\n" for it in statements if it) + "}\n"
    names = 'const char *input_name = "x", *output_name = "y";'
    helpers = f"{_WRAP} {{\n  {tensor_call}\n}}\n{_RUN} {{\n  {names}\n  {rng.choice(_RUN_CALLS)}\n}}\n"
    if rng.random() < 0.5:
        return ContractProgram(mistake, {"main.cpp": _INCLUDES + helpers + main})
    include = '#include "helpers.h"\n'
    header = f"#pragma once\n{_INCLUDES}{_WRAP};\n{_RUN};\n"
    return ContractProgram(mistake, {"helpers.h": header, "helpers.cpp": include + helpers, "main.cpp": include + main})


def find_disagreements(seeds: range, oracle: Oracle, jobs: int = 1) -> Iterator[tuple[int, Comparison]]:
    """Yield each seed for which the generator, the oracle and the reported rules do not all agree."""
    programs = [generate_program(seed) for seed in seeds]
    comparisons = compare_with_oracle([OracleInput(it.files) for it in programs], oracle, jobs)
    for seed, program, comparison in zip(seeds, programs, comparisons, strict=True):
        expected_rules = [RULES_BY_MISTAKE[program.mistake]] if program.mistake else []
        expected_result = OracleResult.MEMORY_ERROR if program.mistake else OracleResult.CLEAN
        if ([it.rule for it in comparison.findings], comparison.oracle_result) != (expected_rules, expected_result):
            yield seed, comparison


@click.command(help=__doc__)
@click.option("--sdk", type=click.Path(file_okay=False, path_type=Path), required=True, help="ORT's install prefix.")
@click.option("--count", type=click.IntRange(1), default=100, help="The number of programs.")
@click.option("-j", "--jobs", type=click.IntRange(1), default=1, help="The number of processes for ortlint.")
def main(sdk: Path, count: int, jobs: int) -> None:
    try:
        with tempfile.TemporaryDirectory() as directory:
            oracle = Oracle(sdk, Path(directory), Path(directory, "oracle-results"))
            disagreements = list(find_disagreements(range(count), oracle, jobs))
    except (BenchmarkError, OSError) as error:
        raise click.ClickException(str(error)) from error
    for seed, comparison in disagreements:
        title = f"seed {seed}: {generate_program(seed).mistake or 'no mistake'}; oracle: {comparison.oracle_result}"
        click.echo("\n  ".join([title, *(finding.text for finding in comparison.findings)]))
    click.echo(f"agreements: {count - len(disagreements)}/{count}")
    raise SystemExit(bool(disagreements))


if __name__ == "__main__":
    main()
