"""Cache the recovery of each segment of a prefix, for all the files that start with the same headers.

The state of a segment is a function of its cache key, so neither the cache nor the order of jobs changes a result.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from msgspec import Struct

from ortlint.cache import HEADERS_DIRECTORY, compute_key, get_stat_signature, load_record, lock_record, save_record
from ortlint.frontend.headers.environment import ParseOptions, prepare_environment
from ortlint.frontend.headers.prefix_header import Segment
from ortlint.frontend.headers.prefix_layers import PrefixLayer
from ortlint.frontend.recovery.placeholders.unknowns import Unknowns
from ortlint.project.probes import resolve_probes
from ortlint.version_digest import compute_frontend_digest

_LOCK_TIMEOUT_SECONDS = 30  # well below the time after which a worker counts as blocked


class RecoveryState(Struct, frozen=True):
    """The parse options and unknown names of a prefix, and the `layers` that declare those names.

    `harmful_strategies` are the indices of the strategies that add errors to it.
    """

    options: ParseOptions
    unknowns: Unknowns
    layers: tuple[PrefixLayer, ...] = ()
    harmful_strategies: frozenset[int] = frozenset()


def recover_prefix(
    segments: Sequence[Segment],
    options: ParseOptions,
    cache_directory: Path,
    recover: Callable[[Sequence[Segment], RecoveryState], RecoveryState],
) -> RecoveryState:
    """Return the state after `segments`. `recover` computes it from the state before the last segment."""
    if not segments:
        return RecoveryState(options, Unknowns())
    key = segments[-1].inputs.cache.get_result(
        (RecoveryState, *segments, options, cache_directory),
        partial(_compute_state_key, segments, options, cache_directory),
    )
    path = cache_directory / HEADERS_DIRECTORY / key.hex()
    if state := load_record(path, RecoveryState):
        return state
    with ExitStack() as locks:
        # The workers start with the same headers, and would each recover them.
        with suppress(OSError):
            locks.enter_context(lock_record(path, _LOCK_TIMEOUT_SECONDS))
        if (state := load_record(path, RecoveryState)) is None:
            state = recover(segments, recover_prefix(segments[:-1], options, cache_directory, recover))
            with suppress(OSError):
                save_record(path, state)
    return state


def _compute_state_key(segments: Sequence[Segment], options: ParseOptions, cache_directory: Path) -> bytes:
    inputs = segments[-1].inputs
    contents = {path: text.content for path, text in inputs.project_files.items()}
    arguments = prepare_environment(inputs, options, cache_directory).arguments
    return compute_key(
        [(segment.headers, segment.inputs.job) for segment in segments],
        options,
        contents,
        inputs.include_targets,
        {path: get_stat_signature(path) for path in inputs.external},
        arguments,
        resolve_probes(contents, arguments),
        compute_frontend_digest(),
    )
