"""A user's model file with `tracked = true`, in a project that does not name ORT."""

from projects import write_files

import ortlint

MODEL = """
[objects]
Frame = { release = "frame_close" }

[calls]
frame_open = "*arg0 creates Frame"
frame_close = "free arg0"
"""
FILES = {
    "frame.h": "struct Frame;\nvoid frame_open(Frame**);\nvoid frame_close(Frame*);\n",
    "main.cpp": """#include "frame.h"
void close_twice() { Frame* frame; frame_open(&frame); frame_close(frame); frame_close(frame); }
""",
    "ortlint.toml": 'models = ["mine.toml"]',
}


def test_names_count_as_ort_use_only_while_tracked(tmp_path):
    write_files(tmp_path, FILES)
    for is_tracked in (False, True, False, True):
        write_files(tmp_path, {"mine.toml": f"tracked = {str(is_tracked).lower()}{MODEL}"})
        report = ortlint.check([tmp_path], jobs=1)
        assert [finding.rule for finding in report.findings] == ["double-release"] * is_tracked
