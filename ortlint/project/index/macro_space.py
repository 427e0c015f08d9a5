"""The macros of one translation unit: their definitions, and the flags that make a condition true."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache

from ortlint.source.conditions import (
    FALSE,
    TRUE,
    VERSION_MACRO,
    Expression,
    PresenceCondition,
    evaluate_expression,
    get_override_name,
    list_macro_names,
    negate_expression,
    parse_expression,
)
from ortlint.source.satisfiability import Assignment

type Definitions = Mapping[str, Sequence[tuple[str | None, PresenceCondition]]]
"""For each macro, its bodies in source order, each with its condition. None stands for `#undef`."""

UNKNOWN_BODY = "?"
"""The body of a macro whose value depends on the position in the file."""

# The front end parses for one target on every machine, and undefines the Linux macros for another platform.
_LINUX_MACROS = ("__linux__", "__linux", "__gnu_linux__", "__unix__", "__unix")
_OTHER_PLATFORM = "defined(_WIN32) || defined(_WIN64) || defined(_MSC_VER) || defined(__APPLE__)"
_TARGET_MACROS = (*_LINUX_MACROS, "__x86_64__", "__amd64__", "__LP64__", "__SSE__", "__SSE2__", "__ELF__")
_PREDEFINED = {**dict.fromkeys((*_TARGET_MACROS, "__clang__", "__STDC__"), 1), "__GNUC__": 4}
_COMPILER_MACRO = re.compile(r"__(?:cplusplus|clang|GNUC|STDC|CUDA_ARCH|CUDACC|OBJC)")
_UNKNOWN_OPERAND = re.compile(r"\(|^__(?:cpp_|clang_|SIZEOF_|BYTE_ORDER|ORDER_)|VERSION|M(?:AJ|IN)OR")
_PRESENT_HEADER = re.compile(r"__has_include\((?:<\w+>|.*\bonnxruntime_c(?:xx)?_api\.h.)\)")
_MAX_EXPANSION_DEPTH = 4
_MAX_DEFINITION_COUNT = 16


class MacroSpace:
    """`fixed` has the bodies from `-D` and `-U`, and `defaults` the values of the language's and the SDK's macros.

    The `definitions` of the macros in `overridden` are ignored, and their tests are set with `override_operands`.
    """

    def __init__(
        self,
        definitions: Definitions,
        fixed: Mapping[str, str | None],
        defaults: Mapping[str, int],
        overridden: Collection[str] = (),
    ) -> None:
        self._definitions, self._fixed, self._defaults, self._overridden = definitions, fixed, defaults, overridden
        self._initial = Assignment({**_PREDEFINED, **defaults})
        self._expand = cache(self._expand_macros)
        self.solve = cache(self._solve_condition)

    def is_default(self, condition: PresenceCondition) -> bool:
        """Return True if `condition` is known to hold with no added flag."""
        return not condition or ((solution := self.solve(condition)) is not None and not self.format_flags(solution))

    def cover_conditions(self, conditions: Iterable[PresenceCondition]) -> list[tuple[str, ...]]:
        """Return the flags of few configurations that together satisfy `conditions`, the default one first.

        The default is never merged with another, since the absence of a region can be a bug too.
        """
        conditions = list(dict.fromkeys(conditions))
        others = [condition for condition in conditions if not self.is_default(condition)]
        flags = self._merge_conditions(others)
        if disabled := [condition for condition in others if self.solve(condition) is None]:
            names = {name for condition in disabled for name in self._find_blocking_macros(condition)}
            flags += MacroSpace(self._definitions, self._fixed, self._defaults, names)._merge_conditions(disabled)
        return list(dict.fromkeys([()] * (len(others) < len(conditions)) + flags))

    def format_flags(self, assignment: Assignment) -> tuple[str, ...]:
        macros = {}
        for name in assignment.constraints:
            value, is_unknown = assignment.values.get(name), self._is_unknown(name)
            if not is_unknown and value == self._initial.values.get(name):
                continue
            if is_unknown or _COMPILER_MACRO.match(name):
                macros[get_override_name(name)] = value
            if not _COMPILER_MACRO.match(name) and (
                not is_unknown or (name.isidentifier() and name[0] != "_" and value is not None)
            ):
                macros[name] = value
        return tuple(f"-U{name}" if value is None else f"-D{name}={value}" for name, value in sorted(macros.items()))

    def _solve_condition(self, condition: PresenceCondition) -> Assignment | None:
        return self._initial.extend(self._build_expression(condition))

    def _merge_conditions(self, conditions: Iterable[PresenceCondition]) -> list[tuple[str, ...]]:
        """Add each satisfiable one of `conditions` to the first assignment that admits it."""
        assignments: list[Assignment] = []
        for condition in conditions:
            if (solution := self.solve(condition)) is None:
                continue
            expression = self._build_expression(condition)
            for index, assignment in enumerate(assignments):
                if (extended := assignment.extend(expression)) is not None:
                    assignments[index] = extended
                    break
            else:
                assignments.append(solution)
        return list(map(self.format_flags, assignments))

    def _find_blocking_macros(self, condition: PresenceCondition) -> set[str]:
        """Return the macros whose definitions in the project may be what makes `condition` unsatisfiable."""
        blocking = [text for text in condition if self.solve((text,)) is None] or condition
        return {
            name for text in blocking for name in list_macro_names(parse_expression(text)) if name in self._definitions
        }

    def _is_unknown(self, name: str) -> bool:
        """Return True if the text does not determine the value of `name`, as for a library's version."""
        if name in self._fixed or name == VERSION_MACRO:
            return False
        if bodies := [body for body, _ in self._definitions.get(name, ())]:
            return name in self._overridden or UNKNOWN_BODY in bodies or len(bodies) > _MAX_DEFINITION_COUNT
        return _UNKNOWN_OPERAND.search(name) is not None

    def _build_expression(self, condition: PresenceCondition) -> Expression:
        return Expression("&&", tuple(self._expand(parse_expression(text), frozenset()) for text in condition))

    def _get_definitions(self, name: str) -> Sequence[tuple[str | None, PresenceCondition]]:
        if name in self._fixed:
            return [(self._fixed[name], ())]
        if _PRESENT_HEADER.fullmatch(name) or (name.startswith("__has_") and name.isidentifier()):
            return [("1", ())]
        if name in _LINUX_MACROS:
            return [(None, (_OTHER_PLATFORM,))]
        if name == "__cplusplus" and name not in self._defaults:
            return [(None, ())]
        return () if self._is_unknown(name) else self._definitions.get(name, ())

    def _expand_macros(self, expression: Expression, active: frozenset[str]) -> Expression:
        """Rewrite `expression` in terms of the macros that flags can set. Those in `active` are being expanded."""
        if expression.kind in ("!", "&&", "||"):
            return expression._replace(operands=tuple(self._expand(it, active) for it in expression.operands))
        if expression in (Expression("defined", name="__cplusplus"), Expression("macro", name="__cplusplus")):
            return TRUE if "__cplusplus" in self._defaults else FALSE
        if not (names := list_macro_names(expression)):
            return TRUE if evaluate_expression(expression, {}) else FALSE
        name = next((name for name in names if name not in active and self._get_definitions(name)), None)
        if name is None or (name not in self._fixed and sum(map(self._is_conditional, active)) >= _MAX_EXPANSION_DEPTH):
            return expression
        active |= {name}
        result = None
        for body, condition in self._get_definitions(name):
            substituted = self._expand(_substitute_macro(expression, name, body), active)
            if condition:
                test = Expression("&&", tuple(self._expand(parse_expression(text), active) for text in condition))
                previous = result or self._expand(expression, active)
                arms = (test, substituted), (negate_expression(test), previous)
                substituted = Expression("||", tuple(Expression("&&", arm) for arm in arms))
            result = substituted
        return result or expression

    def _is_conditional(self, name: str) -> bool:
        return any(condition for _, condition in self._get_definitions(name))


def _substitute_macro(expression: Expression, name: str, body: str | None) -> Expression:
    if expression.name != name:
        return expression._replace(operands=tuple(_substitute_macro(it, name, body) for it in expression.operands))
    if expression.kind == "defined":
        return FALSE if body is None else TRUE
    return parse_expression(body or "")
