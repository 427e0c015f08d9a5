"""Reparse a file a bounded number of times, with options and placeholders inferred from its errors."""

from collections.abc import Sequence
from copy import copy, deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import override

from ortlint.frontend.clang import libclang
from ortlint.frontend.clang.libclang import CompileError
from ortlint.frontend.headers import bundled
from ortlint.frontend.headers.environment import ParseOptions, choose_initial_options
from ortlint.frontend.headers.precompiled import discard_draft
from ortlint.frontend.headers.prefix_header import Segment, find_segments
from ortlint.frontend.headers.prefix_layers import Prefix, PrefixLayer
from ortlint.frontend.inputs import Inputs
from ortlint.frontend.parse import ParseResult, parse_file, parse_segment
from ortlint.frontend.recovery.casts import rewrite_rejected_casts
from ortlint.frontend.recovery.placeholders.infer import infer_placeholders
from ortlint.frontend.recovery.placeholders.libraries import add_library_headers
from ortlint.frontend.recovery.placeholders.namespaces import infer_using_directives
from ortlint.frontend.recovery.placeholders.render import render_additions, render_placeholders
from ortlint.frontend.recovery.placeholders.user_models import apply_user_models
from ortlint.frontend.recovery.prefix_recovery import RecoveryState, recover_prefix
from ortlint.frontend.recovery.strategies import RECOVERY_STRATEGIES, RecoveryStrategy

_MAX_PLACEHOLDER_ITERATIONS = 4


def parse_with_recovery(inputs: Inputs, cache_directory: Path, *, library_bodies: bool = False) -> ParseResult:
    return start_recovery(inputs, cache_directory, library_bodies=library_bodies).find_best_parse()


def start_recovery(inputs: Inputs, cache_directory: Path, *, library_bodies: bool = False) -> Recovery:
    """Recover the prefix of `inputs`, and return the recovery of the rest."""
    options = replace(choose_initial_options(inputs), library_bodies=library_bodies)
    segments = find_segments(inputs)
    state = recover_prefix(segments, options, cache_directory, partial(_recover_segment, cache_directory))
    return Recovery(inputs, cache_directory, segments, state)


def _recover_segment(cache_directory: Path, segments: Sequence[Segment], previous: RecoveryState) -> RecoveryState:
    """Return the state after the last of `segments`, given the `previous` state before it."""
    return _SegmentRecovery(segments[-1], cache_directory, segments[:-1], previous).compute_state()


class Recovery:
    """The recovery of the code in `inputs` that follows `segments`, starting from their `state`."""

    def __init__(
        self, inputs: Inputs, cache_directory: Path, segments: Sequence[Segment], state: RecoveryState
    ) -> None:
        self._inputs = inputs
        self._cache_directory = cache_directory
        self._initial_options = state.options
        self._prefix = Prefix(segments, state.layers)
        self._harmful_strategies = state.harmful_strategies
        self._prefix_unknowns = state.unknowns
        self._unknowns = deepcopy(state.unknowns)
        self._placeholders = ""
        """The declarations of the unknown names that `_prefix` does not declare."""

    def _parse(self, options: ParseOptions) -> ParseResult:
        return parse_file(self._inputs, options, self._cache_directory, self._placeholders, self._prefix)

    def _parse_with_best_options(self) -> ParseResult:
        best = self._parse(self._initial_options)
        for index, strategy in enumerate(RECOVERY_STRATEGIES):
            matching_errors = [] if index in self._harmful_strategies else self._select_matching_errors(strategy, best)
            if matching_errors and (options := strategy.apply(best.options, matching_errors)) != best.options:
                other = self._parse(options)
                breaks_prefix = len(other.prefix_errors) > len(best.prefix_errors)
                if len(self._select_matching_errors(strategy, other)) < len(matching_errors) and not breaks_prefix:
                    best = other
                elif breaks_prefix or len(other.errors) > len(best.errors):
                    self._harmful_strategies |= {index}
        return best

    def _select_matching_errors(self, strategy: RecoveryStrategy, parsed: ParseResult) -> list[CompileError]:
        """Return the errors that `strategy` applies to. No option resolves a conflict with a placeholder."""
        return [
            error
            for error in parsed.errors
            if strategy.applies_to(error, self._inputs)
            and not any(path.startswith(bundled.PLACEHOLDERS) for path in error.note_paths)
        ]

    def reparse(self, inputs: Inputs) -> ParseResult:
        """Return the best parse of `inputs`, in which code is appended to the main file. This recovery is unchanged."""
        recovery = copy(self)
        recovery._inputs, recovery._unknowns = inputs, deepcopy(self._unknowns)
        return recovery.find_best_parse()

    def find_best_parse(self) -> ParseResult:
        try:
            parsed = self._parse_with_best_options()
        finally:
            discard_draft()
        options = self._initial_options = parsed.options
        for _ in range(_MAX_PLACEHOLDER_ITERATIONS):
            if not self._infer_from_errors(parsed):
                break
            del parsed  # frees the translation unit before the next is parsed
            parsed = self._parse(options)
        return parsed

    def _infer_from_errors(self, parsed: ParseResult, *, recovers_any_error: bool = False) -> bool:
        """Update the placeholders from the errors of `parsed`. Return True if another parse may have fewer errors."""
        inputs, language = self._inputs, self._inputs.job.language
        errors = [error for error in parsed.errors if error.path in inputs.project_files]
        if not any(recovers_any_error or self._should_recover(error, parsed) for error in errors):
            return False
        earlier_unknowns = deepcopy(self._unknowns)
        infer_placeholders(self._unknowns, errors, inputs)
        if language != "c":
            infer_using_directives(self._unknowns, parsed.environment)
            add_library_headers(self._unknowns, inputs)
        apply_user_models(self._unknowns, errors, inputs)
        has_new_content = rewrite_rejected_casts(errors, inputs)
        if not has_new_content and render_additions(self._unknowns, earlier_unknowns, language) == "":
            return False
        # A template in the prefix reports an unknown function only when it is instantiated, but must see it earlier.
        has_late_name = any(error.path in parsed.prefix_files and "undeclared" in error.message for error in errors)
        self._update_placeholders(rebuilds_prefix=has_late_name and bool(self._prefix.layers))
        return True

    def _update_placeholders(self, *, rebuilds_prefix: bool) -> None:
        """Declare the new unknown names after the prefix, or rebuild the prefix if one of its own has changed."""
        language, segments = self._inputs.job.language, self._prefix.segments
        additions = None if rebuilds_prefix else render_additions(self._unknowns, self._prefix_unknowns, language)
        if additions is None:  # without a prefix, `_prefix_unknowns` is empty and everything is an addition
            # The file's own names stay after the prefix, so that correcting one does not rebuild it again.
            self._prefix_unknowns = self._unknowns.copy_without_new_names(
                self._unknowns if rebuilds_prefix else self._prefix_unknowns
            )
            layer = PrefixLayer(len(segments) - 1, render_placeholders(self._prefix_unknowns, language))
            self._prefix = Prefix(segments, (layer,))
            additions = render_additions(self._unknowns, self._prefix_unknowns, language)
        self._placeholders = additions or ""

    def _should_recover(self, error: CompileError, parsed: ParseResult) -> bool:
        """Return False for an error in a function body in a non-ORT header, which affects only one statement."""
        if error.path == self._inputs.main or self._inputs.project_files[error.path].mentions_ort:
            return True
        return not libclang.is_in_function_body(error, parsed.tu)


class _SegmentRecovery(Recovery):
    """The recovery of `segment`, which follows `segments` in a prefix."""

    def __init__(
        self, segment: Segment, cache_directory: Path, segments: Sequence[Segment], state: RecoveryState
    ) -> None:
        super().__init__(segment.inputs, cache_directory, segments, state)
        self._segments = [*segments, segment]

    def compute_state(self) -> RecoveryState:
        parsed = self._parse_with_best_options()
        options = parsed.options
        for iteration in range(_MAX_PLACEHOLDER_ITERATIONS):
            # Any includer may need one of the segment's helpers, so every error counts once.
            if not self._infer_from_errors(parsed, recovers_any_error=iteration == 0):
                break
            if iteration < _MAX_PLACEHOLDER_ITERATIONS - 1:
                del parsed
                parsed = self._parse(options)
        return RecoveryState(options, self._unknowns, self._get_layers(), self._harmful_strategies)

    @override
    def _parse(self, options: ParseOptions) -> ParseResult:
        return parse_segment(options, self._cache_directory, Prefix(self._segments, self._get_layers()))

    def _get_layers(self) -> tuple[PrefixLayer, ...]:
        return *self._prefix.layers, PrefixLayer(len(self._prefix.segments), self._placeholders)
