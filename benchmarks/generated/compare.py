"""Compares ortlint's findings with the oracle's results."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .oracle import BenchmarkError, Oracle, OracleInput, OracleResult
from .program import COPY, LEAK, Program
from .writer import Files

_RESULT_BY_RULE = {
    "handle-leak": OracleResult.LEAK,
    "buffer-leak": OracleResult.LEAK,
    "move-only-copy": OracleResult.COPY,
}


@dataclass(frozen=True)
class ReportedFinding:
    rule: str
    text: str


@dataclass(frozen=True)
class Comparison:
    files: Files
    oracle_result: OracleResult
    findings: list[ReportedFinding]

    @property
    def agrees(self) -> bool:
        reported = {_RESULT_BY_RULE.get(finding.rule, OracleResult.MEMORY_ERROR) for finding in self.findings}
        return not reported if self.oracle_result is OracleResult.CLEAN else self.oracle_result in reported


def predict_result(program: Program) -> OracleResult:
    """Return the result that the model predicts for `program`. It cross-checks the oracle and is not scored."""
    results = {None: OracleResult.CLEAN, COPY: OracleResult.COPY, LEAK: OracleResult.LEAK}
    return results.get(program.predict_bug(), OracleResult.MEMORY_ERROR)


def make_oracle_input(program: Program) -> OracleInput:
    return OracleInput(
        program.render_files(), program.count_modes(), compile_alone=predict_result(program) is OracleResult.COPY
    )


def write_program(directory: Path, files: Files) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (directory / name).write_text(text)


def lint_programs(programs: Sequence[Files], include_directory: Path, jobs: int) -> list[list[ReportedFinding]]:
    """Return the findings for each of `programs`, from one ortlint run with one directory per program."""
    with tempfile.TemporaryDirectory() as root:
        for index, files in enumerate(programs):
            write_program(Path(root, str(index)), files)
        command = [
            sys.executable,
            "-m",
            "ortlint",
            "check",
            "--output-format=json",
            f"-I{include_directory}",
            f"-j{jobs}",
        ]
        result = subprocess.run(command, cwd=root, capture_output=True, text=True)
    if result.returncode not in (0, 1) or not result.stdout:
        raise BenchmarkError(f"ortlint failed:\n{result.stderr}")
    findings: list[list[ReportedFinding]] = [[] for _ in programs]
    for finding in json.loads(result.stdout)["findings"]:
        directory, file = Path(finding["location"]["file"]).parts
        text = f"{file}:{finding['location']['line']}: {finding['message']} [{finding['rule']}]"
        findings[int(directory)].append(ReportedFinding(finding["rule"], text))
    return findings


def compare_with_oracle(oracle_inputs: Sequence[OracleInput], oracle: Oracle, jobs: int) -> list[Comparison]:
    results = oracle.classify_programs(oracle_inputs)
    files = [oracle_input.files for oracle_input in oracle_inputs]
    return [
        Comparison(*each)
        for each in zip(files, results, lint_programs(files, oracle.include_directory, jobs), strict=True)
    ]
