"""Collects the definitions of a program and distributes them over files."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto

from .kinds import ARRAY, PLAIN, STRUCT, Var
from .support import collect_support_code, render_includes

Files = dict[str, str]


class DefinitionFile(Enum):
    """The file that defines a function or class."""

    MAIN = auto()
    HEADER = auto()
    SOURCE = auto()


@dataclass(frozen=True)
class Dialect:
    in_c: bool
    global_pools: bool  # A session that runs on the Env's thread pools fails if the Env was destroyed.


def indent_lines(lines: Iterable[str]) -> list[str]:
    return [f"  {part}" for line in lines for part in line.split("\n")]


def format_block(head: str, lines: Iterable[str], tail: str = "") -> list[str]:
    return [f"{head} {{".lstrip(), *indent_lines(lines), f"}}{tail}"]


class Writer:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.current_file = DefinitionFile.MAIN
        self.in_template = False
        self._by_pointer: list[Var] = []
        self._structs: dict[str, str] = {}
        self._text: dict[DefinitionFile, list[str]] = {file: [] for file in DefinitionFile}

    def render_name(self, var: Var) -> str:
        return f"(*{var.name})" if var in self._by_pointer else var.name

    def render_type(self, var: Var) -> str:
        pair = "".join(word.title() for word in re.findall(r"[A-Za-z]+", var.kind.type)) + "Pair"
        pair = pair.replace("Pair", "PtrPair") if "*" in var.kind.type else pair
        if var.holder is STRUCT:
            fields = [f"{var.kind.type} {field};" for field in ("front", "rear")]
            head, tail = ("typedef struct", f" {pair};") if self.dialect.in_c else (f"struct {pair}", ";")
            self._structs[pair] = "\n".join(format_block(head, fields, tail))
        return var.holder.type.format(T=var.kind.type, Pair=pair)

    def render_declarator(self, var: Var) -> str:
        element, bracket, count = self.render_type(var).rpartition("[")
        return f"{element} {var.name}{bracket}{count}" if var.is_array else f"{self.render_type(var)} {var.name}"

    def build_parameters(
        self, variables: Iterable[Var], written: Iterable[Var]
    ) -> tuple[list[str], list[str], list[Var]]:
        """Return the parameters and arguments that pass `variables`, and the variables passed by pointer."""
        parameters, arguments, by_pointer = [], [], []
        changed = set(written)
        for var in variables:
            argument = self.render_name(var)
            if var.is_array:
                type_ = "float*" if var.kind is ARRAY else f"{var.kind.type}*"
            elif var.kind.is_pointer and var.holder is PLAIN and var not in changed:
                type_ = var.kind.type
            elif self.dialect.in_c:
                type_, argument = f"{self.render_type(var)}*", f"&{argument}"
                by_pointer.append(var)
            else:
                type_ = f"{self.render_type(var)}&"
            parameters.append(f"{type_} {var.name}")
            arguments.append(argument)
        return parameters, arguments, by_pointer

    @contextmanager
    def enter_function(
        self, file: DefinitionFile, by_pointer: Iterable[Var] = (), *, template: bool = False
    ) -> Iterator[DefinitionFile]:
        """Enter a definition in `file`. A definition that another file calls moves from the main file to the header."""
        outer = self.current_file, self.in_template, self._by_pointer
        self.current_file = (
            DefinitionFile.HEADER
            if file is DefinitionFile.MAIN and self.current_file is not DefinitionFile.MAIN
            else file
        )
        self.in_template, self._by_pointer = template, list(by_pointer)
        yield self.current_file
        self.current_file, self.in_template, self._by_pointer = outer

    def add_definition(self, file: DefinitionFile, lines: Iterable[str]) -> None:
        self._text[file].append("\n".join(lines))

    def expand_placeholders(self, code: str) -> str:
        """Replace the placeholders in `code` that depend on the language and the context."""
        in_c = self.dialect.in_c
        pools = "pool_options(), " if self.dialect.global_pools else ""
        for placeholder, text in {
            "$api ": "g_ort->" if in_c else "Ort::GetApi().",
            "$check": "CHECK" if in_c else "Ort::ThrowOnError",
            "$template ": "template " if self.in_template else "",
            "$env": f'Ort::Env({pools}ORT_LOGGING_LEVEL_ERROR, "app")',
            "NULL": "NULL" if in_c else "nullptr",
        }.items():
            code = code.replace(placeholder, text)
        return code

    def render_files(self) -> Files:
        in_c, text = self.dialect.in_c, self._text
        suffix = "c" if in_c else "cpp"
        used = "\n".join([*self._structs.values(), *(part for file in DefinitionFile for part in text[file])])
        support = [
            self.expand_placeholders(part) for part in collect_support_code(used, in_c, self.dialect.global_pools)
        ]
        common = [render_includes(used + "".join(support), in_c), *support, *self._structs.values()]
        main = ["const OrtApi* g_ort;", *text[DefinitionFile.MAIN]] if in_c else text[DefinitionFile.MAIN]
        parts = {f"main.{suffix}": [*common, *main]}
        if text[DefinitionFile.HEADER]:
            include = '#include "pipeline.h"'
            parts = {
                f"main.{suffix}": [include, *main],
                "pipeline.h": ["#pragma once", *common, *text[DefinitionFile.HEADER]],
            }
            if text[DefinitionFile.SOURCE]:
                parts[f"pipeline.{suffix}"] = [include, *text[DefinitionFile.SOURCE]]
        return {name: _simplify_dereferences("\n\n".join(content)) + "\n" for name, content in parts.items()}


def _simplify_dereferences(code: str) -> str:
    code = re.sub(r"(?<![\w>])\(\*(\w+)\)\.", r"\1->", code)
    code = re.sub(r"&\(\*(\w+)\)(?=[,)])", r"&*\1", code)
    return re.sub(r"(?<=[( ])\(\*(\w+)\)(?=[,); ])", r"*\1", code)
