"""Select and precompile the external headers that a file is parsed with."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from ortlint.frontend import arguments
from ortlint.frontend.headers import bundled, standard
from ortlint.frontend.headers.layers import Layers, format_include
from ortlint.frontend.headers.precompiled import PrecompiledHeader
from ortlint.frontend.headers.umbrella import add_umbrella_layers, find_umbrella_directories
from ortlint.frontend.inputs import Inputs
from ortlint.project.libraries import LIBRARIES, ORT_SDK

_WIDE_STRING = re.compile(rb"wstring|wchar_t")


@dataclass(frozen=True)
class ParseOptions:
    """The decisions that are revised when a parse has errors.

    A superset of what the file includes is declared ahead of it. `minimal_headers` leaves all but the core of the
    standard library to the file's own includes, and `all_standard_headers` adds the rest of the standard library.
    `hidden_names` are names of the project's that only a newer ORT or OpenCV than the project's has too.
    `added_namespaces` get their stub headers, for code that includes a library through a header that is absent.
    `library_bodies` keeps the function bodies of the standard library, so that errors in instantiations are reported.
    """

    standard: int
    use_sdk: bool
    minimal_headers: bool = False
    all_standard_headers: bool = False
    hidden_names: frozenset[str] = frozenset()
    added_namespaces: frozenset[str] = frozenset()
    library_bodies: bool = False


@dataclass(frozen=True)
class Environment:
    """The arguments and headers of a parse. `contents` override files on disk and include `generated`.

    `prelude` lists the headers to include first, and `ort_headers` the ORT headers in use. Including one of the
    `precompiled_files` has no effect.
    """

    search: tuple[str, ...]
    macros: tuple[str, ...]
    precompiled: PrecompiledHeader | None
    precompiled_files: set[str]
    contents: dict[str, bytes]
    generated: dict[str, bytes]
    prelude: tuple[str, ...]
    ort_headers: tuple[str, ...]

    @property
    def arguments(self) -> tuple[str, ...]:
        return *self.search, *self.macros, *(self.precompiled.arguments if self.precompiled else ())

    def add_placeholders(self, text: str) -> Environment:
        if not text:
            return self
        added = {bundled.PLACEHOLDERS: text.encode()}
        return replace(
            self, contents=self.contents | added, generated=self.generated | added, prelude=(*self.prelude, *added)
        )


def choose_initial_options(inputs: Inputs) -> ParseOptions:
    uses_cxx20 = not inputs.flags.standard and standard.uses_cxx20(inputs)
    version = inputs.flags.standard or (arguments.NEWEST_STANDARD if uses_cxx20 else arguments.DEFAULT_STANDARD)
    has_sdk = all(inputs.find_sdk_header(name) for name in (ORT_SDK.c_header, _get_main_ort_header(inputs)))
    return ParseOptions(max(version, arguments.DEFAULT_STANDARD), use_sdk=has_sdk and not _passes_wide_paths(inputs))


def _passes_wide_paths(inputs: Inputs) -> bool:
    """Return True for Windows code that creates a session, whose wide path only the built-in headers accept."""
    content = inputs.project_files[inputs.main].content
    return bool(inputs.flags.macros.get("_WIN32") and b"Session" in content and _WIDE_STRING.search(content))


def prepare_environment(inputs: Inputs, options: ParseOptions, cache_directory: Path) -> Environment:
    language = arguments.build_language_arguments(inputs, options.standard)
    layers = Layers(
        inputs,
        (*language, *arguments.build_standard_library_arguments(inputs)),
        cache_directory,
        bodies=options.library_bodies,
    )
    ort = _OrtHeaders(inputs, options.use_sdk)
    ort_headers = tuple(map(ort.resolve_path, [_get_main_ort_header(inputs), *inputs.ort_includes.values()]))
    stubs = [path for name in sorted(options.added_namespaces) for path in bundled.NAMESPACE_HEADERS[name]]
    prelude = (*_select_dialect_headers(inputs), *stubs, *_add_external_layers(layers, inputs, options, ort_headers[0]))
    forwarded = inputs.forwarded | ort.build_forwarding_map()
    generated = {path: format_include(target).encode() for path, target in forwarded.items()}
    contents = (
        inputs.overlays
        | {path: text.content for path, text in inputs.project_files.items() if text.rewritten}
        | generated
    )
    search, macros = (*language, *arguments.build_search_arguments(inputs)), arguments.build_macro_arguments(inputs)
    files = layers.files | {path for path, target in forwarded.items() if target in layers.files}
    return Environment(search, macros, layers.top, files, contents, generated, prelude, ort_headers)


def _add_external_layers(layers: Layers, inputs: Inputs, options: ParseOptions, ort_header: str) -> list[str]:
    """Add to `layers`, from most to least widely shared. Return the required headers that could not be added."""
    is_cxx, standard_headers = inputs.job.language != "c", standard.select_included_headers(inputs)
    if is_cxx and options.all_standard_headers:
        standard_headers |= standard.select_all_headers(inputs, options.standard)
    if options.minimal_headers:
        layers.add_standard_headers(standard.CORE if is_cxx else ())
        layers.add_standard_headers(standard_headers)
        return []

    if is_cxx:
        layers.add_standard_headers(standard.select_base_headers(options.standard))
        for library, directory in find_umbrella_directories(inputs).items():
            add_umbrella_layers(layers, inputs, library, directory, options.hidden_names)
    layers.add_standard_headers(standard.complete_groups(standard_headers, options.standard))
    needed = []
    if inputs.ort_includes or any(text.mentions_ort for text in inputs.project_files.values()):
        added = layers.add_library(
            format_include(ort_header),
            [os.path.dirname(ort_header)],
            hidden_names=options.hidden_names,
            follows_platform=not options.use_sdk,
        )
        if not added and not inputs.ort_includes:
            needed.append(ort_header)
    for directory, headers in inputs.libraries.items():
        directories = [directory, *inputs.flags.system_directories, *inputs.flags.sysroot_directories]
        layers.add_library("".join(map(format_include, headers)), directories, must_be_clean=True)
    return needed


def _select_dialect_headers(inputs: Inputs) -> list[str]:
    """Return the headers that define the keywords of unavailable compilers and frameworks."""
    conditions = {
        "cuda.h": inputs.job.language == "cuda",
        "objc.h": inputs.job.language == "objective-c++",
        **{
            library.prelude: any(map(library.header_pattern.search, inputs.missing))
            for library in LIBRARIES
            if library.prelude
        },
    }
    return [os.path.join(bundled.PRELUDE, name) for name, is_required in conditions.items() if is_required]


def _get_main_ort_header(inputs: Inputs) -> str:
    return ORT_SDK.c_header if inputs.job.language == "c" or inputs.wraps_ort_c_api else ORT_SDK.cxx_header


class _OrtHeaders:
    """Resolves every include of an ORT header to one set of files: the SDK's or the built-in ones."""

    def __init__(self, inputs: Inputs, use_sdk: bool) -> None:
        self._inputs = inputs
        self._use_sdk = use_sdk

    def resolve_path(self, name: str) -> str:
        sdk_path = self._inputs.find_sdk_header(name) if self._use_sdk else None
        if sdk_path and name.endswith(ORT_SDK.provider_suffix) and self._inputs.has_missing_dependencies(sdk_path):
            sdk_path = None
        return sdk_path or os.path.join(bundled.ORT, name)

    def build_forwarding_map(self) -> dict[str, str]:
        # A header that only one set has must find the main headers of the set in use.
        main_headers = {
            path: name
            for name in (ORT_SDK.c_header, ORT_SDK.cxx_header)
            for path in (os.path.join(bundled.ORT, name), self._inputs.find_sdk_header(name))
            if path
        }
        targets = {path: self.resolve_path(name) for path, name in (self._inputs.ort_includes | main_headers).items()}
        return {path: target for path, target in targets.items() if path != target}
