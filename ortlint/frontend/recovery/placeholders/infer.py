"""Infer from compile errors which names are unknown, and correct earlier inferences about them."""

import re
from collections.abc import Mapping, Sequence
from itertools import count, takewhile

from ortlint.frontend.clang.libclang import CompileError
from ortlint.frontend.inputs import Inputs
from ortlint.frontend.recovery.placeholders.macros import find_unknown_macros
from ortlint.frontend.recovery.placeholders.render import NAMESPACE
from ortlint.frontend.recovery.placeholders.tokens import TYPE_KEYWORDS, TokenList, tokenize
from ortlint.frontend.recovery.placeholders.unknowns import NameKind, UnknownName, Unknowns
from ortlint.frontend.recovery.placeholders.usage import (
    find_argument_callee,
    find_declared_types,
    find_member_uses,
    find_scalar_operands,
    is_local_initializer,
    record_use,
)

_UNDECLARED = re.compile(
    r"(?:(?P<type>unknown type name|no type named|cannot find interface declaration for)"
    r"|use of undeclared identifier|no template named|unknown template name|no member named) '(?P<name>\w+)'"
    r"(?: in (?:the global namespace|namespace '(?P<namespace>[\w:]+)'|'(?P<record>[^']*)'))?"
)
_EXPECTED = frozendict(
    {
        "expected class name": NameKind.BASE,
        "expected namespace name": NameKind.NAMESPACE,
        "expected a type": NameKind.TYPE,
    }
)
_CONFLICT = re.compile(r"reference to '\w+' is ambiguous|redefinition of|.*conflicts with")
_NOT_A_VALUE = re.compile(r"'(\w+)' does not refer to a value|unexpected interface name '(\w+)'")
_NOT_CONSTANT = re.compile(
    r".*(?:not (?:a|an integral) constant expression|must have a constant size|variable length array)"
)
_AMBIGUOUS_NUMERIC_CALL = re.compile(
    r"call to (?:constructor of '(?:const )?(?:std::)?vector<.*'|'to_w?string') is ambiguous"
)
_AMBIGUOUS_EXCEPTION = re.compile(
    r"ambiguous conversion for functional-style cast from .* to '[\w:]*(?i:error|exception)"
)
_INCOMPLETE_STRUCT = re.compile(r"variable has incomplete type '(?:const )?struct (\w+)'")
_CONSTANT_TERMINATORS = frozenset(";{}=,:>")
_MISSING_PROPERTY = re.compile(r"property '(\w+)' not found")
_NOT_A_STRUCT = re.compile(r"member reference base type '(?:const )?(\w+)' \(aka '(?:const )?long'\)")
_POINTER_MISMATCH = re.compile(r"(\w+) \*'\)? to (?:'[^']*' \(aka )?'(?:const )?([a-z ]+) \*'")
_WELL_KNOWN_NAME = re.compile(r"ORT|CV_|FILE$|NULL$|_(In|Out|Inout|Outptr)_")


def infer_placeholders(unknowns: Unknowns, errors: Sequence[CompileError], inputs: Inputs) -> None:
    """Update `unknowns` from `errors`, all of which must be in project files."""
    files = {
        path: tokenize(inputs.project_files[path].content) for path in dict.fromkeys(error.path for error in errors)
    }
    inference = _PlaceholderInference(unknowns, inputs, files)
    # An unknown macro breaks parsing, so the other errors on its line are spurious.
    macro_error_lines = {(error.path, error.line) for error in errors if inference.infer_macros(error)}
    for error in errors:
        if (error.path, error.line) not in macro_error_lines:
            inference.infer_name(error)
            inference.update_inference(error)
    for tokens in files.values():
        for member, called in find_member_uses(tokens).items():
            unknowns.members[member] = unknowns.members.get(member, True) and called


class _PlaceholderInference:
    def __init__(self, unknowns: Unknowns, inputs: Inputs, files: Mapping[str, TokenList]) -> None:
        self._unknowns = unknowns
        self._inputs = inputs
        self._files = files
        self._earlier_macros = set(unknowns.macros)
        self._earlier_names = {name for names in unknowns.scopes.values() for name in names}
        self._observed: set[tuple[str, str, str]] = set()

    def infer_macros(self, error: CompileError) -> bool:
        tokens = self._files[error.path]
        found = dict(find_unknown_macros(error, tokens, self._is_known))
        name = tokens[tokens.find_index(error.offset)]
        # A placeholder takes any argument that is not void.
        if name in self._earlier_names and name.isupper() and error.message.startswith("no matching function"):
            found[name] = "sequence"
        # An assertion such as `EXPECT_THROW(f(), std::runtime_error)` takes a statement and a type.
        if error.message.startswith("expected '(' for function-style cast") and name == ")":
            opener = tokens.find_enclosing_bracket(tokens.find_index(error.offset), "(")
            if "THROW" in tokens[opener - 1] and not self._is_known(tokens[opener - 1]):
                found[tokens[opener - 1]] = "guarded-statement"
        new = found.keys() - self._earlier_macros
        for name in sorted(new):
            self._unknowns.macros.setdefault(name, found[name])
            self._unknowns.remove_name(name)
        return bool(new)

    def _is_known(self, name: str) -> bool:
        defined = name in self._inputs.flags.macros or any(
            name in text.defines for text in self._inputs.project_files.values()
        )
        return defined or _WELL_KNOWN_NAME.match(name) is not None

    def infer_name(self, error: CompileError) -> None:
        tokens = self._files[error.path]
        token_index = tokens.find_index(error.offset)
        if match := _UNDECLARED.match(error.message):
            # Clang parses the statement `lib::f(x);` as a declaration of `x`.
            spelling, hint = (
                match["name"],
                NameKind.TYPE if match["type"] and tokens[token_index + 1] != "(" else NameKind.VALUE,
            )
            self._suggest_kind(spelling, hint)
            if match["record"] is None:
                self._declare_name(match["namespace"] or "", spelling, hint, error)
                if hint == NameKind.TYPE and is_local_initializer(tokens, token_index):
                    self._finalize_kind(spelling, NameKind.VALUE)
            elif owners := list(self._unknowns.find_names(match["record"].rpartition("::")[2])):
                for owner in owners:
                    record_use(owner.children.setdefault(spelling, UnknownName(hint)), tokens, token_index)
            elif self._is_placeholder(match["record"].partition("<")[0]) and tokens[token_index - 1] != "::":
                self._unknowns.required_members.add(spelling)
            elif hint == NameKind.VALUE:
                self._unknowns.inherited[spelling] = tokens[token_index + 1] == "("
        elif (kind := _EXPECTED.get(error.message)) and tokens.is_name(token_index):
            self._suggest_kind(tokens.get_unqualified_name(token_index), kind)
            if "::" not in (tokens[token_index - 1], tokens[token_index + 1]):
                self._declare_name("", tokens[token_index], kind, error)

    def _is_placeholder(self, class_name: str) -> bool:
        names = self._unknowns.find_names(class_name.rpartition("::")[2])
        return NAMESPACE in class_name or any(name.is_declared or name.is_modelled for name in names)

    def update_inference(self, error: CompileError) -> None:
        unknowns, message, tokens = self._unknowns, error.message, self._files[error.path]
        token_index = tokens.find_index(error.offset)
        subject = tokens.get_unqualified_name(token_index)
        if match := _MISSING_PROPERTY.match(message):
            unknowns.required_members.add(match[1])
        elif message.startswith("template argument for template type parameter must be a type"):
            if not self._suggest_kind(subject, NameKind.TYPE):
                self._set_parameter(tokens.find_enclosing_template(token_index), "auto")
        elif message.startswith("template argument for non-type template parameter must be an expression"):
            if not self._set_parameter(tokens.find_enclosing_template(token_index), "class"):
                self._finalize_kind(subject, NameKind.VALUE)
                self._make_constant(tokens, token_index)
        elif _NOT_CONSTANT.match(message):
            self._make_constant(tokens, token_index)
        elif _AMBIGUOUS_NUMERIC_CALL.match(message):
            for spelling in find_scalar_operands(tokens, token_index):
                self._make_numeric(spelling, tokens)
        elif _AMBIGUOUS_EXCEPTION.match(message):
            if callee := find_argument_callee(tokens, token_index):
                unknowns.result_types.setdefault(callee, "string")
        elif message.startswith("called object type 'long'") and tokens[token_index - 1] in unknowns.result_types:
            unknowns.result_types[tokens[token_index - 1]] = "any"
        elif message.startswith("no matching member function") and tokens[token_index + 1] == "<":
            if subject in unknowns.members and any("invalid explicitly-specified" in note for note in error.notes):
                unknowns.constant_templates.add(subject)
        elif (match := _INCOMPLETE_STRUCT.match(message)) and self._inputs.job.language != "c":
            self._declare_name("", match[1], NameKind.TYPE, error)
        elif match := _NOT_A_VALUE.match(message):
            self._finalize_kind(match[1] or match[2], NameKind.VALUE)
        elif match := _NOT_A_STRUCT.match(message):
            unknowns.structs.add(match[1])
        elif _CONFLICT.match(message) and subject in self._earlier_names:
            unknowns.remove_name(subject)
        elif message.startswith("no matching") and self._earlier_names:
            for pointee, expected_type in _POINTER_MISMATCH.findall("\n".join(error.notes)):
                if TYPE_KEYWORDS.issuperset(expected_type.split()) and expected_type != "void":
                    for name in unknowns.find_names(pointee):
                        name.alias = name.alias or expected_type

    def _suggest_kind(self, spelling: str, kind: NameKind) -> bool:
        names = list(self._unknowns.find_names(spelling))
        for name in names:
            name.suggest_kind(kind)
        return bool(names)

    def _finalize_kind(self, spelling: str, kind: NameKind) -> None:
        for name in self._unknowns.find_names(spelling):
            name.finalize_kind(kind)

    def _make_numeric(self, spelling: str, tokens: TokenList) -> None:
        """Make the unknown value, function or member `spelling` a number, or else the unknown type of that variable."""
        self._unknowns.result_types.setdefault(spelling, "number")
        self._suggest_kind(spelling, NameKind.CONSTANT)
        for type_name in find_declared_types(tokens, spelling):
            for name in self._unknowns.find_names(type_name):
                if name.kind == NameKind.TYPE and not name.children and name.parameters is None:
                    name.alias = name.alias or "long"

    def _make_constant(self, tokens: TokenList, start: int) -> None:
        """Mark every unknown value in the expression or array declarator at `start` as a constant."""
        for index in takewhile(lambda each: tokens[each] not in _CONSTANT_TERMINATORS, count(start)):
            self._suggest_kind(tokens[index], NameKind.CONSTANT)

    def _set_parameter(self, template_argument: tuple[str, int] | None, kind: str) -> bool:
        """Set the `kind` of the parameter for `template_argument`. Return whether the template is a placeholder."""
        template, argument_index = template_argument or ("", 0)
        names = list(self._unknowns.find_names(template))
        for name in names:
            if name.parameters and argument_index < len(name.parameters):
                name.parameters[argument_index] = kind
        return bool(names)

    def _declare_name(self, namespace: str, spelling: str, hint: NameKind, error: CompileError) -> None:
        if spelling in self._unknowns.removed_names or (namespace, spelling, error.path) in self._observed:
            return
        self._observed.add((namespace, spelling, error.path))
        tokens = self._files[error.path]
        if not namespace and self._is_declared_by_using(spelling):
            # The name is unknown only because the `using` failed, so attribute its uses to the target of the `using`.
            names = list(self._unknowns.find_names(spelling))
        else:
            declaring_namespace = namespace or _find_defining_namespace(
                spelling, tokens, tokens.find_index(error.offset)
            )
            names = [self._unknowns.scopes.setdefault(declaring_namespace, {}).setdefault(spelling, UnknownName(hint))]
        # The name may be written only in the body of a macro from another file.
        for source in [tokens] if spelling in tokens.positions else self._tokenize_files_containing(spelling):
            for index in source.positions.get(spelling, ()):
                is_qualified = source[index - 1] == "::" and source.is_name(index - 2)
                if source[index - 1] not in (".", "->") and (namespace or not is_qualified):
                    for name in names:
                        record_use(name, source, index)

    def _is_declared_by_using(self, spelling: str) -> bool:
        for tokens in self._files.values():
            for index in tokens.positions.get("using", ()):
                if tokens[index + 1] != "namespace" and tokens.get_unqualified_name(index + 1) == spelling:
                    return True
        return False

    def _tokenize_files_containing(self, spelling: str) -> list[TokenList]:
        encoded_name = spelling.encode()
        return [
            tokenize(text.content)
            for text in self._inputs.project_files.values()
            if text.defines and encoded_name in text.content
        ]


def _find_defining_namespace(spelling: str, tokens: TokenList, token_index: int) -> str:
    """Return the enclosing namespace if `spelling` is a class whose method is defined here, else the global one."""
    if (tokens[token_index], tokens[token_index + 1]) != (spelling, "::"):
        return ""
    probe = UnknownName()
    record_use(probe, tokens, token_index)
    return tokens.find_enclosing_namespace(token_index) if probe.kind == NameKind.BASE else ""
