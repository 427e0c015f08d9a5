"""Executes the statements that neither branch nor call."""

from ortlint.analysis.domain import arithmetic, heap
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import Address, FunctionValue, Ref
from ortlint.analysis.execution import construction, obligations
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.copy_move import mark_constructed, transfer_value
from ortlint.analysis.execution.destruction import (
    DELETE,
    delete_handle,
    free_pointer,
    havoc_memory,
    make_free_invalidation,
    store_value,
)
from ortlint.analysis.execution.evaluate import evaluate_lvalue, evaluate_rvalue
from ortlint.analysis.execution.paths import apply_to_states
from ortlint.ir import code


def execute_simple_statement(context: AnalysisContext, statement: code.Statement, states: list[State]) -> list[State]:
    return apply_to_states(context, states, lambda context: _apply_statement(context, statement))


def _apply_statement(context: AnalysisContext, statement: code.Statement) -> None:
    match statement:
        case code.Store(_, lvalue, value):
            abstract_value, address = evaluate_rvalue(context, value), evaluate_lvalue(context, lvalue)
            if type(abstract_value) is Ref:
                heap.havoc_may_alias_elements(context, address)
            store_value(context, address, construction.record_store_event(context, abstract_value, address))
        case code.Evaluate(_, value, non_null):
            abstract_value = evaluate_rvalue(context, value)
            if non_null:
                arithmetic.assume_dereferenced(context.state.path_condition, abstract_value)
        case code.Transfer(_, lvalue, source, type_id, move, assigning, elidable):
            origin, address = evaluate_lvalue(context, source), evaluate_lvalue(context, lvalue)
            if assigning:
                heap.havoc_may_alias_elements(context, address)
            if (
                elidable
                and context.types.get_definition(type_id)
                and not context.types.find_move_only_type(None if move else type_id)
            ):
                heap.relocate_cells(context, origin[0], address, origin[1])
            else:
                transfer_value(context, address, origin, type_id, move, assigning)
        case code.DefaultInit(_, lvalue, type_id, zero, parts_follow):
            address = evaluate_lvalue(context, lvalue)
            if parts_follow and context.types.get_definition(type_id):
                mark_constructed(context, address, type_id)
            elif not parts_follow or context.types.is_pointer(context.types.get_element(type_id)):
                construction.construct_default(context, address, type_id, zero or parts_follow)
        case code.New(_, lvalue, type_id, _, str(allocator)) if (
            context.types[type_id].name in context.view.models.objects
        ):
            # The program completes an opaque handle type, and its `operator new` creates the handle.
            context.interpreter.call_value(context, FunctionValue(allocator), (), evaluate_lvalue(context, lvalue))
        case code.New(_, lvalue, type_id, array):
            origin_step = context.make_step("allocate", detail="new[]" if array else "new")
            obj = heap.allocate_object(context, type_id, origin_step, DELETE)
            obj.is_array = array
            if statement.count:
                context.checker.on_array_allocation(context, obj, evaluate_rvalue(context, statement.count))
            if heap.is_tracked(context, obj) or context.types[type_id].kind == "number":
                obligations.add_obligation(context, obj, origin_step)
            heap.write_value(context, evaluate_lvalue(context, lvalue), Ref(obj))
        case code.Delete(_, pointer, type_id, array, deallocator):
            ref = evaluate_rvalue(context, pointer)
            if type(ref) is Ref and ref.obj.kind and deallocator:
                delete_handle(
                    context,
                    ref,
                    type_id,
                    deallocator,
                    make_free_invalidation(context, ref, "delete[]" if array else "delete"),
                )
            elif type(ref) is Ref:
                ref.obj.type = ref.obj.type or (None if ref.obj.kind else type_id)
                free_pointer(
                    context, ref, DELETE, make_free_invalidation(context, ref, "delete[]" if array else "delete")
                )
        case code.RejectedCopy(loc, type_id, source):
            context.checker.on_copy(context, type_id, evaluate_lvalue(context, source) if source else None, loc)
        case code.Opaque(_, lvalues, reason):
            heap.erase_cells(context, (context.objects.pending, ()))
            for mentioned in lvalues:
                address = evaluate_lvalue(context, mentioned)
                lost = [cell for _, cell in heap.get_cells_under(context, address)]
                context.checker.on_loss(context, f"{reason}; fix the code, or add the missing header or flag", lost)
                _havoc_opaque_operand(context, address)


def _havoc_opaque_operand(context: AnalysisContext, address: Address) -> None:
    if type(value := heap.peek_value(context, address)) is Ref and not value.invalidation:
        obligations.mark_escaped(context, value)
    if address[0].name != "this" or address[1]:
        havoc_memory(context, address)
    elif type(value) is Ref:
        havoc_memory(context, (value.obj, value.path))
