"""ORT301: a copy of a move-only ORT object, or of something that holds one."""

from collections.abc import Iterator

from ortlint.plugin import Explanation, Fix, Hazard, Ownership, Problem, Sources, define_rule

from .fixes.move import add_move, classify_copy_context
from .support.messages import apply_description, format_code, format_function, get_detail, make_problem
from .support.query import select_hazards

_EXPLANATION = Explanation(
    why="""
        `Ort::Value`, `Ort::Session` and the other owning wrappers can be moved but not copied, and so can any container
        or class that holds one. The compiler refuses the copy, but often from deep inside the standard library, and
        only in the configurations that are built. This rule points at your own line.

        A braced list always copies its elements, even those wrapped in `std::move`.
    """,
    bad="""
        #include <onnxruntime_cxx_api.h>

        void add_input(std::vector<Ort::Value>& inputs, OrtAllocator* allocator) {
          const int64_t dims[] = {4};
          Ort::Value tensor = Ort::Value::CreateTensor<float>(allocator, dims, 1);
          inputs.push_back(tensor);
        }
    """,
    good="""
        #include <onnxruntime_cxx_api.h>

        void add_input(std::vector<Ort::Value>& inputs, OrtAllocator* allocator) {
          const int64_t dims[] = {4};
          Ort::Value tensor = Ort::Value::CreateTensor<float>(allocator, dims, 1);
          inputs.push_back(std::move(tensor));
        }
    """,
    remedy="""
        Move the object if its old name is not needed again; otherwise use a reference. Fill a vector with `push_back`,
        not from a braced list. `--fix` adds `std::move` where the source is a local variable that is not used again.
    """,
)


@define_rule(
    api=1,
    code="ORT301",
    name="move-only-copy",
    severity="error",
    summary="A copy of a move-only ORT object, or of something that holds one",
    explanation=_EXPLANATION,
)
def rule(ownership: Ownership, sources: Sources) -> Iterator[Problem]:
    for hazard in select_hazards(ownership, "move-only-copy"):
        if hazard.operation_loc:
            yield _make_instantiation_problem(hazard)
            continue
        fix, described = add_move(hazard.loc, sources, _get_owner_names(hazard, ownership)), apply_description(hazard)
        help_text = _format_help(described, classify_copy_context(hazard.loc, sources), fix)
        yield make_problem(hazard, _format_message(described), help_text, fix)


def _make_instantiation_problem(hazard: Hazard) -> Problem:
    template = format_function(get_detail(hazard.step("call")), "the template")
    return make_problem(
        hazard,
        f"{template} copies {format_code(hazard.subject.noun, 'an object')}, which {_describe_restriction(hazard)}",
        f"{template} needs a copyable type: pass a pointer or a std::shared_ptr, or use a function that moves",
    )


def _get_owner_names(hazard: Hazard, ownership: Ownership) -> set[str]:
    edges = (edge for scope in ownership.scopes if scope.name == hazard.scope for edge in scope.edges)
    return {edge.source.name for edge in edges if edge.kind == "owns"}


def _describe_restriction(hazard: Hazard) -> str:
    inner = hazard.holder
    contained_type = inner.noun if inner and inner.noun != hazard.subject.noun else ""
    return f"holds a move-only {format_code(contained_type)}" if contained_type else "can only be moved"


def _format_message(hazard: Hazard) -> str:
    subject, reason = hazard.subject, _describe_restriction(hazard)
    if subject.name:
        return f"{format_code(subject.name)} is copied, but {format_code(subject.noun, 'it')} {reason}"
    return f"{format_code(subject.noun, 'an object')} is copied, but it {reason}"


def _format_help(hazard: Hazard, context: str, fix: Fix | None) -> str:
    source = format_code(hazard.subject.name, "the source")
    if fix:
        return f"{source} is not used again, so move it with std::move"
    match context:
        case "capture":
            return f"capture {source} by reference, or move it in with an initialiser: [name = std::move(name)]"
        case "loop":
            return "make the loop variable a reference: auto&"
        case "list":
            return "a braced list copies its elements, even moved ones: add each with push_back(std::move(...))"
        case _:
            return f"use a reference, or std::move if {source} is not needed again"
