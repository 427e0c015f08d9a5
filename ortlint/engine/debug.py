"""The data for `ortlint debug`: which files a check analyses, and the units that each is analysed with."""

from msgspec import Struct

from ortlint.analysis.program.linker import Program
from ortlint.engine import tasks
from ortlint.engine.analysis import AnalysisScheduler
from ortlint.engine.run_cache import compute_models_key
from ortlint.ir.unit import Unit
from ortlint.models import Models
from ortlint.project.job import Job
from ortlint.project.project import Project


class PlannedUnit(Struct, frozen=True):
    job: Job
    digest: bytes
    task: tasks.ParseTask

    def load(self) -> Unit:
        return tasks.load_unit(self.digest, self.task)


class DebugPlan(Struct, frozen=True):
    """`units` has an item for each analysed file, which includes the dependents of `target_files`.

    `skip_reasons` has an item for each other target file that did not fail.
    """

    target_files: tuple[str, ...]
    units: dict[str, list[PlannedUnit]]
    failures: dict[str, str]
    skip_reasons: dict[str, str]
    models_key: bytes

    def link_program(self, file: str, models: Models) -> Program:
        return tasks.load_program([(it.digest, it.task) for it in self.units[file]], models, self.models_key)


def build_debug_plan(project: Project, scheduler: AnalysisScheduler) -> DebugPlan:
    failures = {failure.file: failure.reason for failure in scheduler.run().failures}
    loader = scheduler.units
    units = {
        project.get_name(path): [
            PlannedUnit(job, entry.unit, loader.get_task(job)) for job in jobs if (entry := loader[job])
        ]
        for path, jobs in scheduler.planner.linked_jobs.items()
    }
    target_files = tuple(sorted(map(project.get_name, project.target_files)))
    skipped_files = (name for name in target_files if name not in units and name not in failures)
    skip_reasons = {name: _get_skip_reason(project, project.get_path(name)) for name in skipped_files}
    return DebugPlan(target_files, dict(sorted(units.items())), failures, skip_reasons, compute_models_key(project))


def _get_skip_reason(project: Project, path: str) -> str:
    if project.dependencies.may_reach_ort(path):
        return "no borrow, obligation or ONNX Runtime object crosses the interfaces that it uses"
    return "it cannot reach ONNX Runtime"
