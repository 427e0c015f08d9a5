"""Select the definitions to lower in a translation unit, and assemble the result."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from ortlint.frontend.clang import cursors
from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower import classes, functions, lambdas, records
from ortlint.frontend.lower.context import LoweringContext
from ortlint.frontend.lower.names import is_closure
from ortlint.frontend.lower.skipped import SkippedBodies
from ortlint.frontend.lower.sources import SourceManager
from ortlint.frontend.lower.templates import Instantiation, plan_deleter_instantiations, plan_instantiation
from ortlint.ir.code import Symbol, TypeId
from ortlint.ir.unit import Class, Gap, Method, Unit
from ortlint.project.index.ort_detection import has_ort_reference

_SCOPES = frozenset(
    {
        Kind.NAMESPACE,
        Kind.LINKAGE,
        Kind.UNEXPOSED_DECL,
        Kind.FRIEND,
        Kind.OBJC_IMPLEMENTATION,
        Kind.OBJC_CATEGORY_IMPLEMENTATION,
    }
)
_DEFINITIONS = Kind.FUNCTIONS | Kind.RECORDS | Kind.OBJC_METHODS | {Kind.VARIABLE}


def lower_definitions(
    sources: SourceManager, top_level: Sequence[Cursor], file: str, on_unused_template: Callable[[Instantiation], None]
) -> Unit:
    context = LoweringContext(sources)
    unit = _UnitBuilder(context, on_unused_template).build_unit(top_level, file)
    # A base is lowered before the classes that derive from it, so it is lowered again to rename a field.
    derived_types = filter(None, (context.types.find_by_id(it.type) for it in unit.classes if len(it.bases) > 1))
    if ambiguous_fields := {field for ty in derived_types for field in records.find_ambiguous_fields(context, ty)}:
        context = LoweringContext(sources)
        context.ambiguous_fields = ambiguous_fields
        unit = _UnitBuilder(context, lambda _: None).build_unit(top_level, file)
    return unit


def _iter_invoked_operators(top_level: Sequence[Cursor]) -> Iterator[Cursor]:
    """Yield the instantiations of generic lambdas that libc++ calls, as for `std::visit`. Clang does not list them."""
    for function in top_level:
        if function.kind == Kind.FUNCTION and function.spelling == "__invoke":
            for node in function.iter_descendants():
                callee = node.referenced if node.kind == Kind.CALL else None
                if callee and callee.kind == Kind.METHOD and callee.get_template() and is_closure(callee.get_parent()):
                    yield callee


class _UnitBuilder:
    def __init__(self, context: LoweringContext, on_unused_template: Callable[[Instantiation], None]) -> None:
        self._on_unused_template = on_unused_template
        self._context = context
        self._gaps: list[Gap] = []
        self._skipped = SkippedBodies(context.sources)
        self._closure_classes: list[Cursor] = []
        self._lowered_at: set[int] = set()
        self._methods: defaultdict[TypeId, list[Method]] = defaultdict(list)

    def build_unit(self, top_level: Sequence[Cursor], file: str) -> Unit:
        context = self._context
        templates = []
        definition_order: dict[Symbol, int] = {}
        for operator in _iter_invoked_operators(top_level):
            context.call_operators[operator.get_parent().identity].append(operator)
        for definition, is_template in self._iter_root_definitions(top_level, in_class=False, in_template=False):
            if is_template:
                templates.append(definition)
            elif definition.kind == Kind.METHOD and is_closure(definition.get_parent()):
                # An instantiation of a generic lambda, which is listed before the function that creates its closure.
                context.call_operators[definition.get_parent().identity].append(definition)
            else:
                context.worklist.add(definition)
                if definition.kind == Kind.VARIABLE and cursors.is_definition(definition):
                    definition_order.setdefault(context.names.get_symbol(definition), len(definition_order))
        self._drain_worklist()

        instantiated = set(self._lowered_at)
        for template in templates:
            # An instantiation has the location of its template.
            if self._should_lower_uninstantiated(template, template.position.encoding in instantiated):
                context.worklist.add(template)
                is_valid = not context.sources.get_span(template).get_errors()
                if is_valid and (instantiation := plan_instantiation(context, template)):
                    self._on_unused_template(instantiation)
        self._drain_worklist()
        for definition in self._closure_classes:
            lambdas.lower_unevaluated_closure(context, definition)
        self._drain_worklist()
        self._lower_generic_lambdas()
        for instantiation in plan_deleter_instantiations(context):
            self._on_unused_template(instantiation)

        return Unit(
            file,
            context.types.build_table(),
            context.callees.table,
            tuple(sorted(context.functions.values(), key=lambda function: (function.loc.start, function.symbol))),
            tuple(map(self._add_instantiated_methods, context.classes.values())),
            tuple(sorted(context.globals.values(), key=lambda variable: definition_order.get(variable.symbol, -1))),
            (*self._gaps, *self._skipped.find_gaps()),
        )

    def _iter_root_definitions(
        self, declarations: Sequence[Cursor], in_class: bool, in_template: bool
    ) -> Iterator[tuple[Cursor, bool]]:
        """Yield each definition of a complete file and each global of a primary file, and whether it is a template."""
        for child in declarations:
            kind = child.kind
            self._skipped.record_declaration(child)
            if kind not in _SCOPES and kind not in _DEFINITIONS:
                continue
            file = self._context.sources.get_file(child)
            if kind in _SCOPES:
                if file.name is not None:
                    yield from self._iter_root_definitions(child.children, False, in_template)
            elif file.is_primary if kind == Kind.VARIABLE else file.is_complete and cursors.is_definition(child):
                is_template = in_template or kind == Kind.FUNCTION_TEMPLATE or kind in Kind.CLASS_TEMPLATES
                is_template = is_template or child.get_parent().kind in Kind.CLASS_TEMPLATES
                if kind != Kind.VARIABLE or not (is_template or (in_class and not cursors.is_definition(child))):
                    yield child, is_template
                if kind in Kind.RECORDS:
                    yield from self._iter_root_definitions(child.children, True, is_template)

    def _should_lower_uninstantiated(self, template: Cursor, is_instantiated: bool) -> bool:
        """Return True if `template` has an error or is unused ORT code.

        Clang drops the body of an instantiation that has an error.
        """
        if template.kind in Kind.RECORDS:
            return False
        span = self._context.sources.get_span(template)
        if span.get_errors():
            return True
        # The canonical signature names the types that the text has aliases for.
        return not is_instantiated and (
            has_ort_reference(span.file.text[span.start : span.end])
            or has_ort_reference(template.type.get_unqualified_type().get_spelling().encode())
        )

    def _drain_worklist(self) -> None:
        for definition in self._context.worklist.drain():
            with self._catch_lowering_errors(definition):
                self._lower_definition(definition)

    def _lower_definition(self, definition: Cursor) -> None:
        context = self._context
        if definition.kind in Kind.RECORDS:
            classes.lower_class(context, definition)
            self._closure_classes += [definition] if is_closure(definition) else []
        elif definition.kind in Kind.OBJC_METHODS:
            functions.lower_objective_c_method(context, definition)
        elif definition.kind in Kind.VARIABLES:
            functions.lower_global(context, definition)
        elif function := functions.lower_function(context, definition):
            self._lowered_at.add(definition.position.encoding)
            if function.owner and (definition.get_template() or function.kind == "lambda"):
                self._methods[function.owner].append(classes.describe_method(context, definition))

    @contextmanager
    def _catch_lowering_errors(self, definition: Cursor) -> Iterator[None]:
        """Report a failure to lower `definition` as a gap. In invalid code, a node can have any number of children."""
        try:
            yield
        except (LookupError, ValueError, RecursionError, cursors.CallError) as error:
            if loc := self._context.sources.get_name_loc(definition):
                self._gaps.append(Gap(loc, f"this definition has an unsupported syntax tree ({error})"))

    def _lower_generic_lambdas(self) -> None:
        context = self._context
        tried = set()
        while uncalled := [ty for ty in context.closures if ty.id not in self._methods and ty not in tried]:
            for ty in uncalled:
                tried.add(ty)
                with self._catch_lowering_errors(context.closures[ty].expression):
                    function = functions.lower_generic_lambda(context, ty, context.classes[ty.symbol or ""].loc)
                    call = Method(function.symbol, "call", True, "written", function.parameter_count)
                    self._methods[ty.id].append(call)
            self._drain_worklist()

    def _add_instantiated_methods(self, lowered: Class) -> Class:
        """Adds the instantiations of member templates, and a closure's call operators."""
        known = {method.symbol for method in lowered.methods}
        added = [
            replace(it, is_instantiation=True) for it in self._methods.get(lowered.type, ()) if it.symbol not in known
        ]
        return replace(lowered, methods=(*lowered.methods, *added)) if added else lowered
