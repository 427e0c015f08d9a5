"""Behavior of the command on analysis, terminal and pipe errors."""

import io
import os
import signal
import subprocess
import sys

import pytest
from checkout import DANGLING_SOURCE, build_user_environment

from ortlint.cli import console
from ortlint.engine import Checker
from ortlint.findings import Failure, Report
from ortlint.ir.location import Loc
from ortlint.ir.unit import Gap

LOC = Loc("a.cpp", 3, 1, 3, 2)


@pytest.fixture
def mock_analysis(checkout, monkeypatch):
    """A function that makes `Checker.check` raise `error`, or return a report with `fields`."""

    def patch_checker(error=None, **fields):
        def return_report(*_, **__):
            if error:
                raise error
            return Report(root=str(checkout.root), findings=(), rules=(), files=("a.cpp",), **fields)

        monkeypatch.setattr(Checker, "check", return_report)

    return patch_checker


@pytest.mark.parametrize("fields", [{"failures": (Failure("a.cpp", "why"),)}, {"gaps": (Gap(LOC, "why", True),)}])
def test_unanalysed_file_exits_with_error(mock_analysis, check, fields):
    mock_analysis(**fields)
    result = check("--quiet")
    assert (result.exit_code, result.stderr) == (2, "ortlint: error: could not analyse a.cpp: why\n")


def test_gaps_are_counted_listed_and_fail_strict_run(mock_analysis, check):
    mock_analysis(gaps=(Gap(LOC, "why"),))
    counted, listed, strict = (check("--quiet", *option) for option in ([], ["--show-gaps"], ["--strict"]))
    assert (counted.exit_code, listed.exit_code, strict.exit_code) == (0, 0, 2)
    assert "--show-gaps lists 1 gap" in check().stderr
    assert counted.stderr == listed.stderr == strict.stderr == "a.cpp:3:1: note: not analysed: why\n"


def test_invalid_database_is_reported_and_check_continues(checkout, check):
    checkout.write("a.cpp", DANGLING_SOURCE)
    checkout.write("build/compile_commands.json", "[{")
    result = check("--quiet")
    assert result.exit_code == 2
    assert "build/compile_commands.json: not a compilation database" in result.stderr
    assert "[dangling-buffer]" in result.stdout
    checkout.write("ortlint.toml", 'exclude = ["build"]')
    assert check().exit_code == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups and named pipes")
def test_sigint_terminates_blocked_parse_and_workers(checkout):
    checkout.write("a.cpp", f'#include "stuck.h"\n{DANGLING_SOURCE}')
    os.mkfifo(checkout.root / "stuck.h")
    options = {"cwd": checkout.root, "env": checkout.environment, "stderr": subprocess.PIPE, "start_new_session": True}
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits SIG_IGN
    with subprocess.Popen(["ortlint", "check", "-j2"], **options) as run, open(checkout.root / "stuck.h", "wb"):
        os.killpg(run.pid, signal.SIGINT)  # the FIFO is open, so a worker is reading it
        assert (run.wait(60), run.stderr.read()) == (130, b"")
    with pytest.raises(ProcessLookupError):
        os.killpg(run.pid, 0)


def test_internal_error_prints_one_line(mock_analysis, check):
    mock_analysis(ValueError("oops"))
    result = check()
    assert result.exit_code == 2
    assert (
        result.stderr == "ortlint: error: internal error: ValueError('oops') (set ORTLINT_DEBUG=1 for the traceback)\n"
    )
    assert isinstance(check(env={"ORTLINT_DEBUG": "1"}).exception, ValueError)


def test_interrupt_prints_nothing(mock_analysis, check):
    mock_analysis(KeyboardInterrupt())
    result = check()
    assert (result.exit_code, result.output) == (130, "")


def test_closed_pipe_prints_nothing(checkout):
    checkout.write("a.cpp", DANGLING_SOURCE)
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        run = checkout.run(sys.executable, "-m", "ortlint", "check", stdout=pipe)
    assert (run.returncode, run.stderr) == (2, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_full_disk_prints_one_line(checkout):
    with open("/dev/full", "wb") as disk:
        checkout.write("a.cpp", "")
        run = checkout.run("ortlint", "check", "--output-format=json", stdout=disk)
    assert (run.returncode, len(run.stderr.splitlines())) == (2, 1)
    assert "No space left" in run.stderr


def test_unencodable_characters_are_escaped(checkout):
    checkout.write("模型.cpp", DANGLING_SOURCE)
    run = checkout.run("ortlint", "check", env=build_user_environment(PYTHONIOENCODING="cp1252"))
    assert run.returncode == 1
    assert run.stdout.startswith(r"\u6a21\u578b.cpp:11:")


@pytest.mark.parametrize(
    ("is_terminal", "delay", "is_drawn"), [(True, 0, True), (False, 0, False), (True, 3600, False)]
)
def test_progress_bar_requires_terminal_and_delay(monkeypatch, is_terminal, delay, is_drawn):
    stream = type("Stream", (io.StringIO,), {"isatty": lambda _: is_terminal})()
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(console, "PROGRESS_DELAY_SECONDS", delay)
    with console.open_progress_bar() as progress:
        progress(6, 8)
    assert ("75%" in stream.getvalue()) == is_drawn


def test_cached_clean_check_skips_slow_imports(checkout):
    checkout.write("a.cpp", DANGLING_SOURCE.replace("return tensor;", "return Ort::Value{nullptr};"))
    checkout.run("ortlint", "check")
    run = checkout.run(sys.executable, "-X", "importtime", "-m", "ortlint", "check")
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"clang", "jinja2", "networkx", "pygls", "tqdm", "wcwidth"}
