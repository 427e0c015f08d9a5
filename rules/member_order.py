"""ORT201: members constructed, destroyed or move-assigned in an order that violates a dependency."""

from collections.abc import Iterator

from ortlint.plugin import Explanation, Hazard, MemberOrder, Ownership, Party, Problem, Sources, define_rule

from .fixes.reorder import reorder_members
from .support.member_dependencies import MemberDependency, find_member_dependencies
from .support.messages import SESSION_AFTER_ENV_NOTE, describe_object, format_code, make_problem
from .support.query import select_hazards

_EXPLANATION = Explanation(
    why="""
        Bases and members are constructed in the order of their declarations, whatever the initialiser list says, and
        destroyed in reverse. So a member must be declared after what it needs: a session after its `Env`, a value
        after its allocator. A defaulted move assignment goes in declaration order, and so frees the allocator first.

        Two orders break ORT's contract but usually run clean, and get a warning: a session that is only destroyed
        after its `Env`, and an allocator destroyed after its session.
    """,
    bad="""
        #include <onnxruntime_cxx_api.h>

        class Model {
         public:
          explicit Model(const ORTCHAR_T* path) : env_(), session_(env_, path, Ort::SessionOptions{}) {}

         private:
          Ort::Session session_;
          Ort::Env env_;
        };
    """,
    good="""
        #include <onnxruntime_cxx_api.h>

        class Model {
         public:
          explicit Model(const ORTCHAR_T* path) : env_(), session_(env_, path, Ort::SessionOptions{}) {}

         private:
          Ort::Env env_;
          Ort::Session session_;
        };
    """,
    remedy="""
        Declare members in this order: `Env`, session, allocator, then bindings and values. `--fix` moves the
        declaration with its comments and reorders the initialiser lists. For move assignment, write the operator
        so that it assigns the dependent member first.
    """,
)


@define_rule(
    api=1,
    code="ORT201",
    name="member-order",
    severity="error",
    summary="Members built, destroyed or move-assigned in an order that breaks a dependency",
    explanation=_EXPLANATION,
)
def rule(ownership: Ownership, sources: Sources) -> Iterator[Problem]:
    for hazard in select_hazards(ownership, "member-order"):
        assert hazard.order
        if hazard.operation_loc:
            yield make_problem(hazard, _format_message(hazard.order), _format_instantiation_help(hazard.order))
            continue
        dependencies = find_member_dependencies(ownership, hazard.order.owner)
        order = _select_first_dependent(hazard.order, hazard.role, dependencies)
        fix = reorder_members(hazard, order, dependencies, ownership, sources)
        yield make_problem(hazard, _format_message(hazard.order), _format_help(hazard, order), fix)


def _select_first_dependent(order: MemberOrder, role: str, dependencies: list[MemberDependency]) -> MemberOrder:
    """Return `order` with the first-declared dependent, since the dependency must precede all its dependents."""
    first = order.dependent
    for dependent, dependency, dependency_role in dependencies:
        dependent_loc, first_loc = dependent.loc, first.loc
        is_same_dependency = (dependency.loc, dependency_role) == (
            order.dependency.loc,
            role,
        ) and dependent.name.isidentifier()
        if (
            is_same_dependency
            and dependent_loc
            and first_loc
            and dependent_loc.file == first_loc.file
            and dependent_loc.start < first_loc.start
        ):
            first = dependent
    return MemberOrder(order.owner, first, order.dependency, order.during)


def _format_message(order: MemberOrder) -> str:
    dependent, dependency = describe_object(order.dependent, "member"), describe_object(order.dependency, "member")
    owner = format_code(order.owner, "the class")
    match order.during:
        case "construction":
            return f"{owner} builds {dependent} from {dependency}, which is declared later and not yet constructed"
        case "destruction":
            return f"{owner} destroys {dependency} before {dependent}, which needs it"
        case "move-assignment":
            return f"move assignment of {owner} frees {dependency} before {dependent}, which needs it"


def _format_help(hazard: Hazard, order: MemberOrder) -> str:
    if order.during == "move-assignment":
        first = format_code(order.dependent.name, "the dependent member")
        return f"write an operator= that assigns {first} first: the default one goes in declaration order"
    help_text = f"move {_describe_declaration(order.dependency)} above {_describe_declaration(order.dependent)}"
    if order.during == "construction":
        return f"{help_text}: members are built in declaration order, whatever the initialiser list says"
    help_text += ": members are destroyed in reverse order"
    if not hazard.latent:
        return help_text
    if hazard.role == "env":
        return f"{help_text}; {SESSION_AFTER_ENV_NOTE}"
    return f"{help_text}; ORT's contract forbids this order, though it runs clean on the CPU provider"


def _format_instantiation_help(order: MemberOrder) -> str:
    dependent, dependency = describe_object(order.dependent, "member"), describe_object(order.dependency, "member")
    position = "after" if order.during == "move-assignment" else "before"
    return (
        f"{format_code(order.owner, 'the template')} determines the order of its members: reorder the template "
        f"arguments so that {dependency} comes {position} {dependent}, or keep it outside"
    )


def _describe_declaration(member: Party) -> str:
    name = format_code(member.name, f"the {member.noun or 'member'}")
    return f"{name} (line {member.loc.line})" if member.loc else name
