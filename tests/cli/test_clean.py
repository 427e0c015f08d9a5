from checkout import LEAKING_SOURCE
from click.testing import CliRunner
from projects import write_files

from ortlint.cli import main

DIGEST = "0123456789abcdef" * 2
UNRELATED_FILES = {"notes.txt", DIGEST, f"results/{DIGEST}", f"results/0/{DIGEST}.png", f"headers/lib/{DIGEST}"}


def test_clean_deletes_only_cache_entries(check, checkout, tmp_path):
    cache = write_files(tmp_path / "cache", dict.fromkeys(UNRELATED_FILES, "data"))
    env = {"ORTLINT_CACHE_DIR": str(cache)}
    checkout.write("a.c", LEAKING_SOURCE)
    assert checkout.run("ortlint", "check", env=checkout.environment | env).returncode == 1
    assert list(cache.glob("headers/*.pch"))
    assert CliRunner().invoke(main, ["clean"], env=env).exit_code == 0
    remaining = {path.relative_to(cache).as_posix() for path in cache.rglob("*") if path.is_file()}
    assert remaining == {*UNRELATED_FILES, "pruned"}


def test_clean_accepts_missing_directory(tmp_path):
    result = CliRunner().invoke(main, ["clean"], env={"ORTLINT_CACHE_DIR": str(tmp_path / "absent")})
    assert (result.exit_code, result.stderr.split(" (")[0]) == (0, "Deleted 0 files")
    assert not (tmp_path / "absent").exists()
