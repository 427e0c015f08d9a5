import os

import pytest
from projects import USES_ORT, get_sorted_names, load_project, make_fake_sdk, write_files

from ortlint import OrtlintError
from ortlint.project import sdk


def list_target_files(root, files=(), **options):
    project = load_project(root, dict.fromkeys(files, "") if isinstance(files, list) else files, **options)
    return get_sorted_names(project, project.target_files)


def test_extensions_ignore_case_and_names_allow_special_characters(tmp_path):
    expected = ["A.CPP", "a b/模型 [1].cc", "b.H", "k.cu", "m.mm"]
    assert list_target_files(tmp_path, [*expected, "notes.txt", "cpp"]) == expected


def test_gitignore_is_honoured_at_every_level(tmp_path):
    files = dict.fromkeys(["a.c", "gen_a.c", "out/b.c", "src/gen_b.c", "src/gen_kept.c", "src/local.c", "mine.c"], "")
    files |= {
        ".gitignore": "out/\ngen_*\n!\n",
        "src/.gitignore": "!gen_kept.c\n/local.c",
        ".git/info/exclude": "mine.c",
    }
    assert list_target_files(tmp_path, files) == ["a.c", "src/gen_kept.c"]
    assert list_target_files(tmp_path / "src") == ["gen_kept.c"]


def test_explicit_paths_override_gitignore_but_not_exclude(tmp_path):
    files = {".gitignore": "out/\n", "out/a.c": "", "out/b.c": "", "vendor/c.c": ""}
    assert list_target_files(tmp_path, files, paths=["out/a.c", "vendor/c.c"], exclude=("vendor/",)) == ["out/a.c"]
    assert list_target_files(tmp_path, paths=["out"]) == ["out/a.c", "out/b.c"]


def test_build_directories_and_virtual_environments_are_skipped(tmp_path):
    assert list_target_files(tmp_path, ["a.c", "b/CMakeCache.txt", "b/probe.c", "env/pyvenv.cfg", "env/x.h"]) == ["a.c"]


def test_symlinks_are_deduplicated_and_cycles_terminate(tmp_path):
    root = write_files(tmp_path, {"project/src/a.c": "", "library/b.c": ""}) / "project"
    for link, target in {"again.c": "src/a.c", "src/up": "..", "lib": "../library", "x.c": "x.c", "y.c": "no"}.items():
        (root / link).symlink_to(target)
    assert list_target_files(root) == [(tmp_path / "library/b.c").as_posix(), "src/a.c"]


def test_path_outside_root_uses_its_own_project(tmp_path):
    write_files(tmp_path, {"other/CMakeLists.txt": "", "other/src/a.cpp": '#include "a.h"', "other/include/a.h": ""})
    project = load_project(write_files(tmp_path / "root", {"b.c": ""}), paths=["../other/src/a.cpp"])
    (job,) = project.get_jobs(*project.target_files)
    assert job.inferred_roots == (str(tmp_path / "other/include"),)


@pytest.mark.parametrize(("path", "message"), [("absent.cpp", "no such file"), ("notes.txt", "is not a C, C")])
def test_invalid_path_raises_error(tmp_path, path, message):
    with pytest.raises(OrtlintError, match=message):
        list_target_files(tmp_path, ["notes.txt"], paths=[path])


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_named_pipe_is_not_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe.h")
    project = load_project(tmp_path, {"a.c": '#include "pipe.h"'})
    assert get_sorted_names(project, project.graph.get_closure(*project.target_files)) == ["a.c"]


class TestIncludeRoots:
    def infer_roots(self, root, files, source):
        project = load_project(root, files)
        return [
            os.path.relpath(directory, root)
            for directory in project.get_jobs(project.get_path(source))[0].inferred_roots
        ]

    def test_required_roots_are_ordered_by_distance(self, tmp_path):
        files = {
            "app/src/main.cpp": '#include "beside.h"\n#include "util.h"\n#include <math.h>'.encode("utf-16"),
            "app/src/beside.h": "",
            "app/include/util.h": '#include "core/base.h"',
            "core/base.h": "",
            "other/util.h": "",
            "other/math.h": "",
        }
        assert self.infer_roots(tmp_path, files, "app/src/main.cpp") == ["app/include", "."]

    def test_ambiguous_unrelated_headers_are_not_used(self, tmp_path):
        files = {"a/main.cpp": '#include "util.h"', "b/util.h": "int b;", "c/util.h": "int c;"}
        assert self.infer_roots(tmp_path, files, "a/main.cpp") == []

    def test_symlinked_directory_resolves_headers(self, tmp_path):
        write_files(tmp_path, {"src/a.h": "", "include/keep": ""})
        (tmp_path / "include/lib").symlink_to("../src")
        assert self.infer_roots(tmp_path, {"app/main.cpp": "#include <lib/a.h>"}, "app/main.cpp") == ["include"]


class TestSdk:
    @pytest.fixture(autouse=True)
    def hide_system_sdks(self, monkeypatch):
        monkeypatch.setattr(sdk, "SYSTEM_PREFIXES", ())
        for variable in (*sdk.ENVIRONMENT_VARIABLES, "CMAKE_PREFIX_PATH", "VCPKG_ROOT"):
            monkeypatch.delenv(variable, raising=False)

    def get_job(self, root, files=(), **settings):
        project = load_project(root, {"app/a.cpp": USES_ORT, **dict(files)}, **settings)
        return project.get_jobs(project.get_path("app/a.cpp"))[0]

    def test_nearest_sdk_is_used_and_all_are_excluded(self, tmp_path):
        files = make_fake_sdk("app/ort/include") | make_fake_sdk("other/ort/include")
        assert self.get_job(tmp_path, files).sdk_roots == (str(tmp_path / "app/ort/include"),)
        assert list_target_files(tmp_path) == ["app/a.cpp"]

    def test_gitignored_sdk_is_found(self, tmp_path):
        files = {".gitignore": "deps/", **make_fake_sdk("deps/onnxruntime-linux/include")}
        assert self.get_job(tmp_path, files).sdk_roots == (str(tmp_path / "deps/onnxruntime-linux/include"),)

    def test_standalone_c_header_is_not_sdk(self, tmp_path):
        job = self.get_job(
            tmp_path, {"ios/onnxruntime_c_api.h": "struct OrtApi;", "app/a.cpp": "#include <onnxruntime_c_api.h>"}
        )
        assert (job.sdk_roots, job.inferred_roots, list_target_files(tmp_path)) == ((), (), ["app/a.cpp"])

    def test_project_headers_in_sdk_directory_are_checked(self, tmp_path):
        job = self.get_job(tmp_path, {**make_fake_sdk("include"), "include/mine.h": USES_ORT})
        assert (job.sdk_roots, job.inferred_roots) == ((), (str(tmp_path / "include"),))
        assert list_target_files(tmp_path) == ["app/a.cpp", "include/mine.h"]

    def test_precedence_is_flags_settings_environment(self, tmp_path, monkeypatch):
        write_files(
            tmp_path,
            make_fake_sdk("env/include/onnxruntime/core/session")
            | make_fake_sdk("set/include")
            | make_fake_sdk("flag"),
        )
        monkeypatch.setenv("ONNXRUNTIME_ROOT", str(tmp_path / "env"))
        root = tmp_path / "project"
        assert self.get_job(root).sdk_roots == (str(tmp_path / "env/include/onnxruntime/core/session"),)
        assert self.get_job(root, sdk="../set").sdk_roots == (str(tmp_path / "set/include"),)
        assert self.get_job(root, sdk="../set", flags=("-I../flag",)).sdk_roots == (str(tmp_path / "flag"),)

    def test_explicit_sdk_requires_headers(self, tmp_path):
        with pytest.raises(OrtlintError, match="contains no ONNX Runtime headers"):
            self.get_job(tmp_path, sdk="app")
