"""A stack of precompiled headers that is equivalent to the project's own includes of them.

Keep it shallow: with more than four layers, clang merges their lookup tables in each parse, which takes 12 ms.
"""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ortlint.frontend import arguments
from ortlint.frontend.headers import bundled
from ortlint.frontend.headers.precompiled import Layer, PrecompiledHeader, precompile_layer
from ortlint.frontend.inputs import Inputs

# A library is precompiled for the one target that ortlint parses for. Its assertions do not matter.
_PLATFORM_MACRO = re.compile(r"_|WIN(32|64)$|ANDROID$|NDEBUG$")
# Preludes that reduce the parse time of code that uses a standard header.
_OPTIMIZED_PRELUDES = frozendict(
    {"vector": "containers.h", "format": "format.h", "print": "format.h", "nmmintrin.h": "intrinsics.h"}
)
# Declarations that the bundled libc++ lacks, by the standard header that should have them.
_SUPPLEMENTS = frozendict({"functional": "move_only_function.h", "ranges": "views.h"})


class Layers:
    def __init__(
        self, inputs: Inputs, common_arguments: tuple[str, ...], cache_directory: Path, *, bodies: bool
    ) -> None:
        self._bodies = bodies
        self._inputs = inputs
        self._common_arguments = common_arguments
        self._cache_directory = cache_directory
        self.top: PrecompiledHeader | None = None
        self._standard_headers: set[str] = set()
        self.files: set[str] = set()

    def add_standard_headers(self, names: Iterable[str]) -> None:
        if new := set(names) - self._standard_headers:
            preludes = sorted({_OPTIMIZED_PRELUDES[name] for name in new & _OPTIMIZED_PRELUDES.keys()})
            preludes += sorted(_SUPPLEMENTS[name] for name in new & _SUPPLEMENTS.keys())
            lines = [format_include(os.path.join(bundled.PRELUDE, name)) for name in preludes]
            text = "".join(lines + [f"#include <{name}>\n" for name in sorted(new)])
            self.top = self._precompile_layer(Layer(text, self._common_arguments, bodies=self._bodies))
            self._standard_headers |= new
            self.files.update(os.path.join(bundled.LIBCXX, name) for name in new)

    def add_library(
        self,
        text: str,
        directories: Sequence[str],
        *,
        hidden_names: Iterable[str] = (),
        namespace: str = "",
        follows_platform: bool = False,
        must_be_clean: bool = False,
    ) -> bool:
        """Precompile the includes in `text`, unless reading them before the project's code could change their meaning.

        Their declarations of `hidden_names` are renamed. The layer lists the members of `namespace`. Return whether
        it was added.
        """
        library_arguments = *self._common_arguments, *arguments.repeat_option("-isystem", directories)
        layer = self._precompile_layer(Layer(text, library_arguments, namespace=namespace))
        configuration_macros = layer.tested_macros - layer.defined_macros
        if any(
            not configuration_macros.isdisjoint(project_file.defines)
            for project_file in self._inputs.project_files.values()
        ):
            return False
        macros = {name: f"{name}=ortlint_{name}" for name in hidden_names} | {
            name: argument
            for name, argument in self._inputs.flags.macros.items()
            if argument and name in layer.tested_macros and (follows_platform or not _PLATFORM_MACRO.match(name))
        }
        if macros:
            layer = self._precompile_layer(
                Layer(_wrap_with_macros(text, macros), library_arguments, namespace=namespace)
            )
        if must_be_clean and layer.errors:
            return False
        self.top = layer
        self.files.update(layer.sources)
        return True

    def _precompile_layer(self, layer: Layer) -> PrecompiledHeader:
        return precompile_layer(layer, self.top, self._cache_directory)


def format_include(path: str) -> str:
    return f'#include "{path}"\n'


def _wrap_with_macros(text: str, macros: Mapping[str, str]) -> str:
    """Define `macros`, which maps names to `-D` arguments, before `text` and undefine them after it."""
    for name, argument in sorted(macros.items()):
        head, equals, body = argument.partition("=")
        text = f"#define {head} {body if equals else 1}\n{text}#undef {name}\n"
    return text
