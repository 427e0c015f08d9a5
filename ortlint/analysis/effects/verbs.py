"""The table of model verbs. No other code tests the name of a verb."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from ortlint.analysis.effects import (
    callbacks,
    capacities,
    containers,
    copy_on_write,
    membership,
    outcomes,
    ownership,
    queries,
    queues,
    shapes,
    strings,
    tasks,
    transfers,
    unions,
    values,
    views,
    weak_pointers,
)
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.program.verb_traits import VerbTrait
from ortlint.models.effects import Effect


class Verb(NamedTuple):
    apply: Callable[[CallSite, Effect], None]
    traits: VerbTrait = VerbTrait.NONE


_RECORDS_FACT = VerbTrait.READ_ONLY | VerbTrait.KEEPS_DEFAULT_CHECKS
_UPDATES_KEYS = _RECORDS_FACT | VerbTrait.UPDATES_KEYS

VERBS: Mapping[str, Verb] = {
    "adapts": Verb(views.apply_adapt),
    "admits": Verb(membership.apply_admission, VerbTrait.FORKS | VerbTrait.KEEPS_DEFAULT_CHECKS),
    "adopts": Verb(ownership.apply_adopt, VerbTrait.TAKES_OBJECT),
    "allocate": Verb(ownership.apply_allocate, VerbTrait.ALLOCATES),
    "annotate": Verb(shapes.apply_annotate),
    "appends": Verb(partial(queues.apply_at_position, containers.apply_append), VerbTrait.CONSTRUCTS),
    "assigns": Verb(ownership.apply_assign),
    "await": Verb(tasks.apply_await, VerbTrait.WAITS),
    "borrows": Verb(transfers.apply_borrow, VerbTrait.BORROWS),
    "boxes": Verb(ownership.apply_box, VerbTrait.TAKES_OBJECT),
    "calls": Verb(ownership.apply_call, VerbTrait.CALLS),
    "clear": Verb(containers.apply_clear),
    "collects": Verb(partial(queues.apply_at_position, views.apply_collect)),
    "compares": Verb(partial(strings.apply_comparison, operator="<=>"), VerbTrait.KEEPS_DEFAULT_CHECKS),
    "completes": Verb(callbacks.apply_completion, VerbTrait.KEEPS_DEFAULT_CHECKS),
    "constructs": Verb(ownership.apply_construct, VerbTrait.CONSTRUCTS),
    "consumes": Verb(transfers.apply_consume, VerbTrait.TAKES_OBJECT),
    "contains": Verb(membership.apply_lookup, _RECORDS_FACT),
    "copy": Verb(containers.apply_copy),
    "counts": Verb(containers.apply_count, VerbTrait.QUERY),
    "creates": Verb(ownership.apply_create),
    "decide": Verb(outcomes.apply_decide, VerbTrait.FORKS),
    "delivers": Verb(transfers.apply_deliver),
    "detach": Verb(copy_on_write.apply_detach),
    "disown": Verb(tasks.apply_disown),
    "differs": Verb(partial(strings.apply_comparison, operator="!="), VerbTrait.KEEPS_DEFAULT_CHECKS),
    "dispatches": Verb(unions.apply_dispatch, VerbTrait.CALLS),
    "encodes": Verb(outcomes.apply_error_code, _RECORDS_FACT),
    "end": Verb(membership.apply_end, _RECORDS_FACT),
    "equals": Verb(partial(strings.apply_comparison, operator="=="), VerbTrait.KEEPS_DEFAULT_CHECKS),
    "erase": Verb(partial(queues.erase_at_position, containers.apply_erase)),
    "excludes": Verb(partial(membership.apply_key_update, is_member=False), _UPDATES_KEYS),
    "expect": Verb(outcomes.apply_expect),
    "extracts": Verb(values.apply_extract),
    "fail": Verb(outcomes.apply_fail),
    "fills": Verb(ownership.apply_fill),
    "forget": Verb(ownership.apply_forget),
    "free": Verb(ownership.apply_free, VerbTrait.FREES),
    "gathers": Verb(partial(ownership.apply_construct, is_aggregate=True)),
    "grow": Verb(containers.apply_grow),
    "guard": Verb(tasks.apply_guard),
    "holds": Verb(ownership.apply_hold, VerbTrait.QUERY),
    "ignore": Verb(ownership.apply_ignore, VerbTrait.READ_ONLY),
    "includes": Verb(partial(membership.apply_key_update, is_member=True), _UPDATES_KEYS),
    "inherits": Verb(ownership.apply_inherit, VerbTrait.KEEPS_DEFAULT_CHECKS),
    "inserts": Verb(partial(queues.apply_at_position, containers.apply_insert)),
    "iterates": Verb(views.apply_iterate),
    "joins": Verb(ownership.apply_join, VerbTrait.JOINS),
    "lacks": Verb(partial(ownership.apply_hold, is_negated=True), VerbTrait.QUERY),
    "locks": Verb(weak_pointers.apply_lock),
    "maps": Verb(values.apply_map, VerbTrait.CALLS),
    "matches": Verb(unions.apply_match, VerbTrait.QUERY),
    "measures": Verb(capacities.apply_measure, VerbTrait.READ_ONLY | VerbTrait.KEEPS_LENGTH),
    "observes": Verb(weak_pointers.apply_observe),
    "points": Verb(ownership.apply_point, VerbTrait.QUERY | VerbTrait.KEEPS_LENGTH),
    "pop": Verb(containers.apply_pop),
    "precedes": Verb(partial(membership.apply_iterator_comparison, operator="!="), _RECORDS_FACT),
    "prepends": Verb(queues.apply_prepend, VerbTrait.CONSTRUCTS),
    "queries": Verb(queries.apply_query, _RECORDS_FACT),
    "reaches": Verb(partial(membership.apply_iterator_comparison, operator="=="), _RECORDS_FACT),
    "read": Verb(ownership.apply_read, VerbTrait.READ_ONLY | VerbTrait.READS),
    "receives": Verb(containers.apply_receive, VerbTrait.TAKES_OBJECT),
    "renews": Verb(shapes.apply_renew, VerbTrait.COPIES_SCALARS),
    "reserves": Verb(containers.apply_reserve),
    "reset": Verb(ownership.apply_reset),
    "resizes": Verb(containers.apply_resize),
    "rewrites": Verb(ownership.apply_rewrite, VerbTrait.COPIES_SCALARS),
    "scans": Verb(queries.apply_scan, _RECORDS_FACT | VerbTrait.KEEPS_ARGUMENTS),
    "selects": Verb(unions.apply_select),
    "shares": Verb(ownership.apply_share),
    "shift": Verb(queues.apply_shift),
    "spawns": Verb(tasks.apply_spawn, VerbTrait.CALLS | VerbTrait.SPAWNS),
    "spells": Verb(containers.apply_spell),
    "splices": Verb(containers.apply_splice, VerbTrait.TAKES_OBJECT),
    "stores": Verb(unions.apply_store, VerbTrait.CONSTRUCTS),
    "suballocates": Verb(values.apply_suballocate),
    "swaps": Verb(containers.apply_swap, VerbTrait.TAKES_OBJECT),
    "takes": Verb(ownership.apply_take, VerbTrait.TAKES_OBJECT),
    "tallies": Verb(membership.apply_tally, _RECORDS_FACT),
    "tests": Verb(queries.apply_scan, VerbTrait.CALLS | VerbTrait.KEEPS_DEFAULT_CHECKS | VerbTrait.KEEPS_ARGUMENTS),
    "throw": Verb(ownership.apply_throw, VerbTrait.KEEPS_DEFAULT_CHECKS),
    "triggers": Verb(ownership.apply_first_call, VerbTrait.CALLS),
    "trim": Verb(containers.apply_trim),
    "unwinding": Verb(outcomes.apply_uncaught_exception_count, VerbTrait.READ_ONLY),
    "visits": Verb(containers.apply_visit),
    "zero": Verb(containers.apply_zero),
}

VERB_TRAITS: Mapping[str, VerbTrait] = {name: verb.traits for name, verb in VERBS.items()}
