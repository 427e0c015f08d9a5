"""Give the placeholders that a user's model describes their real names and result types, so that the model applies."""

import re
from collections.abc import Sequence

from ortlint.frontend.clang.libclang import CompileError
from ortlint.frontend.inputs import Inputs
from ortlint.frontend.recovery.placeholders.tokens import TYPE_KEYWORDS, TokenList, tokenize
from ortlint.frontend.recovery.placeholders.unknowns import NameKind, UnknownName, Unknowns

_ANY = "const ::ortlint_unknown::Any&"
_DEFAULT_POINTER = "float*"
"""The first guess for a pointer. A compile error corrects it."""
_RESULT_TYPES = frozendict(any=_ANY, bool="bool", field=_DEFAULT_POINTER, pointer=_DEFAULT_POINTER, size="std::size_t")
_POINTEE = re.compile(r"'(?:const )?([a-z ]+) \*'")


def apply_user_models(unknowns: Unknowns, errors: Sequence[CompileError], inputs: Inputs) -> None:
    """Mark the names in `unknowns` that `inputs.job.modelled_names` describe. `errors` are those of the last parse."""
    if not inputs.job.modelled_names:
        return
    files = {path: tokenize(inputs.project_files[path].content) for path in dict.fromkeys(it.path for it in errors)}
    for error in errors:
        _correct_pointer_types(unknowns, error, files[error.path])
    for qualified_name, form in inputs.job.modelled_names:
        scope, _, spelling = qualified_name.rpartition("::")
        owner = _find_name(unknowns, scope, inputs) if scope else None
        if form != "class" and owner and owner.kind >= NameKind.TYPE:
            owner.is_modelled = True
            result = scope.rpartition("::")[2] if form == "self" else _choose_result_type(form, inputs)
            if result:
                members = owner.fields if form == "field" else owner.methods
                members.setdefault(spelling, result)
        elif not (name := _find_name(unknowns, qualified_name, inputs)) or name.is_modelled:
            continue
        elif form == "class":
            name.kind, name.is_final, name.is_modelled = max(name.kind, NameKind.TYPE), True, True
        elif name.kind == NameKind.FUNCTION and (result := _choose_result_type(form, inputs)):
            name.is_modelled, name.methods = True, {spelling: result}


def _find_name(unknowns: Unknowns, qualified_name: str, inputs: Inputs) -> UnknownName | None:
    """Return the placeholder of `qualified_name`. One that the code names unqualified is moved to its namespace."""
    namespace, _, spelling = qualified_name.rpartition("::")
    found = unknowns.scopes.get(namespace, {}).get(spelling)
    if not found and namespace:
        parent = _find_name(unknowns, namespace, inputs)
        found = parent.children.get(spelling) if parent else None
        if spelling in unknowns.scopes.get("", ()) and _opens_namespace(inputs, namespace):
            unqualified = unknowns.scopes[""].pop(spelling)
            found = found or unknowns.scopes.setdefault(namespace, {}).setdefault(spelling, unqualified)
    return None if found and found.is_declared else found


def _opens_namespace(inputs: Inputs, namespace: str) -> bool:
    return _has_match(inputs, rf"\bnamespace\s+{re.escape(namespace)}\s*[;{{]")


def _has_match(inputs: Inputs, pattern: str) -> bool:
    return any(re.search(pattern.encode(), text.content) for text in inputs.project_files.values())


def _choose_result_type(form: str, inputs: Inputs) -> str | None:
    """A handle is returned raw or in its wrapper, whichever the code names. If it names both, return None."""
    match form.split():
        case ["handle", kind, *wrappers]:
            wrapper = wrappers[0] if wrappers and inputs.job.language != "c" else None
            if not _has_match(inputs, rf"\b{re.escape(kind)}\b"):
                return wrapper
            return None if wrapper and _has_match(inputs, rf"\b{wrapper.rpartition('::')[2]}\b") else f"{kind}*"
    return _RESULT_TYPES.get(form)


def _correct_pointer_types(unknowns: Unknowns, error: CompileError, tokens: TokenList) -> None:
    """If `error` rejects the guessed pointer type, use the one that it expects in that statement, or else `Any`."""
    pointees = _POINTEE.findall("\n".join((error.message, *error.notes)))
    if "float" not in pointees:
        return
    expected = [it for it in pointees if it not in ("float", "void") and TYPE_KEYWORDS.issuperset(it.split())]
    start = end = tokens.find_index(error.offset)
    while tokens[start - 1] not in (";", "{", "}"):
        start -= 1
    while tokens[end] != ";":
        end += 1
    spellings = {tokens[index] for index in range(start, end)}
    spellings |= {"operator[]"} if "[" in spellings else set()
    for name in unknowns.iter_names():
        for members in (name.methods, name.fields):
            for spelling in spellings & members.keys():
                if members[spelling] == _DEFAULT_POINTER:
                    members[spelling] = f"{expected[0]}*" if expected else _ANY
