"""A report does not depend on the iteration order of sets, which changes with the hash seed."""

import json
import shutil

from checkout import Checkout, build_user_environment

from benchmarks.cases import FIXTURES


def test_report_is_equal_across_hash_seeds(tmp_path):
    checkout = Checkout(tmp_path / "project")
    shutil.copytree(FIXTURES / "regressions", checkout.root / "regressions")
    shutil.copytree(FIXTURES.parent / "tests/attribution/project", checkout.root, dirs_exist_ok=True)

    def run_check(seed):
        environment = build_user_environment(PYTHONHASHSEED=seed, ORTLINT_CACHE_DIR=str(tmp_path / f"cache-{seed}"))
        return checkout.run("ortlint", "check", "--jobs=1", "--output-format=json", env=environment).stdout

    expected = run_check("0")
    report = json.loads(expected)
    assert len({finding["rule"] for finding in report["findings"]}) >= 5
    assert not report["failures"]
    for seed in ("1", "2"):
        assert run_check(seed) == expected
