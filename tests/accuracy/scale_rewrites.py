"""Transformations that make a program exceed any fixed bound on paths, steps, call depth or helper size."""

import random
import re

from accuracy.rewrites import (
    apply_to_each_file,
    extract_helpers,
    get_signature,
    insert_after_includes,
    is_movable,
    split_into_files,
)

from benchmarks.cases import MARKER
from benchmarks.syntax import (
    apply_splices,
    find_nodes,
    get_declared_name,
    get_text,
    insert_after,
    insert_before,
    iter_variables,
    parse_source,
    replace_node,
    rewrite_node,
)

SWITCH_ARM_COUNT = 50
LINE_COUNT = 2_000
CALL_LEVEL_COUNT = 20

PIMPL_HEADER = """#pragma once
#include <memory>
class Application {
 public:
  Application();
  ~Application();
  int run();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};
"""
PIMPL_METHODS = """
Application::Application() : impl_(std::make_unique<Impl>()) {}
Application::~Application() = default;
int Application::run() { return impl_->run(); }
"""


def list_functions(source):
    functions = find_nodes(parse_source(source), "function_definition")
    return [it for it in functions if it.child_by_field_name("body") and "constexpr" not in get_signature(it)]


def prepend_statements(source, functions, declarations, statements):
    splices = [insert_after(it.child_by_field_name("body").children[0], f" {statements}") for it in functions]
    return insert_after_includes(apply_splices(source, splices), declarations) if splices else source


@apply_to_each_file
def enter_through_one_switch_arm(source, prefix, is_c):
    """Start each function with a switch whose arms store different pointers. Only one arm reaches the original body."""
    live_arm = random.Random(source).randrange(SWITCH_ARM_COUNT)
    indices = range(SWITCH_ARM_COUNT)
    arms = "".join(
        f"case {it}: {prefix}_data = {prefix}_{it}; {prefix}_live = {int(it == live_arm)}; break; " for it in indices
    )
    statements = (
        f"float {', '.join(f'{prefix}_{it}[1]' for it in indices)}, *{prefix}_data = 0; int {prefix}_live = 0; "
        f"switch ({prefix}_selector) {{ {arms}}} if (!{prefix}_live) abort();"
    )
    declarations = ["#include <stdlib.h>", f"extern int {prefix}_selector;"]
    return prepend_statements(source, list_functions(source), declarations, statements)


@apply_to_each_file
def prepend_lines(source, prefix, is_c):
    """Start `main` and each function that has a marker with calls that exhaust the step budget."""
    functions = [
        it for it in list_functions(source) if get_text(get_declared_name(it)) == "main" or MARKER.search(get_text(it))
    ]
    statements = f"int {prefix}_total = 0;\n" + f"{prefix}_total = {prefix}_increment({prefix}_total);\n" * LINE_COUNT
    helper = f"static int {prefix}_increment(int total) {{ int next = total + 1; return next; }}"
    return prepend_statements(source, functions, [helper], statements)


@apply_to_each_file
def add_statements(source, prefix, is_c):
    counters = [f"{prefix}_counter{index}" for index in range(20)]
    statements = " ".join(f"{counter} += 1;" for counter in counters)
    return prepend_statements(source, list_functions(source), [f"extern int {', '.join(counters)};"], statements)


def add_statements_to_helpers(files):
    return add_statements(extract_helpers(files))


@apply_to_each_file
def forward_calls(source, prefix, is_c):
    """Rename each free function that is defined once, and call it through a chain of forwarding functions."""
    splices = []
    for function in list_functions(source):
        name = get_declared_name(function)
        declarator = function.child_by_field_name("declarator")
        parameters = [get_text(it.name) for it in iter_variables(declarator)]
        declared = [it for it in find_nodes(declarator, "parameter_declaration") if get_text(it) != "void"]
        is_free = function.parent.type == "translation_unit" and name.type == "identifier" and get_text(name) != "main"
        if not (is_free and is_movable(function)) or len(parameters) != len(declared) or "..." in get_text(declarator):
            continue
        arguments = ", ".join(it if is_c else f"static_cast<decltype({it})&&>({it})" for it in parameters)
        names = [*(f"{get_text(name)}_level{level}" for level in range(CALL_LEVEL_COUNT)), get_text(name)]
        signatures = [
            rewrite_node(function, [replace_node(name, it), replace_node(function.child_by_field_name("body"), "")])
            for it in names
        ]
        chain = "".join(
            f"{it}{{ return {callee}({arguments}); }}\n" for it, callee in zip(signatures[1:], names, strict=False)
        )
        splices += [insert_before(function, f"{signatures[0]};\n{chain}"), replace_node(name, names[0])]
    return apply_splices(source, splices)


def add_call_levels(files):
    return forward_calls(extract_helpers(files))


def rename_files(files):
    """Split the program, and give each source file a name that no header has."""
    return {
        re.sub(r"[^/]+(?=\.(c|cc|cpp)$)", f"unit{index}", name): source
        for index, (name, source) in enumerate(split_into_files(files).items())
    }


def hide_behind_pimpl(files):
    """Move the body of `main` to the private implementation of a class, whose header does not include ORT."""
    if list(files) != ["main.cpp"]:
        return files
    source = files["main.cpp"]
    main = next((it for it in list_functions(source) if get_signature(it) == "int main()"), None)
    if main is None:
        return files
    splices = [
        insert_before(main, "struct Application::Impl {\n"),
        replace_node(get_declared_name(main), "run"),
        insert_before(main.child_by_field_name("body").children[-1], "return 0;\n"),
    ]
    implementation = apply_splices(source[: main.end_byte], splices) + source[main.end_byte :].partition("\n")[0]
    return {
        "application.h": PIMPL_HEADER,
        "backend.cpp": f'#include "application.h"\n{implementation}\n}};\n{PIMPL_METHODS}'
        + source[main.end_byte :].partition("\n")[2],
        "main.cpp": '#include "application.h"\nint main() { return Application().run(); }\n',
    }
