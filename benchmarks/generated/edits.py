"""Random program edits. An edit ignores lifetimes: the model decides whether it is kept."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from . import kinds as k
from .kinds import Kind, OwnershipStyle, Var
from .machine import InvalidProgram
from .operations import OPERATIONS, Operation
from .program import Program
from .sites import InsertionSite, find_cleanup_start, list_sites
from .steps import (
    EACH,
    Block,
    Call,
    CallStatement,
    Declare,
    ElementTransfer,
    Exchange,
    Expression,
    Free,
    JumpStatement,
    LValue,
    Resize,
    Store,
    Swap,
    VariableTransfer,
)
from .structures import (
    Callee,
    CalleeKind,
    Closure,
    FactoryCall,
    HelperCall,
    If,
    Instance,
    Invoke,
    Loop,
    ObjectTransfer,
    TryBlock,
)
from .tasks import TASK_KINDS, JoinTask, StartTask, TaskScope
from .writer import DefinitionFile

_SETUP_ROLES = ("env", "session", "memory")  # Most programs have one of each.
_CLOSURE_KINDS = [Kind("task", type_, OwnershipStyle.VIEW, {}) for type_ in ("auto", "std::function<void()>")]


def _is_statement_site(site: InsertionSite) -> bool:
    return not site.destructor


class Editor:
    """`kinds` are the kinds that the program may use, and `focus_kinds` those that most edits target."""

    def __init__(
        self, program: Program, rng: random.Random, kinds: Sequence[Kind], focus_kinds: Sequence[Kind]
    ) -> None:
        self.program, self.rng, self.kinds, self.focus_kinds = program, rng, kinds, focus_kinds
        self.in_c = program.dialect.in_c
        self.definition_files = list(DefinitionFile) if rng.random() < 0.4 else [DefinitionFile.MAIN]
        self.operations = [operation for operation in OPERATIONS if self._is_available(operation)]
        self.name_count = 0

    def _is_available(self, operation: Operation) -> bool:
        roles = {role for kind in self.kinds for role in kind.roles}
        if operation.uses_c_api or "infer(" in operation.code:
            available = k.C_VALUE in self.kinds
        else:
            available = not self.in_c or "delete" not in operation.code
        has_available_result = operation.result is None or operation.result in self.kinds
        return available and has_available_result and all(role in roles for role, _ in operation.operands)

    def choose_item[T](self, choices: Sequence[T]) -> T:
        if not choices:
            raise InvalidProgram
        return self.rng.choice(choices)

    def sample_bool(self, probability: float) -> bool:
        return self.rng.random() < probability

    def generate_name(self, prefix: str) -> str:
        self.name_count += 1
        return f"{prefix}{self.name_count}"

    # Site selection.

    def choose_site(
        self,
        *,
        in_scope: Var | None = None,
        after: InsertionSite | None = None,
        predicate: Callable[[InsertionSite], object] = _is_statement_site,
    ) -> InsertionSite:
        sites = list_sites(self.program.body, in_c=self.in_c)
        if after:
            positions = [(site.block, site.index) for site in sites]
            position = (after.block, after.index)
            sites = sites[positions.index(position) :] if position in positions else sites
        sites = [site for site in sites if site.variables and predicate(site)]
        sites = [site for site in sites if in_scope is None or in_scope in site.variables]
        if self.sample_bool(0.9):
            sites = [site for site in sites if site.index <= find_cleanup_start(site.block)]
        if self.sample_bool(0.6):  # Choose the block uniformly, regardless of its step count.
            block = self.choose_item(list(dict.fromkeys(site.block for site in sites)))
            sites = [site for site in sites if site.block is block]
        return self.choose_item(sites)

    def choose_variable(self, predicate: Callable[[Var], bool] = lambda var: True) -> tuple[Var, InsertionSite]:
        """Return a variable of one of `focus_kinds` that satisfies `predicate`, and a site where it is in scope."""
        declared = [node.var for node in self.program.body.walk() if isinstance(node, Declare)]
        var = self.choose_item([var for var in declared if var.kind in self.focus_kinds and predicate(var)])
        return var, self.choose_site(in_scope=var)

    def choose_lvalue(self, var: Var) -> LValue:
        return LValue(var, self.choose_item(list(var.holder.lvalues)) if self.sample_bool(0.4) else 0)

    # Expressions. An operand that is not in scope is declared at the current site.

    def generate_operand(self, site: InsertionSite, role: str, *, temporary: bool) -> LValue | Call:
        candidates = [var for var in site.variables if role in var.kind.roles]
        is_setup_role = role.removeprefix("c_") in _SETUP_ROLES
        if candidates and self.sample_bool(0.95 if is_setup_role else 0.6):
            return self.choose_lvalue(self.choose_item(candidates))
        kind = self.choose_item([kind for kind in self.kinds if role in kind.roles])
        can_be_temporary = kind.style is not OwnershipStyle.MANUAL and kind not in (
            k.ARRAY,
            k.ENV,
            k.SESSION,
            k.BINDING,
        )
        if temporary and can_be_temporary and self.sample_bool(0.2):
            return self.generate_call(site, self.choose_producer(kind, as_expression=True))
        return self.declare_variable(site, kind)

    def choose_producer(self, kind: Kind, *, as_expression: bool) -> Operation:
        producers = [each for each in self.operations if each.result is kind and not each.is_misuse]
        return self.choose_item([each for each in producers if not (as_expression and each.has_out_parameter)])

    def generate_call(self, site: InsertionSite, operation: Operation, fixed_operand: LValue | None = None) -> Call:
        if site.depth > 12:
            raise InvalidProgram
        site.depth += 2  # Bounds the recursion depth of operand generation.
        operands: list[LValue | Call] = []
        for index, (role, access) in enumerate(operation.operands):
            if fixed_operand and role in fixed_operand.kind.roles:
                operand: LValue | Call = fixed_operand
                fixed_operand = None
            else:
                needs_lvalue = (
                    f"&{{{index}}}" in operation.code or access in ("adopt", "empty", "give") or role == "vector"
                )
                operand = self.generate_operand(
                    site, role, temporary=not needs_lvalue and operation.code.count(f"{{{index}}}") == 1
                )
            if access in ("empty", "give") and isinstance(operand, LValue) and not self._can_be_emptied(operand.var):
                raise InvalidProgram
            operands.append(operand)
        site.depth -= 2
        return Call(operation, operands)

    @staticmethod
    def _can_be_emptied(var: Var) -> bool:
        return not var.holder.is_shared and not var.kind.is_pointer and var.kind is not k.OUTPUTS

    def generate_value(
        self, site: InsertionSite, kind: Kind, *, as_expression: bool, excluded: Var | None = None
    ) -> Expression:
        others = [
            var for var in site.variables if var.kind is kind and var is not excluded and not var.holder.is_shared
        ]
        if kind is not k.ARRAY:
            if (
                others
                and not self.in_c
                and kind.style is OwnershipStyle.OWNER
                and kind.empty
                and self.sample_bool(0.08)
            ):
                return Exchange(self.choose_lvalue(self.choose_item(others)))
            if others and self.sample_bool(0.3):
                move = kind.style is OwnershipStyle.OWNER or (
                    kind.style is OwnershipStyle.COPYABLE and self.sample_bool(0.6)
                )
                return ElementTransfer(self.choose_lvalue(self.choose_item(others)), move)
            if site.depth < 4 and self.sample_bool(0.15):
                return self.generate_factory_call(site, kind)
        return self.generate_call(site, self.choose_producer(kind, as_expression=as_expression))

    def generate_factory_call(self, site: InsertionSite, kind: Kind) -> FactoryCall:
        inner = site.enter_function(Block(), can_return=False)
        result: Expression
        if self.sample_bool(0.5) and not self.in_c and kind.style is not OwnershipStyle.MANUAL:
            result = self.generate_call(inner, self.choose_producer(kind, as_expression=True))
        else:
            result = ElementTransfer(
                self.declare_variable(inner, kind, k.PLAIN, released=False), move=not kind.is_pointer
            )
        return FactoryCall(self.generate_callee("make"), kind, inner.block, result)

    def generate_callee(self, prefix: str) -> Callee:
        form = CalleeKind.FUNCTION if self.in_c else self.choose_item([CalleeKind.FUNCTION] * 2 + [*CalleeKind])
        return Callee(self.generate_name(prefix), form, self.choose_item(self.definition_files))

    # Statements.

    def declare_variable(
        self, site: InsertionSite, kind: Kind, holder: k.Holder | None = None, *, released: bool = True
    ) -> LValue:
        """Declare and initialize a variable of `kind` at `site`."""
        var = self.make_variable(kind, holder)
        value = self.generate_value(site, kind, as_expression=bool(site.destructor))
        if var.holder.wrap and not (isinstance(value, Call) and value.operation.has_out_parameter):
            site.insert_step(Declare(var, value, self.sample_bool(0.4)))
            self.reset_source_pointer(site, value)
        elif site.destructor:
            raise InvalidProgram
        else:
            site.insert_step(Declare(var, None))
            self.store_value(site, LValue(var), value)
        if released:
            self.release_at_end(site, var)
        return LValue(var)

    def make_variable(self, kind: Kind, holder: k.Holder | None = None) -> Var:
        holders = k.list_holders(kind, in_c=self.in_c)
        use_holder = holders and self.sample_bool(0.45 if kind in self.focus_kinds else 0.15)
        return Var(
            self.generate_name(kind.name), kind, holder or (self.choose_item(holders) if use_holder else k.PLAIN)
        )

    def store_value(self, site: InsertionSite, lvalue: LValue, value: Expression) -> None:
        if isinstance(value, Call) and value.operation.has_out_parameter and not lvalue.var.holder.has_fields:
            raise InvalidProgram
        site.insert_step(Store(lvalue, value))
        self.reset_source_pointer(site, value)

    def reset_source_pointer(self, site: InsertionSite, value: Expression) -> None:
        """Set the raw pointer that `value` transfers ownership from to null."""
        source = value.lvalue if isinstance(value, ElementTransfer) else None
        if isinstance(value, Call) and value.operation.signature.endswith(":adopt"):
            source = next(operand for operand in value.operands if isinstance(operand, LValue))
        if source and source.kind.style is OwnershipStyle.MANUAL and not site.destructor:
            site.insert_step(Store(source, None))

    @staticmethod
    def make_releases(var: Var) -> list[Free]:
        keys = [EACH] if var.holder.is_sequence else var.holder.lvalues
        return [Free(LValue(var, key)) for key in keys] if var.kind.style is OwnershipStyle.MANUAL else []

    def release_at_end(self, site: InsertionSite, var: Var) -> None:
        block = site.destructor or site.block
        index = 0 if site.destructor else max(site.index, find_cleanup_start(block))
        block.steps[index:index] = self.make_releases(var)

    def use_variable(self, var: Var, site: InsertionSite, *, misuse: bool = False) -> None:
        """Read `var`, or create an object from it and read that object."""
        applicable = [
            each
            for each in self.operations
            if each.is_misuse == misuse and any(role in var.kind.roles for role, _ in each.operands)
        ]
        direct = [
            each for each in applicable if each.result is None and (":read" in each.signature or var.kind.is_pointer)
        ]
        operation = self.choose_item(direct if direct and self.sample_bool(0.65) else applicable)
        lvalue = self.choose_lvalue(var)
        if operation.result:
            result_var = self.make_variable(operation.result, k.PLAIN)
            value = self.generate_call(site, operation, lvalue)
            site.insert_step(Declare(result_var, None if operation.has_out_parameter else value, self.sample_bool(0.4)))
            if operation.has_out_parameter:
                site.insert_step(Store(LValue(result_var), value))
            self.reset_source_pointer(site, value)
            self.release_at_end(site, result_var)
            if self.sample_bool(0.8):
                self.use_at_later_site(result_var, site)
            return
        if var.holder.is_iterable and self.sample_bool(0.5):
            lvalue = LValue(var, EACH)
        site.insert_step(CallStatement(self.generate_call(site, operation, lvalue)))
        if "BindInput" in operation.code:
            self.run_binding(site)

    def run_binding(self, site: InsertionSite) -> None:
        binding = self.choose_item([var for var in site.variables if var.kind in (k.BINDING, k.C_BINDING)])
        runs = [each for each in self.operations if "BindOutput" in each.code]
        run = self.choose_item([each for each in runs if each.operands[1][0] in binding.kind.roles])
        later_site = self.choose_site(in_scope=binding, after=site)
        later_site.insert_step(CallStatement(self.generate_call(later_site, run, LValue(binding))))

    def use_at_later_site(self, var: Var, site: InsertionSite) -> None:
        self.use_variable(var, self.choose_site(in_scope=var, after=site))

    # Edits.

    def add_member(self) -> None:
        self.add_variable(self.choose_site(predicate=lambda site: site.destructor))

    def add_variable(self, site: InsertionSite | None = None) -> None:
        site, kind = site or self.choose_site(), self.choose_item(self.focus_kinds)
        var = self.make_variable(kind)
        if (
            (site.destructor or self.sample_bool(0.3))
            and (kind.empty or not var.holder.has_fields)
            and self.sample_bool(0.7)
        ):
            site.insert_step(Declare(var, None))
            self.release_at_end(site, var)
            site = self.choose_site(in_scope=var, after=site)
            self.assign_variable(var, site)
        else:
            self.use_at_later_site(self.declare_variable(site, kind).var, site)

    def assign_variable(self, var: Var, site: InsertionSite) -> None:
        lvalue = self.choose_lvalue(var)
        value = self.generate_value(site, var.kind, as_expression=not var.holder.has_fields, excluded=var)
        if var.kind.style is OwnershipStyle.MANUAL and not var.holder.is_sequence and self.sample_bool(0.8):
            site.insert_step(Free(lvalue))
        self.store_value(site, lvalue, value)
        if self.sample_bool(0.8):
            self.use_at_later_site(var, site)

    def add_assignment(self) -> None:
        self.assign_variable(*self.choose_variable(lambda var: var.kind is not k.ARRAY))

    def add_use(self) -> None:
        self.use_variable(*self.choose_variable())

    def add_clear(self) -> None:
        var, site = self.choose_variable(lambda var: bool(var.kind.empty or var.holder.clear))
        lvalue = self.choose_lvalue(var)
        if var.kind.style is OwnershipStyle.MANUAL:
            site.insert_step(Free(LValue(var, EACH) if var.holder.is_sequence else lvalue))
        site.insert_step(Store(lvalue, None))

    def add_resize(self) -> None:
        var, site = self.choose_variable(lambda var: var.holder.is_iterable)
        site.insert_step(Resize(var, reserve=var.holder.storage is k.Storage.VECTOR and self.sample_bool(0.5)))

    def add_swap(self) -> None:
        def is_swappable(var: Var) -> bool:
            return not (self.in_c or var.kind.inline or var.holder.is_shared)

        var, site = self.choose_variable(is_swappable)
        other = self.choose_item([each for each in site.variables if each.kind is var.kind and each is not var])
        if not is_swappable(other):
            raise InvalidProgram
        site.insert_step(Swap(self.choose_lvalue(var), self.choose_lvalue(other)))

    def add_transfer(self, *, copy: bool = False) -> None:
        """Move or copy a whole variable into a new variable, a parameter or a capture."""
        var, site = self.choose_variable(lambda var: not var.is_array and not (copy and var.is_copyable))
        move = not (
            copy or (var.kind.is_pointer and not var.holder.on_heap) or (var.is_copyable and self.sample_bool(0.5))
        )
        step = Declare(
            replace(var, name=self.generate_name(var.kind.name)), VariableTransfer(var, move), self.sample_bool(0.5)
        )
        if self.sample_bool(0.4):
            site.insert_step(step)
        elif not self.in_c and self.sample_bool(0.5):
            closure = Closure(Var(self.generate_name("task"), _CLOSURE_KINDS[0]), Block(), step)
            site.insert_step(closure)
            self.choose_site(
                in_scope=var, after=site, predicate=lambda later_site: closure in later_site.closures
            ).insert_step(Invoke(closure))
            site = replace(site.enter_block(closure.body), variables=(*site.variables, step.var))
        else:
            helper = HelperCall(self.generate_callee("consume"), Block(), step)
            site.insert_step(helper)
            site = replace(site.enter_block(helper.body), variables=(*site.variables, step.var))
        if move:
            self.release_at_end(site, step.var)
        self.use_at_later_site(step.var, site)

    def add_structure(self) -> None:
        site = self.choose_site()
        if site.depth > 2:
            raise InvalidProgram
        structure_kinds = ["block", "if", "if", "loop", "loop", "helper", "helper", "attempt"]
        structure_kind = self.choose_item(
            structure_kinds + (["attempt", "helper"] if self.in_c else ["closure", "class"])
        )
        if structure_kind == "if":
            site.insert_step(If(self.choose_item(k.FLAGS), self.sample_bool(0.3), Block(), Block()))
        elif structure_kind == "loop":
            site.insert_step(Loop(self.generate_name("i"), self.choose_item([None, 2, 3]), Block()))
        elif structure_kind == "attempt":
            site.insert_step(TryBlock(self.generate_name("done"), Block()))
        elif structure_kind == "block":
            site.insert_step(Block())
        elif structure_kind == "helper":
            site.insert_step(HelperCall(self.generate_callee("stage"), Block()))
        elif structure_kind == "closure":
            closure = Closure(Var(self.generate_name("task"), self.choose_item(_CLOSURE_KINDS)), Block())
            site.insert_step(closure)
            site.insert_step(Invoke(closure))
        else:
            self.add_class(site)

    def add_class(self, site: InsertionSite) -> None:
        calls = self.choose_item([(0, 1), (0, 1, 1), (0, 1, 0, 1), (1, 0, 1)])
        transfer = self.choose_item(list(ObjectTransfer)) if self.sample_bool(0.25) else None
        name, file, on_heap = (
            self.generate_name("Worker"),
            self.choose_item(self.definition_files),
            self.sample_bool(0.3),
        )
        site.insert_step(Instance(name, file, on_heap, Block(), Block(), (Block(), Block()), Block(), calls, transfer))

    def add_closure_call(self) -> None:
        site = self.choose_site()
        site.insert_step(Invoke(self.choose_item(site.closures)))

    def add_task_scope(self) -> None:
        scope = TaskScope(self.generate_name("thread"), self.choose_item(TASK_KINDS), Block([Block()]))
        self.choose_site().insert_step(scope)

    def add_task(self) -> None:
        """Start a task that reads a variable, and usually join it at a later site."""
        site = self.choose_site(predicate=lambda site: site.tasks)
        scope = self.choose_item(site.tasks)
        if self.sample_bool(0.5):
            self.declare_variable(site, self.choose_item(self.focus_kinds))
        var = self.choose_item([var for var in site.variables if var.kind in self.focus_kinds][-3:])
        readers = [each for each in self.operations if each.only_reads]
        operation = self.choose_item(
            [each for each in readers if any(role in var.kind.roles for role, _ in each.operands)]
        )
        call = self.generate_call(site, operation, self.choose_lvalue(var))
        if not all(isinstance(operand, LValue) for operand in call.operands):
            raise InvalidProgram
        site.insert_step(StartTask(scope, CallStatement(call)))
        if self.sample_bool(0.7):
            self.choose_site(after=site, predicate=lambda later: scope in later.tasks).insert_step(JoinTask(scope))

    def add_emptiness_check(self) -> None:
        """Add a branch that uses a variable if it is non-empty, or assigns to it if it is empty."""

        def is_testable(var: Var) -> bool:
            nullable = var.kind.empty == "NULL" or var.kind in (k.VALUE, k.SESSION)
            return bool(var.holder.non_empty_test) or (var.holder is k.PLAIN and nullable)

        var, site = self.choose_variable(is_testable)
        test = If(var, self.sample_bool(0.4), Block(), Block())
        site.insert_step(test)
        (self.assign_variable if test.negated else self.use_variable)(var, site.enter_block(test.then_block))

    def add_exit(self) -> None:
        """Add an early exit, conditional on a flag, that first releases the most recently declared raw pointers."""
        nested = self.sample_bool(0.6)
        site = self.choose_site(predicate=lambda site: _is_statement_site(site) and len(site.exits) > nested)
        label, code = self.choose_item(site.exits[nested:][-2:])
        raw = [var for var in reversed(site.variables) if var.kind.style is OwnershipStyle.MANUAL]
        count = len(raw) if code == "return;" and self.sample_bool(0.6) else self.rng.randint(0, min(len(raw), 2))
        cleanup = [step for var in raw[:count] for step in self.make_releases(var)]
        site.insert_step(
            If(self.choose_item(k.FLAGS), self.sample_bool(0.3), Block([*cleanup, JumpStatement(label, code)]), Block())
        )

    def delete_step(self) -> None:
        block = self.choose_item([block for block in self.program.list_blocks() if block.steps])
        del block.steps[self.rng.randrange(len(block.steps))]

    def reorder_steps(self) -> None:
        """Move a step, such as a release or a member declaration, to an earlier position in its block."""
        steps = self.choose_item([block for block in self.program.list_blocks() if len(block.steps) > 1]).steps
        target, source = sorted(self.rng.sample(range(len(steps)), 2))
        crossed_variables = {var for step in steps[target:source] for var in step.get_declared_variables()}
        if isinstance(steps[source], JumpStatement) or crossed_variables.intersection(
            steps[source].find_free_variables()
        ):
            raise InvalidProgram
        steps.insert(target, steps.pop(source))

    def add_free(self) -> None:
        var, site = self.choose_variable(lambda var: var.kind.style is OwnershipStyle.MANUAL)
        site.insert_step(Free(self.choose_lvalue(var)))

    def add_api_misuse(self) -> None:
        self.use_variable(*self.choose_variable(), misuse=True)

    def add_copy(self) -> None:
        if self.sample_bool(0.6):
            self.add_transfer(copy=True)
            return
        var, site = self.choose_variable(lambda var: var.kind.is_wrapper)
        source = self.choose_item([each for each in site.variables if each.kind is var.kind and each is not var])
        site.insert_step(Store(self.choose_lvalue(var), ElementTransfer(self.choose_lvalue(source), move=False)))
