"""Select the standard headers to precompile. They come in fixed groups, so that all projects share the layers."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ortlint.frontend.directives import ScannedFile
from ortlint.frontend.inputs import Inputs
from ortlint.source.lexer import mask_non_code

_CORE = """algorithm array cmath cstddef cstdint cstdio cstdlib cstring functional initializer_list iosfwd iterator
    limits memory new stdexcept string string_view tuple type_traits unordered_map utility variant vector"""
_COMMON = """atomic cassert cctype cerrno cfloat chrono cinttypes climits condition_variable cstdarg ctime cwchar deque
    exception fstream iomanip ios iostream istream list locale map mutex numeric optional ostream queue ratio set
    shared_mutex sstream stack streambuf system_error thread typeindex typeinfo unordered_set version"""
_RARE = "any bitset charconv codecvt complex filesystem forward_list future random regex"
_COMMON_SINCE_CXX20 = "bit compare concepts numbers source_location span"
_RARE_SINCE_CXX20 = """barrier coroutine expected flat_map flat_set format latch mdspan print ranges semaphore
    stop_token syncstream"""
CORE, COMMON, RARE, COMMON_SINCE_CXX20, RARE_SINCE_CXX20 = (
    frozenset(names.split()) for names in (_CORE, _COMMON, _RARE, _COMMON_SINCE_CXX20, _RARE_SINCE_CXX20)
)
SINCE_CXX20 = COMMON_SINCE_CXX20 | RARE_SINCE_CXX20

# These wrap the C library's headers, which are too small to benefit and declare names that a project may use.
_C_WRAPPERS = frozenset(
    ["cfenv", "ciso646", "clocale", "csetjmp", "csignal", "cstdalign", "cstdbool", "cuchar", "cwctype"]
)
_X86_INTRINSICS = re.compile(r"(\wmm|x86)?intrin\.h")
_AVX512_USAGE = re.compile(rb"_m(?:m?512|mask|m(?:256)?_mask)")

# Code that needs a rare header or C++20. Predicting this from the text saves a parse that is certain to fail.
_RARE_USAGE = re.compile(
    rb"std::(?:(?:shared_)?future|promise|async|packaged_task|w?regex\w*|filesystem|any|bitset|complex|forward_list"
    rb"|mt19937\w*|random_device|\w+_distribution|wstring_convert|(?:to|from)_chars)\b"
)
_CXX20_USAGE = re.compile(
    rb"std::(?:span<|ranges::|views::|jthread\b|bit_cast<|numbers::|memory_order::(?!memory))"
    rb"|requires(?<=\srequires)[\s(]+std::|concept(?<=\sconcept) \w+\s*=|operator ?<=>"
)


def uses_cxx20(inputs: Inputs) -> bool:
    """Return True if `inputs` use a header or a feature of C++20 outside any `#if`."""
    return any(map(inputs.standard_headers.get, SINCE_CXX20)) or _has_usage(inputs, _CXX20_USAGE)


def _has_usage(inputs: Inputs, pattern: re.Pattern[bytes]) -> bool:
    return any(_has_unconditional_match(text, pattern) for text in inputs.project_files.values())


@lru_cache(maxsize=2048)
def _has_unconditional_match(text: ScannedFile, pattern: re.Pattern[bytes]) -> bool:
    return bool(pattern.search(text.content) and pattern.search(mask_non_code(text.get_unconditional_content())))


def select_base_headers(standard: int) -> frozenset[str]:
    """Return the headers of the lowest layer. Before C++20, those of later standards are empty."""
    return CORE | COMMON | (COMMON_SINCE_CXX20 if standard >= 20 else SINCE_CXX20)


def select_included_headers(inputs: Inputs) -> frozenset[str]:
    """Return the standard and compiler headers that `inputs` include and that are worth precompiling."""
    names = {name for name in inputs.standard_headers if "." not in name and inputs.job.language != "c"} - _C_WRAPPERS
    if inputs.job.language != "c" and RARE.isdisjoint(names) and _has_usage(inputs, _RARE_USAGE):
        names |= RARE
    if any(map(_X86_INTRINSICS.fullmatch, inputs.standard_headers)):
        uses_avx512 = any(_AVX512_USAGE.search(text.content) for text in inputs.project_files.values())
        names.add("immintrin.h" if uses_avx512 or inputs.libraries else "nmmintrin.h")
    return frozenset(names)


def select_all_headers(inputs: Inputs, standard: int) -> frozenset[str]:
    """Return the headers for code that omits includes. Without `valarray`, their layer is that of the rare group."""
    uses_valarray = any(b"valarray" in text.content for text in inputs.project_files.values())
    return select_base_headers(standard).union(RARE, ["valarray"] if uses_valarray else [])


def complete_groups(names: Iterable[str], standard: int) -> frozenset[str]:
    """Return `names` and, if one of them is a rare header, all rare headers."""
    rare = RARE | RARE_SINCE_CXX20 if standard >= 20 else RARE
    return frozenset(names) if rare.isdisjoint(names) else rare.union(names)
