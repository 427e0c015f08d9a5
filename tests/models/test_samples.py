"""The models of ORT's less common APIs and of onnxruntime-genai. `// expect: RULE` marks a line of each finding."""

import re
from pathlib import Path

import pytest

import ortlint

SAMPLE_DIRECTORY = Path(__file__).parent / "samples"
SAMPLES = sorted(SAMPLE_DIRECTORY.iterdir())


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_findings_match_markers(sample, tmp_path):
    source = sample.read_text()
    (tmp_path / sample.name).write_text(source)
    markers = {
        (line, match[1])
        for line, text in enumerate(source.splitlines(), 1)
        if (match := re.search(r"// expect: ([\w-]+)", text))
    }
    report = ortlint.check([tmp_path], jobs=1)

    def find_marker(finding):
        lines = (finding.loc.line, *(step.loc.line for step in finding.trace))
        return next((it for line in lines if (it := (line, finding.rule)) in markers), (lines[0], finding.rule))

    assert (report.failures, report.gaps) == ((), ())
    assert sorted(map(find_marker, report.findings)) == sorted(markers)


def test_double_release_names_handle_and_not_its_owner(tmp_path):
    (tmp_path / "editor.c").write_text((SAMPLE_DIRECTORY / "editor.c").read_text())
    findings = ortlint.check([tmp_path], jobs=1).findings
    assert [it.message for it in findings if it.rule == "double-release"] == ["`graph` is released twice"]


@pytest.mark.parametrize("name", ["ort_genai.h", "ort_genai_c.h"])
def test_vendored_genai_header_is_not_checked(name, tmp_path):
    (tmp_path / name).write_text("struct OgaModel;\n")
    (tmp_path / "main.cpp").write_text(f'#include "{name}"\nOgaModel* model;\n')
    assert list(ortlint.check([tmp_path], jobs=1).files) == ["main.cpp"]
