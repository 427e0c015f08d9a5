"""Finds the class of a method, its members and the files that define its methods."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from ortlint.plugin import Hazard, OrtlintError, Ownership, Party, Sources

from .members import MemberDeclaration, find_member
from .syntax import find_function_body, find_local_variable
from .tokens import NO_PARENT, TokenTree, tokenize_file

_SOURCE_SUFFIXES = (".cpp", ".cc", ".cxx", ".cu", ".mm")
_MOVE_ONLY_MEMBER = re.compile(r"(?:Ort::)?(?:Env|Session|SessionOptions|Value)|(?:std::)?unique_ptr<.*>")
COPY_DECISION = "confirm that the class is never copied"


@dataclass(frozen=True)
class ClassDefinition:
    """`body` is the opening brace. `files` are `tokens` and the other files that may define methods."""

    tokens: TokenTree
    name: str
    body: int
    files: tuple[TokenTree, ...]

    @property
    def members(self) -> list[MemberDeclaration]:
        tokens = self.tokens
        names = tokens.iter_siblings(self.body + 1, tokens.matching_bracket[self.body])
        found = (
            find_member(tokens, Party(tokens[index], "", tokens.make_edit(*tokens.spans[index], "").loc))
            for index in names
            if tokens[index].isidentifier() and tokens[index + 1] in (";", "=", "{")
        )
        return [member for member in found if member and re.fullmatch(r"[\w\s:<>,*&]+", member.type_text)]

    def get_member(self, name: str) -> MemberDeclaration | None:
        """Return the non-static data member `name`, if it has exactly one declaration."""
        found = [member for member in self.members if member.name == name]
        return found[0] if len(found) == 1 and not found[0].type_text.startswith("static") else None

    def is_move_only(self) -> bool:
        """Whether a member already prevents copies, and no copy constructor is declared."""
        body = "".join(self.tokens.spellings[self.body : self.tokens.matching_bracket[self.body]])
        copies = re.search(rf"{self.name}\((?:const{self.name}|{self.name}const)&\w*\)(?!=delete)", body)
        is_deleted = re.search(rf"{self.name}\(const{self.name}&\w*\)=delete", body)
        has_owner = any(_MOVE_ONLY_MEMBER.fullmatch(member.type_text) for member in self.members)
        return not copies and (has_owner or is_deleted is not None)


def find_class(hazard: Hazard, method: str, ownership: Ownership, sources: Sources) -> ClassDefinition | None:
    """Return the class of the function with the qualified name `method`. Unrelated programs may share its name."""
    owner, files = method.rpartition("::")[0], {step.loc.file for step in hazard.steps}
    locs = {scope.loc for scope in ownership.scopes if scope.kind == "class" and scope.name == owner}
    if len(locs) > 1:
        locs = {loc for loc in locs if loc.file in files}
    tokens = tokenize_file(next(iter(locs)).file, sources) if len(locs) == 1 else None
    if tokens is None or not (extent := tokens.get_range(locs.pop())):
        return None
    body = next(index for index in range(extent[0], len(tokens.spellings) + 1) if tokens[index] in ("{", ";", ""))
    if tokens[body] != "{":
        return None
    name = owner.partition("<")[0].rpartition("::")[2]
    directories = {PurePosixPath(file).parent for file in (*files, tokens.file)}
    others = iter_class_files(hazard, owner, tokens.file, ownership, sources)
    return ClassDefinition(
        tokens, name, body, tuple(other for other in others if PurePosixPath(other.file).parent in directories)
    )


def iter_class_files(
    hazard: Hazard, owner: str, header: str, ownership: Ownership, sources: Sources
) -> Iterator[TokenTree]:
    """Yield `header`, the files that define the methods of `owner`, and source files with the stem of `header`."""
    files = {header, *(step.loc.file for step in hazard.steps)}
    files.update(scope.loc.file for scope in ownership.scopes if scope.name.startswith(f"{owner}::"))
    files.update(PurePosixPath(header).with_suffix(suffix).as_posix() for suffix in _SOURCE_SUFFIXES)
    for file in sorted(files):
        with suppress(OSError, OrtlintError):
            if tokens := tokenize_file(file, sources):
                yield tokens


def is_member_access(tokens: TokenTree, index: int) -> bool:
    """Whether the name at `index`, in a method, refers to a member of `this` and not to a local or a parameter."""
    if (tokens[index - 2], tokens[index - 1]) == ("this", "->"):
        return True
    body = find_function_body(tokens, index)
    if body == NO_PARENT or not tokens.is_variable(index, tokens[index]) or find_local_variable(tokens, index):
        return False
    signature = range(tokens.find_statement_start(body), body)
    return not any(tokens[token] == tokens[index] and tokens[tokens.parent[token]] == "(" for token in signature)


def iter_member_mentions(definition: ClassDefinition, name: str) -> Iterator[tuple[TokenTree, int]]:
    """Yield each token `name` in the class body and in the out-of-line definitions of its methods."""
    for tokens in definition.files:
        for index in (index for index, spelling in enumerate(tokens.spellings) if spelling == name):
            if tokens.file == definition.tokens.file and definition.body in tokens.iter_ancestors(index):
                yield tokens, index
                continue
            body = find_function_body(tokens, index)
            end = index if body == NO_PARENT else body
            if definition.name in tokens.spellings[tokens.find_statement_start(end) : end]:
                yield tokens, index
