"""The events that execution raises. Checkers observe them, and execution never reports."""

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Literal, cast

from ortlint.analysis.domain.holders import Holder
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import AbstractValue, Address, Invalidation, Leak, Obj, Ref, ReleaseObligation
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.ir import code
from ortlint.ir.code import TypeId
from ortlint.ir.location import Loc
from ortlint.ir.unit import Function
from ortlint.models.contracts import Contract
from ortlint.models.library import CallModel
from ortlint.ownership import Step

if TYPE_CHECKING:
    from ortlint.analysis.execution.call_site import CallSite, Slot

type ReleaseFault = Literal["twice", "unowned", "mismatch"]
type Route = Literal["return", "parameter", "field", "global"]
"""How an object outlives the call of an entry point."""


class Checker:
    """A checker subclasses this and overrides the events that it needs. It changes no cell or scalar."""

    def on_statement(self, context: AnalysisContext, statement: code.Statement, states: Sequence[State]) -> None:
        """`statement` is about to be executed on `states`."""

    def on_use(
        self,
        context: AnalysisContext,
        value: AbstractValue,
        callee: str = "",
        by_library: bool = False,
        holder: Address | None = None,
    ) -> None:
        """`value`, which may be null, is dereferenced or passed to `callee`.

        `by_library` means that `callee` belongs to the tracked library. `holder` is the address of `value`, if known.
        """

    def on_call(self, site: CallSite, model: CallModel | None) -> None:
        """A library call is about to be applied. `site` resolves the operands of the effects of `model`."""

    def on_contract(self, site: CallSite, contract: Contract) -> None:
        """A library call that has `contract` is about to be applied."""

    def on_contract_result(self, site: CallSite, contract: Contract) -> None:
        """That call has been applied."""

    def on_array_allocation(self, context: AnalysisContext, obj: Obj, count: AbstractValue) -> None:
        """`new[]` allocated `obj` with `count` elements."""

    def on_read(self, site: CallSite, slot: Slot, ref: Ref, needs: frozenset[str]) -> None:
        """A call reads the object that `ref`, the content of `slot`, points to, and its loans that have `needs`."""

    def on_copy(self, context: AnalysisContext, type_id: TypeId | None, source: Address | None, loc: Loc) -> None:
        """A value of `type_id` is copied."""

    def on_invalidate(self, context: AnalysisContext, ref: Ref) -> None:
        """`ref` has just become dangling."""

    def on_release(
        self, context: AnalysisContext, ref: Ref, release: Invalidation, fault: ReleaseFault | None, by_library: bool
    ) -> None:
        """The target of `ref` is freed, or adopted although it cannot be freed. `fault` is None if that is valid."""

    def on_deallocate(self, context: AnalysisContext, obj: Obj, invalidation: Invalidation) -> None:
        """The heap object `obj` is about to be destroyed."""

    def on_discharge(self, context: AnalysisContext, obj: Obj) -> None:
        """`obj` is released explicitly, adopted or passed to external code. Its obligation is about to be removed."""

    def on_last_pointer_drop(
        self, context: AnalysisContext, ref: Ref, obligation: ReleaseObligation, invalidation: Invalidation
    ) -> None:
        """`ref`, the last pointer to an object with `obligation`, was dropped."""

    def on_teardown_omission(
        self, context: AnalysisContext, ref: Ref, acquisition: Step, holder: Holder, teardown: Step, loss: Leak | None
    ) -> None:
        """The function of `teardown` ends the lifecycle of `holder`, and does not release its target `ref`.

        `loss` is the leak that the call produced, if it dropped the last pointer.
        """

    def on_instance_end(self, context: AnalysisContext) -> None:
        """One path has destroyed the instance of the class under analysis. The globals outlive it."""

    def on_process_exit(self, context: AnalysisContext) -> None:
        """One path returns from `main`, and the globals are about to be destroyed."""

    def on_share_drop(self, context: AnalysisContext, ref: Ref, invalidation: Invalidation) -> None:
        """The shared pointer `ref` was dropped, and another one keeps its target alive."""

    def on_isolated_call(self, context: AnalysisContext, function: Function) -> None:
        """A call to `function` is summarized, because its analysis as an entry point has the hazards of this call."""

    def on_loss(
        self,
        context: AnalysisContext,
        reason: str,
        values: Sequence[AbstractValue] | None = None,
        oversized_function: str = "",
    ) -> None:
        """A bound or an unknown construct stops tracking the pointers in `values` and all that they reach.

        `values` may hold a `Ref` or an `Obj`. None means that the whole path `context.state` is discarded. Raise this
        before the state changes, and not for a join or a summary that keeps every borrow and obligation. `reason`
        names the construct and the remedy, as in "it is passed to `f`, whose body is not analysed; add its source".
        If `oversized_function` exceeds a bound, the remedy is to split it, and `reason` omits that.
        """

    def on_entry_return(self, context: AnalysisContext, routes: Sequence[tuple[Route, Obj]]) -> None:
        """One path returns from the entry point to an unknown caller, which can reach the objects in `routes`."""

    def on_paths_end(self, context: AnalysisContext, states: Sequence[State]) -> None:
        """A top-level call returned or threw in `states`, so those paths did not terminate the process."""

    def on_function_end(self, context: AnalysisContext, function: Function) -> None:
        """The analysis of the entry point `function` is complete."""


def combine_checkers(checkers: Sequence[Checker]) -> Checker:
    """Return a checker that forwards each event to those of `checkers` that override it, in order."""
    handlers = {
        event: _combine_handlers([getattr(it, event) for it in checkers if getattr(type(it), event) is not default])
        for event, default in vars(Checker).items()
        if event.startswith("on_")
    }
    return cast(Checker, SimpleNamespace(handlers))


def _combine_handlers[**P](handlers: Sequence[Callable[P, None]]) -> Callable[P, None]:
    def call_handlers(*args: P.args, **kwargs: P.kwargs) -> None:
        for handler in handlers:
            handler(*args, **kwargs)

    return handlers[0] if len(handlers) == 1 else call_handlers
