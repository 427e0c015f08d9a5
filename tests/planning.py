"""Sources and helpers for the tests of the planner."""

from projects import ORT

import ortlint

STD = "#include <memory>\n#include <string>\n#include <utility>\n#include <vector>\n"
BORROW = "Ort::Value::CreateTensor<float>(cpu, {}, 4, nullptr, 0)"
RUN = "session.Run(Ort::RunOptions{nullptr}, nullptr, &tensor, 1, nullptr, 0);"
PARAMETERS = "Ort::Session& session, const Ort::MemoryInfo& cpu"
PADDING = {f"padding/{index}.cpp": ORT + f"void f{index}(Ort::Env&) {{}}" for index in range(3)}


def make_borrower(header, before, pointer, after):
    body = f"{before}\nauto tensor = {BORROW.format(pointer)};\n{after}\n{RUN}"
    return f'{ORT}{STD}#include "{header}"\nvoid infer({PARAMETERS}) {{\n{body}\n}}'


def check(root, *names, is_exhaustive=False):
    with ortlint.Checker(ortlint.load_settings(root), jobs=1) as checker:
        checker.is_exhaustive = is_exhaustive
        report = checker.check([root / name for name in names or ["."]])
    assert not report.failures
    return report.findings


def build_plan(root, *names):
    with ortlint.Checker(ortlint.load_settings(root), jobs=1) as checker:
        return checker.build_debug_plan([root / name for name in names or ["."]])


def list_parsed_files(root, *names):
    planned = build_plan(root, *names).units.values()
    return sorted({unit.job.path.removeprefix(f"{root}/") for units in planned for unit in units})
