"""Metamorphic tests: semantics-preserving rewrites of the fixtures preserve their findings."""

import pytest
from accuracy import rewrites

from benchmarks.cases import Case, check_cases, get_case_findings, is_expected, load_cases

CASES = list(load_cases())
REWRITES = [
    rewrites.rename_identifiers,
    rewrites.add_type_aliases,
    rewrites.use_namespaces,
    rewrites.extract_helpers,
    rewrites.split_into_files,
    rewrites.wrap_in_macro_arguments,
    rewrites.wrap_in_macro_bodies,
    rewrites.wrap_in_templates,
    rewrites.include_missing_headers,
    rewrites.initialize_with_braces,
]
MIN_REWRITTEN_FRACTION = 0.6


def collect_results(cases, root):
    """Map each case name to its findings, whether each is on the marked line, and whether it has a coverage gap."""
    report = check_cases(cases, root)
    assert not report.failures
    return {
        case.name: (
            sorted((found.rule, found.severity, is_expected(found, case)) for found in get_case_findings(case, report)),
            any(gap.loc.file.startswith(f"{case.name}/") for gap in report.gaps),
        )
        for case in cases
    }


@pytest.fixture(scope="module")
def original_results(tmp_path_factory):
    found = collect_results(CASES, tmp_path_factory.mktemp("original"))
    assert any(findings for findings, _ in found.values())
    return found


@pytest.mark.parametrize("rewrite", REWRITES, ids=lambda rewrite: rewrite.__name__)
def test_rewrite_preserves_findings(rewrite, original_results, tmp_path):
    changed = [Case(case.name, files) for case in CASES if (files := rewrite(case.files)) != case.files]
    assert len(changed) >= MIN_REWRITTEN_FRACTION * len(CASES)

    differences = [
        f"{tmp_path / name}: {original_results[name]} became {result}"
        for name, result in collect_results(changed, tmp_path).items()
        if result != original_results[name]
    ]
    assert not differences, "\n".join(differences)
