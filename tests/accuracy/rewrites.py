"""Semantics-preserving transformations for metamorphic tests. Each takes and returns a map of file name to text."""

import re
from functools import wraps

from benchmarks.cases import MARKER
from benchmarks.syntax import (
    CLASS_TYPES,
    NAME_TYPES,
    Splice,
    apply_splices,
    contains_node,
    find_ancestor,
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

# Comments, literals and directives. Matched first and left unchanged, so that the next alternative matches only code.
NOT_CODE = r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|#\s*(?:include|pragma).*|#\s*\w+"""
# Without type information, a program's member with one of these names is indistinguishable from a library member.
LIBRARY_MEMBER = re.compile(
    r"[A-Z]\w*|at|back|begin|c_str|clear|clone|cols|count|data|emplace\w*|empty|end|erase|find|first|front|get|insert"
    r"|join|length|lock|pop\w*|ptr|push\w*|read|release|reserve|reset|resize|rows|second|size|str|swap|total|value"
    r"|version|wait|what"
)
BRACE_SAFE_TYPE = re.compile(r"Ort::\w+|std::(?:unique_ptr|shared_ptr)<.*>")
LIBRARY_STUB = re.compile(r"namespace (onnxruntime|Ort|cv)\s*\{|\bstruct Ort\w+\s*[;{]")


def substitute_in_code(pattern, replacement, source):
    return re.sub(
        f"{NOT_CODE}|(?P<code>{pattern})", lambda match: replacement(match) if match["code"] else match[0], source
    )


def insert_after_includes(source, lines):
    ends = [match.end() for match in re.finditer(r"^#include.*\n", source, re.MULTILINE)]
    position = max(ends, default=0)
    return source[:position] + "".join(f"{line}\n" for line in lines) + source[position:]


def is_project_source(source):
    return not LIBRARY_STUB.search(source)


def apply_to_each_file(rewrite):
    """Turn `rewrite(source, prefix, is_c)` into a whole-program transformation. `prefix` makes new names unique."""

    @wraps(rewrite)
    def rewrite_all(files):
        is_c = any(name.endswith(".c") for name in files)
        return {
            name: rewrite(source, f"f{index}", is_c) if is_project_source(source) else source
            for index, (name, source) in enumerate(files.items())
        }

    return rewrite_all


def iter_defined_names(root):
    """Yield the name node of each variable, function and class below `root`."""
    yield from (variable.name for variable in iter_variables(root))
    yield from (get_declared_name(function) for function in find_nodes(root, "function_definition"))
    yield from (
        node.child_by_field_name("name") for node in find_nodes(root, *CLASS_TYPES) if node.child_by_field_name("body")
    )


def iter_call_statements(root):
    """Yield the block-level expression statements and declarations that contain a call but no block or comment."""
    for node in find_nodes(root, "expression_statement", "declaration"):
        is_simple = not any(find_nodes(node, "compound_statement", "comment"))
        if node.parent.type == "compound_statement" and is_simple and "(" in get_text(node) and not node.has_error:
            yield node


def get_trailing_marker(node, source):
    marker = MARKER.search(source[node.end_byte :].partition("\n")[0])
    return f"  {marker[0]}" if marker else ""


def is_method(variable):
    return variable.name.type == "field_identifier" and variable.name.parent.type == "function_declarator"


def insert_template_keywords(node):
    methods = find_nodes(node, "template_method")
    return [insert_before(method, "template ") for method in methods if method.parent.type == "field_expression"]


def rename_identifiers(files):
    names, members, reserved_names = set(), set(), {"main"}
    for source in files.values():
        if not is_project_source(source):
            reserved_names.update(re.findall(r"\w+", source))
            continue
        for name in iter_defined_names(parse_source(source)):
            if name and name.type in NAME_TYPES:
                (members if name.type == "field_identifier" else names).add(get_text(name))
    reserved_names.update(filter(LIBRARY_MEMBER.fullmatch, members))
    new_names = {name: f"n{index}" for index, name in enumerate(sorted((names | members) - reserved_names))}

    def rename_match(match):
        if match["access"] and (match["access"].endswith("::") or match["name"] not in members):
            return match[0]
        return (match["access"] or "") + new_names.get(match["name"], match["name"])

    identifier_pattern = r"(?P<access>(?<!\.)\.|->|\b(?:std|Ort|cv|Eigen)::(?:\w+::)*)?\b(?P<name>[A-Za-z_]\w*)"
    return {
        name: substitute_in_code(identifier_pattern, rename_match, source) if is_project_source(source) else source
        for name, source in files.items()
    }


@apply_to_each_file
def add_type_aliases(source, prefix, is_c):
    library_type = r"(?:Ort::[A-Z]\w+|cv::Mat|std::string|Ort[A-Z]\w+)"
    template = r"std::(?:vector|unique_ptr|shared_ptr|optional|map)(?=<)"
    declarations = find_nodes(parse_source(source), "declaration", "field_declaration", "function_definition")
    types = {get_text(node.child_by_field_name("type")) for node in declarations}
    aliases = {}

    def replace_with_alias(match):
        if match[0] not in types and not re.match(template, f"{match[0]}<"):
            return match[0]
        return aliases.setdefault(match[0], f"{prefix}_type{len(aliases)}")

    def format_alias(old, new):
        if old in types:
            return f"typedef {old} {new};" if is_c else f"using {new} = {old};"
        return f"template <typename... Arguments> using {new} = {old}<Arguments...>;"

    source = substitute_in_code(rf"\b(?:{library_type}\b|{template})", replace_with_alias, source)
    return insert_after_includes(source, [format_alias(old, new) for old, new in aliases.items()])


@apply_to_each_file
def use_namespaces(source, prefix, is_c):
    defined_names = {get_text(name) for name in iter_defined_names(parse_source(source))}
    used_namespaces = set()

    def remove_qualifier(match):
        if match["name"] in defined_names:
            return match[0]
        used_namespaces.add(match["space"])
        return match["name"]

    source = substitute_in_code(r"(?<!using )\b(?P<space>Ort|std)::(?P<name>\w+)", remove_qualifier, source)
    return insert_after_includes(source, [f"using namespace {space};" for space in sorted(used_namespaces)])


@apply_to_each_file
def extract_helpers(source, prefix, is_c):
    """Move each call statement and each initializer that is a call into a separate function."""
    root = parse_source(source)
    macros = {
        get_text(node.child_by_field_name("name")): get_text(node) for node in find_nodes(root, "preproc_function_def")
    }
    splices = []
    for index, statement in enumerate(iter_call_statements(root)):
        outermost = next(node for node in root.children if contains_node(node, statement))
        if extracted := extract_helper(statement, outermost, f"{prefix}_helper{index}", macros, is_c):
            definition, call = extracted
            splices += [insert_before(outermost, f"{definition}{get_trailing_marker(statement, source)}\n}}\n\n"), call]
    return apply_splices(source, splices)


def extract_helper(statement, outermost, helper, macros, is_c):
    """Return the definition of `helper` without its closing brace, and the call splice. Pass variables by reference."""
    function = find_ancestor(statement, "function_definition", "lambda_expression")
    is_top_level = outermost.type in (*CLASS_TYPES, "function_definition") and function.type == "function_definition"
    if not is_top_level or "::" in get_text(get_declared_name(function)):
        return None
    code, result = statement.named_children[0], "void"
    if statement.type == "declaration":
        declared = list(iter_variables(statement))
        if (
            len(declared) != 1
            or not declared[0].value
            or declared[0].type_suffix.strip("*")
            or "static " in get_text(statement)
        ):
            return None
        variable = declared[0]
        code, result = variable.value, get_text(statement)[: variable.name.start_byte - statement.start_byte].strip()
        if code.type != "call_expression":
            return None

    visible = {}
    for variable in sorted(iter_variables(outermost), key=lambda variable: variable.name.type != "field_identifier"):
        scope = find_ancestor(variable.name, "compound_statement", "for_statement", "for_range_loop", "catch_clause",
                          "function_definition", "lambda_expression", *CLASS_TYPES)  # fmt: skip
        if contains_node(scope, statement) and (
            scope.type in CLASS_TYPES or variable.name.end_byte < statement.start_byte
        ):
            visible[get_text(variable.name)] = variable
    uses = [
        name
        for name in find_nodes(code, "identifier")
        if get_text(name) in visible and name.parent.type != "qualified_identifier"
    ]
    used_variables = {get_text(name): visible[get_text(name)] for name in uses}
    identifiers = set(re.findall(r"(?<![.:\w])\w+", f"{result} {get_text(code)}"))
    methods = {get_text(variable.name) for variable in iter_variables(outermost) if is_method(variable)}
    inaccessible_names = {get_text(name) for name in iter_defined_names(outermost)} - set(visible)
    inaccessible_names |= {"this", "sizeof", "throw", *methods}
    inaccessible_names |= {
        get_text(name) for name in find_nodes(outermost, "identifier") if name.parent.type.startswith("structured")
    }
    inaccessible_names |= {
        get_text(alias.child_by_field_name("name")) for alias in find_nodes(outermost, "alias_declaration")
    }
    for macro in identifiers.intersection(macros):
        if {"goto", "return", "break", *visible}.intersection(re.findall(r"\w+", macros[macro])):
            return None
    if identifiers & inaccessible_names or any(find_nodes(outermost, "base_class_clause")):
        return None

    parameters, template_parameters = [], []
    for name, variable in used_variables.items():
        is_const = any(get_text(node) in ("const", "constexpr") for node in variable.declaration.children)
        base = "const " * is_const + variable.type
        stars, bracket, bounds = variable.type_suffix.strip("&").partition("[")
        is_unspellable = bracket or "(" in stars or {"auto", *inaccessible_names}.intersection(re.findall(r"\w+", base))
        if is_c:
            parameters.append(f"{base} {stars} (*{name}){bracket}{bounds}")
        elif is_unspellable or ") const" in get_text(function.child_by_field_name("declarator")):
            parameters.append(f"T{len(template_parameters)}& {name}")
            template_parameters.append(f"typename T{len(template_parameters)}")
        else:
            parameters.append(f"{base}{stars}& {name}")
    body = [replace_node(name, f"(*{get_text(name)})") for name in uses] if is_c else insert_template_keywords(code)
    template_header = f"template <{', '.join(template_parameters)}>\n" if template_parameters else ""
    signature = f"{template_header}static {result} {helper}({', '.join(parameters)})"
    definition = f"{signature} {{\n  {'return ' * (result != 'void')}{rewrite_node(code, body)};"
    return definition, replace_node(code, f"{helper}({', '.join('&' * is_c + name for name in used_variables)})")


def split_into_files(files):
    """Split a single file into a header, a source file with the function and method bodies, and one with `main`."""
    if len(files) > 1:
        return files
    ((name, source),) = files.items()
    root, is_c = parse_source(source), name.endswith(".c")
    if any(find_nodes(root, "namespace_definition", "linkage_specification", "preproc_if", "preproc_ifdef")):
        return files
    header, bodies, main = [], [], []
    for node in root.named_children:
        static = remove_keywords(node, "static")
        if node.type == "function_definition" and get_text(get_declared_name(node)) == "main":
            header.append(replace_node(node, ""))
            main.append(render_with_marker(node, source))
        elif node.type == "function_definition" and "::" in get_text(get_declared_name(node)):
            header.append(replace_node(node, ""))
            bodies.append(render_with_marker(node, source))
        elif node.type == "function_definition" and is_movable(node):
            header += [*static, remove_body(node)]
            bodies.append(render_with_marker(node, source, static))
        elif node.type == "function_definition":
            header += [*remove_keywords(node, "static", "inline"), insert_before(node, "inline ")]
        elif node.type in CLASS_TYPES:
            scope = get_text(node.child_by_field_name("name"))
            for method in find_nodes(node, "function_definition"):
                if (
                    method.parent.parent == node
                    and is_movable(method)
                    and len(list(find_nodes(node, *CLASS_TYPES))) == 1
                ):
                    header.append(remove_body(method))
                    keywords = remove_keywords(method, "static", "explicit", "virtual")
                    keywords += [replace_node(specifier, "") for specifier in find_nodes(method, "virtual_specifier")]
                    bodies.append(
                        render_with_marker(
                            method, source, [*keywords, insert_before(get_declared_name(method), f"{scope}::")]
                        )
                    )
        elif node.type == "declaration" and not re.match(r"(static )?const", get_text(node)):
            if not is_c:
                header += [*static, insert_before(node, "inline ")]
                continue
            values = [variable.value for variable in iter_variables(node) if variable.value]
            header += [*static, insert_before(node, "extern ")]
            header += [Splice(value.prev_sibling.start_byte, value.end_byte, "") for value in values]
            bodies.append(rewrite_node(node, static))
    if not bodies:
        return files
    include = '#include "program.h"\n\n'
    return {
        "program.h": f"#pragma once\n{apply_splices(source, header)}",
        name.replace("main", "program"): include + "\n\n".join(bodies) + "\n",
        name: include + "".join(main) + "\n",
    }


def remove_keywords(node, *keywords):
    return [replace_node(child, "") for child in node.children if get_text(child) in keywords]


def is_movable(function):
    """Return whether `function` has a body and a signature that can be repeated verbatim in a declaration."""
    body = function.child_by_field_name("body")
    return body and not re.search(r"\b(auto|constexpr|friend|inline|operator)\b|=", get_signature(function))


def get_signature(function):
    return get_text(function)[: function.child_by_field_name("declarator").end_byte - function.start_byte]


def remove_body(function):
    return Splice(function.child_by_field_name("declarator").end_byte, function.end_byte, ";")


def render_with_marker(node, source, splices=()):
    return rewrite_node(node, splices) + get_trailing_marker(node, source)


@apply_to_each_file
def wrap_in_macro_arguments(source, prefix, is_c):
    splices = [
        replace_node(
            node, f"{'CHECKED' if node.type == 'expression_statement' else 'DECLARED'}({get_text(node)[:-1]});"
        )
        for node in iter_call_statements(parse_source(source))
    ]
    macros = ["#define CHECKED(...) do { __VA_ARGS__; } while (0)", "#define DECLARED(...) __VA_ARGS__"]
    return insert_after_includes(apply_splices(source, splices), macros) if splices else source


@apply_to_each_file
def wrap_in_macro_bodies(source, prefix, is_c):
    steps = {
        f"{prefix.upper()}_STEP{index}()": node for index, node in enumerate(iter_call_statements(parse_source(source)))
    }
    macros = [f"#define {macro} {' '.join(get_text(node)[:-1].splitlines())}" for macro, node in steps.items()]
    return insert_after_includes(
        apply_splices(source, [replace_node(node, f"{macro};") for macro, node in steps.items()]), macros
    )


def wrap_in_templates(files):
    """Convert each function and class that is fully instantiated into a template with the argument `float`."""
    if len(files) > 1 or "main.c" in files:
        return files
    ((file, source),) = files.items()
    root = parse_source(source)
    code = re.sub(NOT_CODE, "", source)
    defined = [get_text(name) for name in iter_defined_names(root)]

    def is_only_called(function):
        name = get_text(get_declared_name(function))
        references = re.findall(rf"\b{re.escape(name)}\b(\()?", code)
        return name.isidentifier() and defined.count(name) == 1 and len(references) > 1 and all(references)

    def make_body_generic(body):
        floats = [
            replace_node(node, "Real") for node in find_nodes(body, "primitive_type") if get_text(node) == "float"
        ]
        return floats + insert_template_keywords(body)

    template_header, splices = "template <typename Real = float>\n", []
    for node in root.named_children:
        body = node.child_by_field_name("body")
        if node.type == "function_definition" and get_signature(node) == "int main()":
            splices += [
                insert_before(node, template_header),
                replace_node(get_declared_name(node), "program"),
                *make_body_generic(body),
            ]
            splices += [
                insert_before(body.children[-1], "return 0;\n"),
                insert_after(node, "\n\nint main() { return program(); }"),
            ]
        elif node.type == "function_definition" and is_only_called(node):
            splices += [insert_before(node, template_header), *make_body_generic(body)]
        elif node.type in CLASS_TYPES and body and ":" not in get_text(node)[: body.start_byte - node.start_byte]:
            name = get_text(node.child_by_field_name("name"))
            methods = [
                method for method in find_nodes(body, "function_definition") if method.child_by_field_name("type")
            ]
            is_self_contained = (
                not re.search(rf"\b{name}::|(class|struct) {name};", code)
                and len(list(find_nodes(node, *CLASS_TYPES))) == 1
            )
            if (
                is_self_contained
                and all(map(is_only_called, methods))
                and not any(map(is_method, iter_variables(body)))
            ):
                splices += [
                    replace_node(identifier, f"Basic{name}")
                    for identifier in find_nodes(node, *NAME_TYPES)
                    if get_text(identifier) == name
                ]
                splices += [
                    insert_before(node, template_header),
                    *make_body_generic(body),
                    insert_after(node, f";\nusing {name} = Basic{name}<>"),
                ]
    return {file: apply_splices(source, splices)}


@apply_to_each_file
def include_missing_headers(source, prefix, is_c):
    return '#include "telemetry/counters.h"\n' + insert_after_includes(source, ["#include <absent/library.h>"])


@apply_to_each_file
def initialize_with_braces(source, prefix, is_c):
    """Replaces `(...)` and `= ...` by braces, except where that could narrow or select a list constructor."""
    root = parse_source(source)
    class_names = {get_text(node.child_by_field_name("name")) for node in find_nodes(root, *CLASS_TYPES)}

    def accepts_braces(type_name, shape=""):
        if shape and not shape.strip("*&"):
            return True
        if type_name == "auto":
            return "cv::" not in source  # `cv::Mat` has a list constructor template
        return not shape and (type_name in class_names or bool(BRACE_SAFE_TYPE.fullmatch(type_name)))

    def replace_parentheses(arguments):
        is_parenthesized = arguments and arguments.type == "argument_list"
        return (
            [replace_node(arguments.children[0], "{"), replace_node(arguments.children[-1], "}")]
            if is_parenthesized
            else []
        )

    splices, members = [], {}
    for variable in iter_variables(root):
        value, is_safe = variable.value, accepts_braces(variable.type, variable.type_suffix)
        if variable.declaration.type == "field_declaration":
            members[get_text(variable.name)] = is_safe and members.get(get_text(variable.name), True)
        if not (value and is_safe) or variable.declaration.type not in ("declaration", "field_declaration"):
            continue
        if get_text(value.prev_sibling) != "=":
            splices += replace_parentheses(value)
        elif value.type != "initializer_list" and not is_method(variable):
            splices += [replace_node(value.prev_sibling, "= {" if is_c else "{"), insert_after(value, "}")]
    for initializer in find_nodes(root, "field_initializer"):
        if members.get(get_text(initializer.children[0])):
            splices += replace_parentheses(initializer.children[-1])
    for expression in find_nodes(root, "new_expression"):
        if accepts_braces(get_text(expression.child_by_field_name("type"))):
            splices += replace_parentheses(expression.child_by_field_name("arguments"))
    return apply_splices(source, splices)
