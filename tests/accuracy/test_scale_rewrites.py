"""Metamorphic tests: a fixture keeps its findings, and gains none, when the code around them grows."""

import os
import random

import pytest
from accuracy import scale_rewrites
from accuracy.test_rewrites import CASES, MIN_REWRITTEN_FRACTION, collect_results

from benchmarks.cases import Case

SAMPLE_SIZES = {
    scale_rewrites.enter_through_one_switch_arm: 24,
    scale_rewrites.prepend_lines: 8,
    scale_rewrites.add_call_levels: 16,
    scale_rewrites.add_statements_to_helpers: 60,
    scale_rewrites.rename_files: 24,
    scale_rewrites.hide_behind_pimpl: 24,
}
SEED = os.environ.get("ORTLINT_TEST_SEED", "0")


def drop_severities(results):
    return {
        name: (sorted((rule, is_marked) for rule, _, is_marked in findings), has_gap)
        for name, (findings, has_gap) in results.items()
    }


@pytest.mark.parametrize("rewrite", SAMPLE_SIZES, ids=lambda rewrite: rewrite.__name__)
def test_growth_preserves_findings(rewrite, tmp_path):
    rng = random.Random(f"{SEED} {rewrite.__name__}")
    buggy_count = SAMPLE_SIZES[rewrite] * 3 // 4
    sample = rng.sample([case for case in CASES if case.markers], buggy_count)
    sample += rng.sample([case for case in CASES if not case.markers], SAMPLE_SIZES[rewrite] - buggy_count)
    changed = [Case(case.name, files) for case in sample if (files := rewrite(case.files)) != case.files]
    assert len(changed) >= MIN_REWRITTEN_FRACTION * len(sample)

    expected = collect_results(sample, tmp_path / "original")
    assert any(findings for findings, _ in expected.values())
    actual = collect_results(changed, tmp_path / "rewritten")
    if rewrite is scale_rewrites.hide_behind_pimpl:
        # Only `main` can show that an escaping borrow is never used, which lowers its severity.
        expected, actual = drop_severities(expected), drop_severities(actual)
    assert actual == {name: expected[name] for name in actual}
