"""The oracle runs generated programs with the real library, and ortlint's findings match its results."""

import shutil
import subprocess

import pytest
from click.testing import CliRunner
from conftest import SDKS

from benchmarks.generated.__main__ import main
from benchmarks.generated.compare import (
    Comparison,
    ReportedFinding,
    compare_with_oracle,
    make_oracle_input,
    predict_result,
    write_program,
)
from benchmarks.generated.generate import generate_program
from benchmarks.generated.oracle import BenchmarkError, Oracle, OracleInput, OracleResult
from benchmarks.generated.shrink import shrink_programs

SEEDS = range(20)

MAIN = """\
int main(int argc, char** argv) {
  Ort::Env env;
  Ort::Session session(env, "add.onnx", Ort::SessionOptions{});
  auto cpu = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeCPU);
  const int64_t shape[] = {4};
  const char *input = "x", *output = "y";
  auto wrap = [&](float* data) { return Ort::Value::CreateTensor<float>(cpu, data, 4, shape, 1); };
  std::vector<float> samples(4);
  Ort::Value feed = wrap(samples.data());
  %s
  session.Run(Ort::RunOptions{nullptr}, &input, &feed, 1, &output, 1);
  return 0;
}
"""
EXPECTED_RESULTS = {
    "": OracleResult.CLEAN,
    "samples.resize(64);": OracleResult.MEMORY_ERROR,
    "if (atoi(argv[1]) == 1) samples.resize(64);": OracleResult.MEMORY_ERROR,
    "{ float cells[4] = {}; feed = wrap(cells); }": OracleResult.MEMORY_ERROR,
    "feed = [&] { float cells[4] = {}; return wrap(cells); }();": OracleResult.MEMORY_ERROR,
    "Ort::Value taken = std::move(feed);": OracleResult.MEMORY_ERROR,
    "wrap(samples.data()).release();": OracleResult.LEAK,
    "Ort::Value copied = feed;": OracleResult.COPY,
}


def make_entry(statement):
    return OracleInput({"main.cpp": MAIN % statement}, mode_count=2, compile_alone="copied" in statement)


@pytest.fixture(scope="module")
def programs():
    return [generate_program(seed) for seed in SEEDS]


@pytest.fixture(scope="module")
def oracle(programs, tmp_path_factory):
    """An oracle with cached results for all programs, which run in one batch because valgrind starts slowly."""
    if not SDKS:
        pytest.skip("needs the real ONNX Runtime: set ORTLINT_TEST_SDKS to its install prefix")
    for tool in ("g++", "valgrind"):
        if not shutil.which(tool):
            pytest.skip(f"needs {tool}")
    work_directory = tmp_path_factory.mktemp("oracle")
    oracle = Oracle(SDKS[0], work_directory, work_directory / "oracle-results")
    oracle.classify_programs([*map(make_entry, EXPECTED_RESULTS), *map(make_oracle_input, programs)])
    return oracle


@pytest.mark.parametrize(("statement", "oracle_result"), EXPECTED_RESULTS.items())
def test_oracle_detects_each_bug_kind(oracle, statement, oracle_result):
    assert oracle.classify_programs([make_entry(statement)]) == [oracle_result]


def test_oracle_rejects_compile_error(oracle):
    with pytest.raises(BenchmarkError, match="does not compile"):
        oracle.classify_programs([make_entry("copied;")])


def test_oracle_matches_generator_prediction(oracle, programs):
    expected_results = [predict_result(program) for program in programs]
    assert {OracleResult.CLEAN, OracleResult.MEMORY_ERROR} <= set(expected_results)
    assert oracle.classify_programs([make_oracle_input(program) for program in programs]) == expected_results


def test_findings_match_oracle(oracle, programs):
    outcomes = compare_with_oracle([make_oracle_input(program) for program in programs], oracle, jobs=1)
    assert {seed: outcome for seed, outcome in zip(SEEDS, outcomes, strict=True) if not outcome.agrees} == {}


def test_c_programs_compile_as_c(oracle, programs, tmp_path):
    """The oracle concatenates a program's files and compiles them as C++, so it does not check this."""
    for index, program in enumerate(programs):
        write_program(tmp_path / str(index), program.render_files())
    sources = list(tmp_path.glob("*/*.c"))
    assert sources
    subprocess.run(
        ["gcc", "-std=c11", "-Werror", "-fsyntax-only", f"-I{oracle.include_directory}", *sources], check=True
    )


def test_generation_is_deterministic(programs):
    assert [generate_program(seed).render_files() for seed in SEEDS[:5]] == [
        program.render_files() for program in programs[:5]
    ]


@pytest.mark.parametrize(
    ("oracle_result", "rules", "agrees"),
    [
        (OracleResult.CLEAN, [], True),
        (OracleResult.CLEAN, ["member-order"], False),
        (OracleResult.MEMORY_ERROR, [], False),
        (OracleResult.MEMORY_ERROR, ["handle-leak"], False),
        (OracleResult.MEMORY_ERROR, ["handle-leak", "dangling-buffer"], True),
        (OracleResult.LEAK, ["dangling-buffer"], False),
        (OracleResult.COPY, ["move-only-copy"], True),
    ],
)
def test_agreement_requires_matching_rule(oracle_result, rules, agrees):
    assert Comparison({}, oracle_result, [ReportedFinding(rule, "") for rule in rules]).agrees is agrees


def test_shrinking_preserves_disagreement():
    def report_each_run_call(entries):
        texts = [(entry.files, "".join(entry.files.values())) for entry in entries]
        return [
            Comparison(files, OracleResult.CLEAN, [ReportedFinding("rule", "")] * text.count(".Run("))
            for files, text in texts
        ]

    cases = ((program, *report_each_run_call([make_oracle_input(program)])) for program in map(generate_program, SEEDS))
    program, before = next(case for case in cases if len(case[1].findings) > 2 and not case[0].predict_bug())
    [after] = shrink_programs([(program, before)], report_each_run_call)
    assert 0 < len(after.findings) < len(before.findings)
    assert after.files == program.render_files()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--seeds", "5:2"], "with A < B"),
        (["--seeds", "0:1"], "does not contain ONNX Runtime"),
        (["--seeds", "0:1", "--oracle-only"], "needs --cache"),
    ],
)
def test_invalid_arguments_print_error(tmp_path, arguments, message):
    result = CliRunner().invoke(main, ["--sdk", str(tmp_path), *arguments])
    assert result.exit_code
    assert message in result.output


def test_session_without_env_runs_on_global_thread_pools():
    program = generate_program(60216)  # none of its edits is aimed at an Env
    assert program.predict_bug() == "dead env"
    assert "CreateEnvWithGlobalThreadPools" in program.render_files()["main.c"]
