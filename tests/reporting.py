"""Builds reports over files on disk, for tests that do not need the analysis."""

from ortlint.findings import Finding, Note, Report, RuleInfo
from ortlint.ir.location import Loc
from ortlint.report.workspace import Workspace
from ortlint.source.decoding import read_source

BUFFER = RuleInfo(code="ORT101", name="dangling-buffer", severity="error", summary="Dead buffer.", explanation="Why.")
LEAK = RuleInfo(code="ORT501", name="handle-leak", severity="warning", summary="Leaked handle.", explanation="Why.")


class ReportBuilder:
    def __init__(self, root):
        self.root = root
        self.names = []

    def write(self, name, text, encoding="utf-8"):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        self.names = sorted({*self.names, name})

    def get_source(self, name):
        return read_source(self.root / name)

    def find_loc(self, name, needle, occurrence=0):
        """Return the location of the single-line string `needle` in the file `name`."""
        encoded_needle = needle.encode()
        line, text = [(n, text) for n, text in enumerate(self.get_source(name).lines, 1) if encoded_needle in text][
            occurrence
        ]
        start = text.index(encoded_needle) + 1
        return Loc(name, line, start, line, start + len(encoded_needle))

    def make_note(self, name, needle, message):
        return Note(self.find_loc(name, needle), message)

    def make_finding(self, name, needle, occurrence=0, *, rule=BUFFER, **fields):
        defaults = {"severity": rule.severity, "message": "it dangles", "scope": "f"}
        return Finding(code=rule.code, rule=rule.name, loc=self.find_loc(name, needle, occurrence), **defaults | fields)

    def make_report(self, *findings, **fields):
        defaults = {"rules": (BUFFER, LEAK), "files": tuple(self.names)}
        return Report(root=str(self.root), findings=findings, **defaults | fields)

    def make_workspace(self):
        return Workspace(self.root)
