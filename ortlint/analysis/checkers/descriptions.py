"""Describes a hazard for its reader: with the names of the function that contains it, and each call in its trace."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ortlint.analysis.checkers.attribution import attribute_step, count_shared_frames
from ortlint.analysis.checkers.frame_names import FrameNames
from ortlint.analysis.domain.values import Frame, Invalidation, Leak, Obj
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.program.source_names import SourceNames, join_names
from ortlint.ownership import ELEMENT_SUFFIX, Description, Hazard, Party, Step


class HazardDescriber:
    def __init__(self, context: AnalysisContext, hazard: Hazard, name_cache: dict[int, SourceNames]) -> None:
        self._context, self._hazard = context, hazard
        self._names = FrameNames(context, name_cache)
        self._frames = self._find_reported_frames()

    def describe_hazard(self, cause: Invalidation | Leak | None) -> Description:
        hazard = self._hazard
        subject, holder, function = hazard.subject, hazard.holder, ""
        steps = self._sort_steps(cause if isinstance(cause, Invalidation) else None)
        if isinstance(cause, Invalidation) and not hazard.order:
            subject, holder = self._describe_referent(cause), holder and self._describe_borrower(holder, steps)
            shared = count_shared_frames(cause.frames, self._frames)
            if self._frames and shared < len(cause.frames):
                function = _get_short_name(cause.frames[shared])
        elif isinstance(cause, Leak):
            subject = self._describe_leaked_object(cause.obj)
            if steps[-1].detail == "destructor" and not cause.owner_classes:
                steps[-1] = self._replace_step(steps[-1], detail="free")
        elif not hazard.order:
            subject = self._describe_operand()
        described_steps = tuple(self._insert_calls(steps))
        return Description(subject, holder, described_steps, function)

    def _get_frames(self, step: Step) -> tuple[Frame, ...]:
        # The checkers' own call steps have no reliable frames.
        return () if step.kind == "call" else self._context.stack.get_frames(step)

    def _find_reported_frames(self) -> tuple[Frame, ...]:
        """Return the stack of the function that contains the hazard's location; empty if unknown."""
        start = self._hazard.loc.start
        for step in reversed(self._hazard.steps):
            frames = self._get_frames(step)
            for depth, loc in enumerate((*(frame.call_loc for frame in frames[1:]), step.loc), 1):
                if frames and loc.start == start:
                    return frames[:depth]
        return ()

    def _translate_name(self, name: str, source: Sequence[Frame]) -> str | None:
        translated = self._names.translate_name(name, source, self._frames)
        return translated and translated.removesuffix(ELEMENT_SUFFIX)

    def _translate_subject(self, step: Step | None) -> str | None:
        return self._translate_name(step.subject, self._get_frames(step)) if step else None

    def _describe_referent(self, invalidation: Invalidation) -> Party:
        subject, step = invalidation.subject, invalidation.step
        members = [it for it in invalidation.member_operations if it.member.noun != "base"]
        name = subject.name
        if members and step.kind != "member-end" and step.subject != name:
            # The step destroys the object that contains the subject.
            if any(frame.function.kind == "destructor" for frame in invalidation.frames):
                members = members[-1:]
            if step.kind == "temporary-end":
                return Party("", f"`{members[0].owner}`", subject.loc)
            name = join_names(step.subject, ".".join(it.member.name for it in members))
        translated = self._translate_name(name, invalidation.frames)
        if translated is None and step.kind == "free":
            # A deleter knows the object only as its parameter.
            translated = self._translate_subject(self._hazard.step("point")) or ""
        return replace(subject, name=name if translated is None else translated)

    def _describe_borrower(self, holder: Party, steps: Sequence[Step]) -> Party:
        last = self._hazard.steps[-1]
        frames = self._get_frames(last)
        name, steps = holder.name, [it for it in steps if it.kind != "call"]
        if not name and last.kind == "use" and holder.noun != "pointer":
            name = self._names.find_operand_name(frames, last.loc, holder.noun)
        elif not name and last.kind == "use" and steps[-2:-1] and steps[-2].kind == "point":
            # The pointer was taken from a borrower that already dangled, as in `tensor.GetTensorData<float>()[0]`.
            name, frames = steps[-2].subject, self._get_frames(steps[-2])
        return replace(holder, name=self._translate_name(name, frames) or "")

    def _describe_leaked_object(self, obj: Obj) -> Party:
        hazard, last = self._hazard, self._hazard.steps[-1]
        if (disown := hazard.step("disown")) and last.detail == "discarded":
            return replace(hazard.subject, name=self._describe_step(disown).subject)
        name = self._translate_name(hazard.subject.name, self._get_frames(last))
        # The last pointer to a buffer may be that of a tensor, or of a container of tensors.
        is_borrower = hazard.role == "buffer" and hazard.holder is not None and hazard.holder.noun != "pointer"
        if name is None or is_borrower:
            function = self._frames[-1].function.name if self._frames else ""
            pointers = (it for it in obj.referrers if it.variable and self._context.types.is_pointer(it.type))
            names = (it.name for it in pointers if it.name and it.origin and it.origin.function == function)
            name = next(names, "") or self._translate_subject(hazard.step("store"))
        return replace(hazard.subject, name=name or "")

    def _describe_operand(self) -> Party:
        """Describe the object that is moved, copied or released."""
        hazard, subject = self._hazard, self._hazard.subject
        if hazard.kind == "use-after-move":
            move = hazard.steps[0]
            name = self._names.translate_name(_get_subject(move), self._get_frames(move), self._frames)
            return replace(subject, name=name or self._names.find_operand_name(self._frames, hazard.loc, subject.noun))
        is_adopted = hazard.kind == "bad-free" and hazard.step("adopt")
        source = next((it for it in hazard.steps if it.subject == subject.name), hazard.steps[-1])
        translated = "" if is_adopted else self._translate_name(subject.name, self._get_frames(source))
        operand = translated or self._names.find_operand_name(self._frames, hazard.loc, subject.noun)
        if hazard.kind == "double-release":
            last = hazard.steps[-1]
            spelled = self._find_released_name(last) if last.loc == hazard.loc else ""
            return replace(subject, name=spelled or operand or self._translate_subject(hazard.step("free")) or "")
        return replace(subject, name=operand.removesuffix(ELEMENT_SUFFIX))

    def _sort_steps(self, invalidation: Invalidation | None) -> list[Step]:
        """Return the steps in execution order. Those that were not executed, such as declarations, keep their index."""
        steps = list(self._hazard.steps)
        executed = self._context.stack.sort_steps(it for it in steps if it.kind not in ("call", "lose", "escape"))
        executed_ids, remaining = set(map(id, executed)), iter(executed)
        if len(executed_ids) == sum(id(it) in executed_ids for it in steps):
            steps = [next(remaining) if id(it) in executed_ids else it for it in steps]
        if invalidation is None or invalidation.step not in steps:
            return steps
        end, first, last = invalidation.step, steps[0], steps[-1]
        if last.kind == "escape" and self._precedes(last, invalidation):
            steps.insert(steps.index(end), steps.pop())
        parameters = invalidation.frames[-1].function.locals if len(invalidation.frames) > len(self._frames) else ()
        if end.kind == "free" and first.kind == "allocate" and any(it.loc == first.loc for it in parameters):
            # The declaration of a deleter's parameter is no part of the allocation.
            del steps[0]
            if first.loc.line != end.loc.line:
                steps.insert(steps.index(end), self._replace_step(end, kind="allocate", loc=first.loc, detail=""))
        return steps

    def _precedes(self, step: Step, invalidation: Invalidation) -> bool:
        """Return True if `step` is before `invalidation` in the innermost function that contains both."""
        first = attribute_step(self._context, step, invalidation.frames)
        second = attribute_step(self._context, invalidation.step, first.frames)
        return first.depth > 0 and first.loc.start[1:] < (second.loc.end_line, second.loc.end_column)

    def _insert_calls(self, steps: Sequence[Step]) -> Iterator[Step]:
        """Yield `steps`, each after the calls that lead to it from the innermost function that contains them all."""
        stacks = [frames for frames in (*map(self._get_frames, steps), self._frames) if frames]
        depth = max(1, min((count_shared_frames(stacks[0], frames) for frames in stacks), default=0))
        call_starts = {frame.call_loc.start for frames in stacks for frame in frames[depth:]}
        entered: set[Frame] = set()
        for step in steps:
            frames = self._get_frames(step)
            for caller, callee in zip(frames[depth - 1 :], frames[depth:], strict=False):
                # A destructor that no statement calls has a frame of its own as its caller.
                if callee not in entered and callee.call_loc != caller.call_loc:
                    entered.add(callee)
                    name = _get_short_name(callee)
                    subject, detail = (name, "") if callee.function.kind == "initializer" else ("", name)
                    yield Step("call", callee.call_loc, subject, detail, caller.function.name)
            if step.kind != "call" or step.loc.start not in call_starts:
                yield self._describe_step(step)

    def _describe_step(self, step: Step) -> Step:
        """Return `step` with the name that its own function has for its subject."""
        hazard, frames = self._hazard, self._get_frames(step)
        if not frames or (hazard.order and step.kind in ("member-end", "destroy")):
            return step
        is_use_after_move = hazard.kind == "use-after-move"
        source = hazard.steps[0] if is_use_after_move else step
        name = self._names.translate_name(_get_subject(source), self._get_frames(source), frames)
        if is_use_after_move and step is not source:
            return replace(step, subject=self._find_operand_name(step, hazard.subject) or name or "")
        if step.kind == "disown":
            name = self._find_operand_name(step, hazard.subject) or name
        elif step.kind == "free" and hazard.kind == "double-release":
            name = self._find_released_name(step) or name
        elif not name and step.kind in ("use", "free"):
            party = hazard.holder if step.kind == "use" and hazard.kind == "use-after-end" else hazard.subject
            name = self._find_operand_name(step, party) if party and party.noun != "pointer" else ""
        return self._replace_step(step, subject=name or "")

    def _replace_step(self, step: Step, **fields: object) -> Step:
        """Return a copy of `step` with `fields`, and with the same frames."""
        self._context.stack.set_frames(copy := replace(step, **fields), self._get_frames(step))
        return copy

    def _find_released_name(self, step: Step) -> str:
        """Return the argument of a release as it is written. The heap may name it after an alias, or not at all."""
        return self._find_operand_name(step, self._hazard.subject) or self._find_operand_name(
            step, Party("", "pointer")
        )

    def _find_operand_name(self, step: Step, party: Party) -> str:
        return self._names.find_operand_name(self._get_frames(step), step.loc, party.noun)


def _get_subject(step: Step) -> str:
    return step.subject + ELEMENT_SUFFIX if (step.kind, step.detail) == ("move", "element") else step.subject


def _get_short_name(frame: Frame) -> str:
    """Return the unqualified name of the function of `frame`; a constructor or operator keeps its class."""
    components = frame.function.name.split("::")
    has_class = frame.function.kind == "constructor" or components[-1].startswith("operator")
    return "::".join(components[-2 if has_class else -1 :])
