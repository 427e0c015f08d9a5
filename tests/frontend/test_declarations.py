"""The built-in declarations parse, accept code written for any release, and agree with the real headers."""

import re
from pathlib import Path

import pytest
from frontend.declarations import (
    BUILT_IN,
    collect_declarations,
    collect_errors,
    format_includes,
    format_optional_includes,
    get_signature,
    list_headers,
    parse_code,
)

from ortlint.frontend.headers import bundled
from ortlint.project.libraries import MANIFESTS

SAMPLES = sorted((Path(__file__).parent / "samples").iterdir())
CXX_LIBRARIES = format_includes(*(name for directory in BUILT_IN for name in list_headers(directory)))
C_LIBRARIES = format_includes(
    *(name for name in list_headers(bundled.ORT) if re.search(r"_c_api|_factory|_keys", name)),
    *(name for name in list_headers(MANIFESTS["extra"].stub_directory) if re.fullmatch(r"\w+\.h", name)),
)
LIBCXX = format_includes(*(name for name in list_headers(bundled.LIBCXX) if re.fullmatch(r"[a-z][a-z_]*", name)))
ORT = format_optional_includes(
    "onnxruntime_cxx_api.h",
    "experimental_onnxruntime_cxx_api.h",
    "onnxruntime_env_config_keys.h",
    "onnxruntime_ep_device_ep_metadata_keys.h",
    "onnxruntime_training_cxx_api.h",
    "onnxruntime_run_options_config_keys.h",
    "onnxruntime_session_options_config_keys.h",
)

OMITTED_NAMES = re.compile(
    r"""^Ort::detail::(?!\w+Impl::) | GetValueImpl | ::Base$ | __place  # never referenced by programs
    | ^Ort::FinalizeModelEditorSession                                # a misplaced definition in the real header
    | ^Ort::B?Float16_t::value                                        # inherited in the built-in declarations
    | ^(Ort\w+Options|Ort::CustomOpConfigs)::(Ort\w+Options|CustomOpConfigs)$  # implicit as built in
    """,
    re.VERBOSE,
)
# These signatures changed between releases, or accept the same calls through different overloads.
CHANGED_SIGNATURES = re.compile(
    r"Ort::(KernelContext::GetAllocator|\w+::SetShapeInferFn|(\w+_t|Value|ModelMetadata)::\2)$"
)


@pytest.mark.parametrize("standard", ["c99", "c23", "c++11", "c++23"])
def test_all_headers_parse_without_system_headers(standard):
    libraries = LIBCXX + CXX_LIBRARIES if "++" in standard else C_LIBRARIES
    assert collect_errors(format_includes(*list_headers(bundled.LIBC)) + libraries, standard) == []


@pytest.mark.parametrize("standard", ["c99", "c++11", "c++23"])
def test_libraries_parse_with_system_headers(standard):
    if collect_errors(format_includes("vector" if "++" in standard else "stdio.h"), standard, system=True):
        pytest.skip("needs the headers of a C and C++ compiler")
    assert collect_errors(CXX_LIBRARIES if "++" in standard else C_LIBRARIES, standard, system=True) == []


def test_c_headers_are_self_contained():
    codes = [format_includes(name) for name in list_headers(bundled.LIBC)] + C_LIBRARIES.splitlines(keepends=True)
    assert [error for code in codes for error in collect_errors(code, "c11")] == []


@pytest.mark.parametrize("version", [7, 21])
def test_api_version_is_configurable(version):
    code = f"{ORT}using namespace Ort;\nstruct Model {{}};\nModel own;\nstatic_assert(ORT_API_VERSION == {version});"
    assert collect_errors(code, "c++17", f"-DORT_API_VERSION={version}", bodies=False) == []


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_typical_code_compiles(sample):
    assert (
        collect_errors(
            sample.read_text(), "c11" if sample.suffix == ".c" else "c++20" if sample.stem == "standard" else "c++17"
        )
        == []
    )


@pytest.fixture(scope="module")
def built_in_declarations():
    return collect_declarations(parse_code(ORT, "c++17", bodies=False))


@pytest.fixture(scope="module")
def real_declarations(sdk):
    found = collect_declarations(parse_code(ORT, "c++17", bodies=False, directories=[sdk]))
    assert {"OrtApi::Run", "Ort::detail::SessionImpl::Run", "ORT_ENABLE_ALL"} <= found.keys()
    return {name: cursors for name, cursors in found.items() if not OMITTED_NAMES.search(name)}


def test_every_real_name_is_declared(built_in_declarations, real_declarations):
    assert sorted(real_declarations.keys() - built_in_declarations.keys()) == []


def test_every_real_overload_is_declared(built_in_declarations, real_declarations):
    missing = [
        (name, expected_signature)
        for name, cursors in real_declarations.items()
        for expected_signature in filter(None, map(get_signature, cursors))
        if not CHANGED_SIGNATURES.match(name)
        and not any(
            built_in_signature.is_compatible_with(expected_signature)
            for built_in_signature in filter(None, map(get_signature, built_in_declarations[name]))
        )
    ]
    assert missing == []


def test_enumerator_values_match_real_headers(built_in_declarations, real_declarations):
    enumerators = [name for name, (first, *_) in real_declarations.items() if first.kind.name == "ENUM_CONSTANT_DECL"]
    values = [
        {name: found[name][0].enum_value for name in enumerators}
        for found in (built_in_declarations, real_declarations)
    ]
    assert values[0] == values[1]


def test_move_only_classes_match_real_headers(sdk, real_declarations):
    kinds = ("STRUCT_DECL", "TYPE_ALIAS_DECL")
    templates = ("Ort::Global", "Ort::TypeToTensorType")
    classes = [
        name
        for name, cursors in real_declarations.items()
        if re.fullmatch(r"Ort::\w+", name) and name not in templates and all(c.kind.name in kinds for c in cursors)
    ]
    traits = ("copy_constructible", "copy_assignable", "move_constructible", "move_assignable")
    trait_expressions = [f"std::is_{trait}_v<{name}>" for name in classes for trait in traits]
    code = (
        ORT
        + "enum Answers {"
        + ",".join(f"answer{n} = {expression}" for n, expression in enumerate(trait_expressions))
        + "};"
    )

    def evaluate_traits(**options):
        cursors = parse_code(code, "c++17", bodies=False, **options).cursor.get_children()
        enumeration = next(cursor for cursor in cursors if cursor.spelling == "Answers")
        return dict(
            zip(trait_expressions, (enumerator.enum_value for enumerator in enumeration.get_children()), strict=True)
        )

    expected = evaluate_traits(directories=[sdk])
    assert not expected["std::is_copy_constructible_v<Ort::Value>"]
    assert expected["std::is_copy_constructible_v<Ort::ConstValue>"]
    assert evaluate_traits() == expected
