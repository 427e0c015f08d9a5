"""Records which sites were executed, and which borrows and handles were lost. It reports no hazard."""

from collections.abc import Iterator, Sequence
from typing import Literal, override

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import AbstractValue, Obj, Ref
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.events import Checker
from ortlint.analysis.program.verb_traits import VerbTrait
from ortlint.analysis.program.view import ProgramView
from ortlint.analysis.site_facts import CallFact, Loss, SiteFacts
from ortlint.ir.code import Call, ForEach, Loop, Opaque, Statement
from ortlint.ir.location import Loc
from ortlint.ir.unit import Class, Function, Gap
from ortlint.ir.walk import flatten_statements, list_statements
from ortlint.models.library import CallModel
from ortlint.ownership import Step

UNKNOWN_OWNER = (
    "the owner of the borrowed memory is unknown, since the pointer comes from a type or function without a "
    "definition or model; add its header to the include path, or add a model"
)


class SiteObserver(Checker):
    def __init__(self) -> None:
        self._executed: dict[tuple[str, Loc], None] = {}
        self._losses: dict[tuple[str, Loc], Gap] = {}
        self.has_unknown_owner = False

    @override
    def on_statement(self, context: AnalysisContext, statement: Statement, states: Sequence[State]) -> None:
        """A loop with a summary is skipped only if no borrow is invalid, which checks the calls in its body."""
        if type(statement) is not Loop and type(statement) is not ForEach:
            return
        if (summary := context.view.get_loop_summary(statement)) and summary.reads_tracked:
            for call in flatten_statements([statement]):
                if type(call) is Call and call.callee and context.view.is_tracked_call(call.callee):
                    self._executed[context.view.program.callees[call.callee].name, call.loc] = None

    @override
    def on_call(self, site: CallSite, model: CallModel | None) -> None:
        context = site.context
        if site.tracked and site.name in context.view.models.site_signatures:
            self._executed[site.callee.name, context.statement.loc] = None
            if model and any(_has_unknown_owner(context, it) for it in _iter_borrowed_pointers(site, model)):
                frames = context.stack.frames
                self.has_unknown_owner = True
                cause = Gap(frames[1].call_loc if len(frames) > 1 else context.statement.loc, UNKNOWN_OWNER)
                self._losses.setdefault((site.name, context.statement.loc), cause)
        elif model is None and not site.tracked:
            types = context.types
            lost = [
                argument.value
                for argument, writable in site.get_inputs()
                if types.is_object(argument.type)
                and argument is not site.receiver
                and (argument.mode == "rvalue" or (writable and types.has_tracked_object(argument.type)))
            ]
            if site.receiver:  # an unknown container of pointers may store one
                elements = types[site.receiver.type].arguments
                lost += [it.value for it in site.arguments if types.is_pointer(it.type) and it.type in elements]
            if lost:
                self.on_loss(context, "it is passed to a function that has no definition or model; add either", lost)

    @override
    def on_loss(
        self,
        context: AnalysisContext,
        reason: str,
        values: Sequence[AbstractValue] | None = None,
        oversized_function: str = "",
    ) -> None:
        reason += f"; split `{oversized_function}`" if oversized_function else ""
        for ref in _iter_lost_pointers(context, values):
            for step in _iter_site_steps(context, ref):
                if step.loc and (step.detail, step.loc) not in self._losses:
                    self._losses[step.detail, step.loc] = Gap(
                        context.statement.loc, reason, oversized_function=oversized_function
                    )

    def take_facts(self, view: ProgramView, definition: Function | Class) -> SiteFacts:
        """Return the facts of `definition`, which was just analysed, and reset the observer."""
        statements = list_statements(definition) if isinstance(definition, Function) else []
        calls = [CallFact(name, loc, "executed") for name, loc in self._executed]
        # An initializer is no entry point: the class or the program that runs it answers for its borrows.
        is_initializer = isinstance(definition, Function) and definition.kind == "initializer"
        status: Literal["executed", "unreached"] = "executed" if is_initializer else "unreached"
        for call in (it for it in statements if type(it) is Call):
            callee = view.program.callees.get(call.callee or "")
            if callee and callee.name.rpartition("::")[2] in view.models.site_signatures:
                if not view.is_tracked_call(call.callee):
                    calls.append(CallFact(callee.name, call.loc, "untracked"))
                elif (callee.name, call.loc) not in self._executed:
                    calls.append(CallFact(callee.name, call.loc, status))
        file = definition.loc.file
        losses = tuple(Loss(name, loc, cause) for (name, loc), cause in self._losses.items())
        self._executed, self._losses, self.has_unknown_owner = {}, {}, False
        return SiteFacts(
            file,
            tuple(call for call in calls if call.loc.file == file),
            losses,
            tuple(Gap(it.loc, it.reason) for it in statements if type(it) is Opaque),
            tuple({definition.loc.line, *(it.loc.line for it in statements if it.loc.file == file)}),
        )


def _iter_borrowed_pointers(site: CallSite, model: CallModel) -> Iterator[AbstractValue]:
    """Yield the buffers that the call borrows, and the elements of the arrays that it reads, such as names."""
    has_trait = site.context.view.has_trait
    for effect in model.effects:
        if has_trait(effect, VerbTrait.BORROWS) and effect.object and effect.role == "buffer" and not effect.condition:
            yield from map(site.load_content, site.get_slots(effect.object, effect.using))
        elif has_trait(effect, VerbTrait.READS) and effect.subject.steps:
            yield from map(site.load_content, site.get_slots(effect.subject, effect.using))


def _has_unknown_owner(context: AnalysisContext, value: AbstractValue) -> bool:
    """Return True if `value` is a raw pointer that was first read from a local, so that no caller answers for it."""
    if type(value) is not Ref or not context.stack.frames:
        return False
    obj, is_raw = value.obj, False
    while obj.parent:
        if obj.kind:
            return False
        is_raw |= obj.parent_ownership == "points"
        obj = obj.parent[0]
    frame = context.stack.frames[0]
    parameters = frame.variables[: frame.function.input_count]
    is_local = obj.variable and obj.origin is not None and obj not in context.objects.globals.values()
    return is_raw and is_local and obj not in parameters


def _iter_lost_pointers(context: AnalysisContext, values: Sequence[AbstractValue] | None) -> Iterator[Ref]:
    if values is None:
        yield from (it for it in context.state.iter_cells() if type(it) is Ref)
        return
    for value in values:
        ref = Ref(value, ()) if type(value) is Obj else value
        if type(ref) is Ref:
            yield ref
            cells = heap.iter_reachable_cells(context, heap.get_extent(ref), lambda it: not it.loan)
            yield from (cell for _, cell in cells if type(cell) is Ref and not ref.invalidation)


def _iter_site_steps(context: AnalysisContext, ref: Ref) -> Iterator[Step]:
    """Yield the calls that made `ref` a borrow, or that acquired the raw handle that it points to."""
    names = context.view.models.site_signatures
    yield from (step for step in ref.history if step.kind in ("borrow", "point") and step.detail in names)
    obligation = heap.get_obligation(context, ref.obj)
    if obligation and obligation.step and obligation.step.detail in names:
        yield obligation.step
