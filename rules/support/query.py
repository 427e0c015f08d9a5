"""Assigns each hazard to exactly one rule."""

from ortlint.plugin import Hazard, Ownership

_DANGLING_ROLES = {"buffer", "view", "name", "env", "allocator"}


def get_rule_name(hazard: Hazard) -> str:
    if hazard.order:
        return "member-order"
    match hazard.kind:
        case "use-after-end" | "destroy-after-end" | "escape" | "use-before-construction":
            return f"dangling-{hazard.role}" if hazard.role in _DANGLING_ROLES else "dangling-dependency"
        case "copy":
            return "move-only-copy"
        case "leak":
            return "buffer-leak" if hazard.role == "buffer" else "handle-leak"
        case _:
            return hazard.kind


def select_hazards(ownership: Ownership, rule: str) -> list[Hazard]:
    return [hazard for hazard in ownership.hazards if get_rule_name(hazard) == rule]
