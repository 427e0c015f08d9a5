"""JUnit XML: a failed test for each finding, and a passed one for each clean file."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from click import unstyle

from ortlint.findings import Report
from ortlint.report.formats.full import format_finding
from ortlint.report.summary import list_unanalysed_files
from ortlint.report.text import escape_unprintable
from ortlint.report.workspace import Workspace


def render_report(report: Report, workspace: Workspace) -> str:
    suites = Element("testsuites", name="ortlint")
    suite = SubElement(suites, "testsuite", name="ortlint")

    def add_test_case(file: str, name: str) -> Element:
        path = escape_unprintable(workspace.get_repository_path(file))
        return SubElement(suite, "testcase", classname=path, name=name, file=path)

    for finding in report.findings:
        loc = finding.loc
        test = add_test_case(loc.file, f"{finding.rule} at {loc.line}:{workspace.get_character_column(*loc.start)}")
        test.set("line", str(loc.line))
        failure_element = SubElement(
            test, "failure", type=finding.severity, message=escape_unprintable(finding.message)
        )
        failure_element.text = unstyle(format_finding(finding, workspace))
    failures = list_unanalysed_files(report)
    for failure in failures:
        SubElement(add_test_case(failure.file, "analysis"), "error", message=escape_unprintable(failure.reason))
    failed_files = {finding.loc.file for finding in report.findings} | {failure.file for failure in failures}
    for file in report.files:
        if file not in failed_files:
            add_test_case(file, "analysis")
    for element in (suites, suite):
        element.attrib.update(tests=str(len(suite)), failures=str(len(report.findings)), errors=str(len(failures)))
    indent(suites)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(suites, encoding="us-ascii").decode()}\n'
