"""Formats names and trace steps for messages. Any name may be empty and any step may be missing."""

from copy import replace
from itertools import groupby

from ortlint.plugin import ELEMENT_SUFFIX, Fix, Hazard, Loc, Note, Party, Problem, Step

SESSION_AFTER_ENV_NOTE = (
    "a session destroyed after its Env runs clean on the CPU provider, but crashes with a provider from a shared "
    "library (OpenVINO, CUDA, TensorRT) or with profiling at the INFO log level"
)


def format_code(name: str, default: str = "") -> str:
    return f"`{name}`" if name else default


def format_name(name: str, default: str = "") -> str:
    """Format the name of an object, which may be one element of a container."""
    container = name.removesuffix(ELEMENT_SUFFIX)
    return format_code(name, default) if container == name else f"an element of {format_code(container)}"


def format_function(name: str, default: str = "") -> str:
    return "the lambda" if name.endswith("(lambda)::operator()") else format_code(name, default)


def apply_description(hazard: Hazard) -> Hazard:
    """Return `hazard` with the names and steps to show. Fixes need the original."""
    description = hazard.description
    if description is None:
        return hazard
    return replace(hazard, subject=description.subject, holder=description.holder, steps=description.steps)


def describe_object(party: Party | None, noun: str = "object") -> str:
    """Return the noun and name of `party`, such as "tensor `input`", or just "tensor"."""
    noun, name = get_noun(party, noun), party.name if party else ""
    if name.endswith(ELEMENT_SUFFIX):
        return format_name(name)
    return format_code(name) if name.strip("_").lower() == noun.lower() else f"{noun} {format_code(name)}".rstrip()


def get_noun(party: Party | None, default: str = "object") -> str:
    """Return the singular noun for `party`, or `default` if it has none."""
    noun = party.noun if party and party.noun else default
    return f"{noun} object" if noun.endswith("options") else noun


def is_in_container(leak: Hazard) -> bool:
    """Return True if the holder of `leak` is an object that contains the pointer, and not the pointer itself."""
    return leak.holder is not None and leak.holder.noun not in ("", "pointer", "variable", leak.subject.noun)


def format_callee(step: Step | None) -> str:
    """Return the callee of `step` in backticks; empty for an operator, a keyword or a library-internal helper."""
    name = get_detail(step).replace("basic_string", "std::string")
    return "" if name.startswith(("operator", "_")) or name in ("if", "throw") else format_code(name)


def find_last_step(hazard: Hazard, *kinds: str) -> Step | None:
    return next((step for step in reversed(hazard.steps) if step.kind in kinds), None)


def get_detail(step: Step | None) -> str:
    return step.detail if step else ""


def make_problem(hazard: Hazard, message: str, help: str, fix: Fix | None = None) -> Problem:
    """`hazard` is the original, not a result of `apply_description`."""
    described = apply_description(hazard)
    trace = [Note(step.loc, _format_step_label(described, step)) for step in _select_steps(described)]
    if all(note.loc != hazard.loc for note in trace):
        trace.append(Note(hazard.loc, "it goes wrong here"))
    return Problem(
        message=message,
        loc=hazard.loc,
        scope=hazard.scope,
        trace=tuple(note for note, _ in groupby(trace)),
        notes=tuple(Note(loc, _describe_repeat(hazard, loc)) for loc in hazard.repeats),
        help=help,
        fix=fix,
        severity="warning" if hazard.latent else None,
        root_cause=hazard.root_cause,
        operation_loc=hazard.operation_loc,
        origin_loc=hazard.steps[0].loc if hazard.steps else None,
    )


def _select_steps(hazard: Hazard) -> list[Step]:
    """Omit the steps that only repeat a borrow on the same line: an implicit conversion, or a task's later use."""
    borrow_lines = {step.loc.start[:2] for step in hazard.steps if step.kind == "borrow"}
    return [
        step
        for step in hazard.steps
        if step.loc.start[:2] not in borrow_lines
        or not ((step.kind, step.detail) == ("point", "") or (step.kind, hazard.kind) == ("use", "destroy-after-end"))
    ]


def _describe_repeat(hazard: Hazard, loc: Loc) -> str:
    macro = loc.macro or hazard.loc.macro
    return f"the same in this use of {format_code(macro.name)}" if macro else "the same root cause applies here"


def _is_held_by_tensor(leak: Hazard) -> bool:
    """Return True if the last pointer to the buffer of `leak` is that of a tensor."""
    return leak.role == "buffer" and is_in_container(leak) and not leak.step("store")


def _format_step_label(hazard: Hazard, step: Step) -> str:
    name = format_name(step.subject)
    subject_is = f"{name} is " if name else ""
    by = f" by {format_callee(step)}" if format_callee(step) else ""
    match step.kind:
        case "allocate":
            return f"{subject_is}declared here" if name and not by else f"{subject_is}allocated{by} here"
        case "acquire":
            return f"{subject_is}created{by} here"
        case "point":
            return f"pointer taken{by} here"
        case "borrow":
            return f"borrowed{by} here, not copied"
        case "store":
            return f"stored in {name} here" if name else "stored here"
        case "call" if step.detail.startswith("~"):
            return f"{format_code(step.detail)} runs here"
        case "call" if name:
            return f"{name} is initialized here"
        case "call":
            return f"{format_function(step.detail, 'a function')} is called here"
        case "instantiate":
            return f"{subject_is}instantiated here"
        case "return":
            return f"returned from {format_function(step.function)} here" if step.function else "returned here"
        case "copy":
            return f"{subject_is}copied here"
        case "move":
            return f"{subject_is}moved from here"
        case "adopt":
            return f"{format_callee(step) or 'a wrapper'} takes ownership here"
        case "disown":
            return f"{format_callee(step) or 'this'} gives up ownership and frees nothing"
        case "member":
            return f"{subject_is}declared here"
        case "scope-end":
            return f"{subject_is}destroyed here"
        case "temporary-end":
            return "the temporary is destroyed at the end of this statement"
        case "member-end":
            return f"{subject_is}destroyed with its object"
        case "exit":
            return f"{subject_is}destroyed after `main` returns"
        case "free":
            return f"{subject_is}freed{by} here"
        case "replace":
            return f"the old contents{name and f' of {name}'} are released{by} here"
        case "reallocate":
            return f"{format_callee(step) or 'this call'} can move the contents of {name or 'the container'}"
        case "configure":
            return f"{step.subject or 'the device'} is selected{by} here"
        case "use" if step.detail == "if":
            return f"{subject_is}tested here"
        case "use":
            return f"{subject_is}used{by} here"
        case "destroy":
            return f"{subject_is}destroyed here, too late"
        case "escape":
            label = _ESCAPE_LABELS.get(step.detail, "kept in {} here")
            return label.format(name or "an object that outlives the call")
        case "lose" if step.detail in ("teardown", "destructor"):
            lost = f"what {name} holds" if name and is_in_container(hazard) else name or "it"
            if step.detail == "destructor":
                return f"no destructor frees {lost}"
            return f"{format_function(step.function, 'this function')} does not release {lost}"
        case "lose" if step.detail in ("scope", "discarded") and _is_held_by_tensor(hazard):
            return f"{name or 'the tensor'} is destroyed here, and the buffer is not freed"
        case "lose":
            return _LEAK_LABELS.get(step.detail, "{} is lost here").format(name or "the pointer")


_ESCAPE_LABELS = frozendict({"return": "leaves the function here", "parameter": "reaches the caller through {} here"})
_LEAK_LABELS = frozendict(
    {
        "discarded": "the result is discarded here",
        "overwritten": "{} is overwritten here",
        "scope": "{} goes out of scope here, not freed",
        "throw": "this `throw` skips freeing {}",
        "free": "the block that holds it is freed here",
    }
)
