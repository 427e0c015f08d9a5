"""Reports double releases, and releases of unowned objects or with the wrong deallocator."""

from typing import override

from ortlint.analysis.checkers import suppressions
from ortlint.analysis.checkers.attribution import attribute_release, attribute_step, get_macro_cause, relocate_hazard
from ortlint.analysis.checkers.refutations import make_observed_refutation
from ortlint.analysis.checkers.reporter import ReportingChecker
from ortlint.analysis.checkers.traces import build_trace
from ortlint.analysis.domain.naming import get_name, get_object_noun, make_party_at
from ortlint.analysis.domain.values import Invalidation, Obj, Ref
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.events import ReleaseFault
from ortlint.ownership import Hazard, HazardKind, Party


class ReleaseChecker(ReportingChecker):
    @override
    def on_release(
        self, context: AnalysisContext, ref: Ref, release: Invalidation, fault: ReleaseFault | None, by_library: bool
    ) -> None:
        if fault and not suppressions.is_untracked_release(context, ref, by_library):
            self.report_release(context, ref, release, fault)

    def report_release(self, context: AnalysisContext, ref: Ref, release: Invalidation, fault: ReleaseFault) -> None:
        obj, first = ref.obj, ref.invalidation
        if suppressions.is_released_by_earlier_call(context, ref):
            return
        history = ref.history + (first.history if first else ())
        primary_step = next((step for step in reversed(history) if step.kind in ("copy", "adopt")), None)
        explicit = release.step.kind == "free" and not (primary_step and primary_step.kind == "copy")
        reported = release.step if explicit or not primary_step else primary_step
        steps = (*build_trace([obj.origin], history, [first.step if first else None]), release.step)
        # One of two releases may be that of an owner, such as a graph, which does not name the handle.
        noun = get_object_noun(context, obj)
        named = first.subject if first and first.subject.noun == noun != release.subject.noun else release.subject
        subject = Party(named.name, noun, release.subject.loc)
        kind: HazardKind = "double-release" if fault == "twice" else "bad-free"
        owner = first.subject if first else _get_owner(context, obj)
        remedy = obj.deallocator_spelling if fault == "mismatch" else ""
        role = "" if fault == "twice" else fault
        attribution = attribute_release(context, ref, release.step, reported)
        earlier = first.step if first else obj.origin
        earlier_loc = attribute_step(context, earlier, context.stack.frames).loc if earlier else None
        root_cause = get_macro_cause(kind, attribution.loc, earlier_loc)
        hazard = Hazard(
            kind, role, reported.loc, context.entry.name, subject, owner, steps, remedy=remedy, root_cause=root_cause
        )
        # A helper that adopts a container's storage is wrong for every caller, so those add no finding.
        call_sites = attribution.call_sites if fault == "unowned" else ()
        key_loc = reported.loc if call_sites else attribution.loc
        key = kind, key_loc.start, obj.origin and obj.origin.loc.start if remedy else ""
        observed = make_observed_refutation(attribution.loc)
        is_assumed_sequence = first is not None and first.call_index != context.entry.call_index
        if first and not (is_assumed_sequence or context.entry.member_order_only):
            self.reporter.refutations.add(observed)
        self.reporter.record_candidate(
            context, key, relocate_hazard(hazard, attribution), observed if is_assumed_sequence else None, call_sites
        )


def _get_owner(context: AnalysisContext, obj: Obj) -> Party | None:
    if obj.variable:
        return make_party_at(context, (obj, ()))
    return Party(get_name(context, obj.parent), get_object_noun(context, obj.parent[0])) if obj.parent else None
