"""The findings of a file are independent of the cache, the worker count and the selection of files."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from checkout import REPOSITORY
from hypothesis import example, given, settings
from hypothesis import strategies as st
from projects import ORT, write_files

import ortlint
from ortlint.project import files as project_files

TENSOR = "Ort::Value::CreateTensor<float>(cpu, pixels.data(), pixels.size(), nullptr, 0)"
STORAGE_SOURCE = ORT + (
    '#if __has_include("static.h")\n#define STORAGE static\n#endif\n'
    '#include "storage.h"\n#ifndef STORAGE\n#define STORAGE\n#endif\n'
    "Ort::Value make(const Ort::MemoryInfo& cpu) {\n  STORAGE std::vector<float> pixels(4);\n"
    f"  return {TENSOR};\n}}\n"
)
MODEL = ORT + "struct Model {{\n  Model();\n  {};\n  {};\n}};\n"
ENV, SESSION = "Ort::Env env", "Ort::Session session"
NAMES = '#include <string>\n#include "names.h"\nconst char* first() {{ {} std::string s = "x"; return s.c_str(); }}\n'
RUN_SOURCE = ORT + (
    '#include "names.h"\nvoid run(Ort::Session& session, Ort::Value& input) {\n  const char* name = first();\n'
    "  session.Run(Ort::RunOptions{}, &name, &input, 1, &name, 1);\n}\n"
)
STATIC, AUTOMATIC = "#define STORAGE static\n", "#define STORAGE\n"

# The versions of each file; index 0 is the initial one. None means that the file does not exist.
VERSIONS = {
    "src/make.cpp": [STORAGE_SOURCE, "\n" + STORAGE_SOURCE, STORAGE_SOURCE.replace("0);", "0);  // NOLINT"), None],
    "src/storage.h": [None, STATIC, AUTOMATIC],
    "src/static.h": [None, ""],
    "src/STORAGE.h": [None, STATIC],
    "include/storage.h": [None, STATIC, AUTOMATIC],
    "include/model.h": [MODEL.format(SESSION, ENV), MODEL.format(ENV, SESSION), None],
    "src/model.cpp": ['#include "model.h"\nModel::Model() : session(env, "m", Ort::SessionOptions{}) {}\n', None],
    "src/names.h": ["const char* first();\n"],
    "src/names.cpp": [NAMES.format(""), NAMES.format("static"), None],
    "src/run.cpp": [RUN_SOURCE, RUN_SOURCE + "// edited\n"],
    "compile_flags.txt": [None, "-DSTORAGE=static\n", "-DOTHER\n"],
    "ortlint.toml": ["", 'flags = ["-DSTORAGE=static"]', 'exclude = ["names.cpp"]', 'ignore = ["member-order"]'],
    ".gitignore": [None, "model.cpp\n"],
}
EDITS = st.sampled_from([(name, index) for name, texts in VERSIONS.items() for index in range(len(texts))])
# A cache subdirectory, and the index modulo 2 of the files to evict from it. None evicts only the oldest header.
EVICTIONS = st.sampled_from([("results", 0), ("results", 1), ("headers", 0), ("headers", 1), ("headers", None)])
RULES = ["dangling-buffer", "dangling-name", "member-order"]


def write_version(root, name, index):
    if (text := VERSIONS[name][index]) is None:
        (root / name).unlink(missing_ok=True)
    else:
        write_files(root, {name: text})


def evict_entries(cache, subdirectory, parity):
    paths = sorted(filter(Path.is_file, (cache / subdirectory).rglob("*")), key=os.path.getmtime)
    for path in [path for path in paths if path.suffix == ".pch"][:1] if parity is None else paths[parity::2]:
        path.unlink()


def create_project(root):
    for name in VERSIONS:
        write_version(root, name, 0)
    return root


def run_check(path, cache, jobs=1):
    """Return the report and the number of files that were parsed or analyzed for it."""
    progress_events = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ORTLINT_CACHE_DIR", str(cache))
        return ortlint.check(path, jobs=jobs, progress=lambda *_: progress_events.append(1)), len(progress_events)


def get_rule_names(report):
    return sorted(finding.rule for finding in report.findings)


@pytest.fixture(scope="module")
def check_uncached(tmp_path_factory):
    """A function that checks without cached results.

    It retains the precompiled headers, which take seconds to build.
    """
    cache = tmp_path_factory.mktemp("fresh")

    def check_path(path, jobs=1):
        shutil.rmtree(cache / "results", ignore_errors=True)
        return run_check(path, cache, jobs)[0]

    return check_path


@settings(max_examples=12, deadline=None, derandomize=True, database=None)
@given(edits=st.lists(EDITS, min_size=2, max_size=4))
@example(edits=[("include/storage.h", 1), ("src/storage.h", 2), ("src/storage.h", 1), ("src/storage.h", 0)])
@example(edits=[("src/STORAGE.h", 1), ("src/names.cpp", 1), ("src/names.cpp", 2), ("include/model.h", 1)])
def test_cached_and_uncached_runs_match_after_each_edit(tmp_path_factory, cache_dir, check_uncached, edits):
    root = create_project(tmp_path_factory.mktemp("edited"))
    with (
        pytest.MonkeyPatch.context() as patch,
        ortlint.Checker(ortlint.Settings(root=root), jobs=1) as persistent_checker,
    ):
        patch.setattr(project_files, "_CLOCK_TICK_NS", 20 * 10**6)  # otherwise all stat signatures are too recent
        assert get_rule_names(run_check(root, cache_dir)[0]) == get_rule_names(persistent_checker.check(root)) == RULES
        for name, index in edits:
            write_version(root, name, index)
            expected = check_uncached(root, jobs=2)
            assert run_check(root, cache_dir)[0] == expected
            if ortlint.load_settings(root) == persistent_checker.settings:
                assert persistent_checker.check(root) == expected


@settings(max_examples=3, deadline=None, derandomize=True, database=None)
@given(steps=st.lists(st.tuples(EVICTIONS, EDITS), min_size=1, max_size=2))
@example(steps=[(("headers", None), ("src/static.h", 1)), (("headers", None), ("src/static.h", 0))])
def test_cached_and_fresh_runs_agree_after_each_eviction(tmp_path_factory, check_uncached, steps):
    root, cache = create_project(tmp_path_factory.mktemp("edited")), tmp_path_factory.mktemp("evicted")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ORTLINT_CACHE_DIR", str(cache))
        with ortlint.Checker(ortlint.Settings(root=root), jobs=1) as persistent_checker:
            assert get_rule_names(persistent_checker.check(root)) == RULES
            for step_index, (eviction, (name, version_index)) in enumerate(steps):
                time.sleep(1)  # clang compares modification times in whole seconds
                evict_entries(cache, *eviction)
                write_version(root, name, version_index)
                write_files(root, {"src/run.cpp": f"{RUN_SOURCE}// step {step_index}\n"})  # forces a parse
                expected = check_uncached(root)
                if ortlint.load_settings(root) == persistent_checker.settings:
                    assert persistent_checker.check(root) == expected
                assert run_check(root, cache)[0] == expected


def test_overlays_match_saved_files(tmp_path, check_uncached):
    root = create_project(tmp_path)
    unsaved = {name: VERSIONS[name][1] for name in ("include/storage.h", "include/model.h", "src/names.cpp")}
    with ortlint.Checker(ortlint.Settings(root=root), jobs=1) as checker:
        report = checker.check(root, overlays={str(root / name): text for name, text in unsaved.items()})
        assert (get_rule_names(report), get_rule_names(checker.check(root))) == ([], RULES)
    assert report == check_uncached(write_files(root, unsaved))


def assert_single_file_runs_match(root, run):
    full_report = run(root)
    assert full_report.findings
    for file in full_report.files:
        expected = [
            finding for finding in full_report.findings if file in {step.loc.file for step in (finding, *finding.trace)}
        ]
        findings = run(root / file).findings
        assert set(expected) <= set(findings) <= set(full_report.findings), file


def test_single_file_run_matches_full_run(tmp_path, check_uncached):
    assert_single_file_runs_match(create_project(tmp_path), check_uncached)


@pytest.mark.parametrize("case", sorted(filter(Path.is_dir, REPOSITORY.glob("fixtures/*/*.bad"))), ids=os.path.basename)
def test_fixture_single_file_runs_match_full_run(tmp_path, cache_dir, case):
    shutil.copytree(case, tmp_path, dirs_exist_ok=True)
    assert_single_file_runs_match(tmp_path, lambda path: run_check(path, cache_dir)[0])


def test_single_file_runs_match_for_struct_destroyed_in_clients(tmp_path, cache_dir):
    client = '#include "voice.h"\nint main() { Voice voice; load(voice); }\n'
    files = {
        "voice.h": MODEL.format(SESSION + "{nullptr}", ENV).replace("  Model();\n", "")
        + "struct Voice { Model model; };\nvoid load(Voice& voice);\n",
        "voice.cpp": '#include "voice.h"\n'
        'static void open(Model& it) { it.session = Ort::Session(it.env, "m", Ort::SessionOptions{}); }\n'
        "void load(Voice& voice) { open(voice.model); }\n",
        "main.cpp": client,
        "test.cpp": client,
    }
    assert_single_file_runs_match(write_files(tmp_path, files), lambda path: run_check(path, cache_dir)[0])


def test_borrow_propagates_through_wrappers_to_transitive_client(tmp_path, check_uncached):
    signature = "Ort::Value {}(const Ort::MemoryInfo& cpu, std::vector<float>& pixels)"
    files = {"api.h": ORT + "".join(f"{signature.format(name)};\n" for name in "abc") + "Ort::MemoryInfo& cpu();"}
    for name, result in {"a": TENSOR, "b": "a(cpu, pixels)", "c": "b(cpu, pixels)"}.items():
        files[f"{name}.cpp"] = f'#include "api.h"\n{signature.format(name)} {{ return {result}; }}\n'
    files["main.cpp"] = '#include "api.h"\nauto f() { std::vector<float> own(4); return c(cpu(), own); }\n'
    (finding,) = check_uncached(write_files(tmp_path, files | {"ortlint.toml": ""})).findings
    assert {"a.cpp", "main.cpp"} <= {step.loc.file for step in finding.trace}
    assert check_uncached(tmp_path / "a.cpp").findings == (finding,)


def test_model_file_change_invalidates_cache(tmp_path, cache_dir):
    source = STORAGE_SOURCE.replace("std::vector<float>", "Pixels").replace(
        "Ort::Value make", '#include "p.h"\nOrt::Value f'
    )
    header = "struct Pixels { Pixels(int); float* data(); size_t size(); };"
    write_files(
        tmp_path, {"a.cpp": source, "p.h": header, "ortlint.toml": 'models = ["m.toml"]', "m.toml": "format = 1"}
    )
    run_check(tmp_path, cache_dir)
    assert run_check(tmp_path, cache_dir)[1] == 0
    write_files(tmp_path, {"m.toml": "format = 1\n[calls]\nunused = []"})
    assert run_check(tmp_path, cache_dir)[1] > 0


def test_cache_is_relocatable_across_checkouts(tmp_path, cache_dir):
    first, _ = run_check(create_project(tmp_path / "one"), cache_dir)
    shutil.copytree(cache_dir / "results", tmp_path / "restored/results", copy_function=shutil.copy)
    root = create_project(tmp_path / "somewhere/else")
    second, processed_count = run_check(root, tmp_path / "restored")
    assert (second.findings, processed_count) == (first.findings, 0)
    assert run_check(root / "src/run.cpp", tmp_path / "restored")[1] == 0


@pytest.mark.parametrize("corrupt", [lambda old: old[: len(old) // 2], lambda old: old[:-9] + b"\xff" * 9])
def test_corrupt_cache_preserves_results(tmp_path, corrupt):
    root, cache = create_project(tmp_path / "project"), tmp_path / "cache"
    expected, processed_count = run_check(root, cache)
    for path in filter(os.path.isfile, cache.rglob("*")):
        path.write_bytes(corrupt(path.read_bytes()))
    assert run_check(root, cache) == (expected, processed_count)
    assert run_check(root, cache) == (expected, 0)


def test_read_only_cache_is_used_and_unmodified(tmp_path, cache_dir, check_uncached, monkeypatch):
    root = create_project(tmp_path)
    run_check(root, cache_dir)
    before = sorted(cache_dir.rglob("*"))
    write_version(root, "src/names.cpp", 1)
    write_files(root, {"src/names.cpp": "// never seen before\n" + NAMES.format("static")})
    expected = check_uncached(root)
    monkeypatch.setattr(os, "access", lambda *_: False)  # root bypasses file permissions
    report, processed_count = run_check(root, cache_dir)
    assert report == expected
    assert 0 < processed_count < len(report.files)
    assert sorted(cache_dir.rglob("*")) == before


def test_concurrent_runs_share_empty_cache(tmp_path):
    root = create_project(tmp_path / "project")
    command = [sys.executable, "-m", "ortlint", "check", "--output-format=concise"]
    options = {"cwd": root, "env": os.environ | {"ORTLINT_CACHE_DIR": str(tmp_path / "cache")}, "text": True}
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, **options) for _ in range(3)]
    (output,) = {run.communicate()[0] for run in runs}
    assert [run.returncode for run in runs] == [1, 1, 1]
    assert len(output.splitlines()) == len(RULES)
