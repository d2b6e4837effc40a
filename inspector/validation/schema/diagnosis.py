"""Walk a value beside its schema and report every problem, inside the intended branch of each union."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from inspector.validation.faults import MAX_FAULTS, Edit, Fault
from inspector.validation.hints import values
from inspector.validation.hints.names import key_hint, listed, nearest
from inspector.validation.pointers import join, name_of
from inspector.validation.schema import messages, unions
from inspector.validation.schema.document import BadSchema
from inspector.validation.schema.parts import Part

_MOST_HINTS = 200  # looking for near misses is slow, and nobody reads more


def broken(flaw: BadSchema) -> Fault:
    hint = f"The tool's schema is at fault, not the call: {flaw}."
    message = "the tool's schema is broken, so the call could not be checked"
    return Fault("unchecked.bad_schema", "", message, hint, None, schema_pointer=flaw.pointer, private_hint=True)


class _Applied(Struct, gc=False):
    """The parts that apply to one value."""

    always: list[Part]
    parts: list[Part]  # those, and the ones that this value brings in
    also_declaring: list[Part]  # they name keys without judging them: an `if` that holds
    undecided: bool = False  # a union's branch is not known, so neither are its keys


class Diagnosis:
    def __init__(self, root: Part, value: Any, pointer: str) -> None:
        self.faults: list[Fault] = []
        self.stray: list[Fault] = []  # the unknown keys that the schema itself would have let through
        self._reject_unknown = root.whole.reject_unknown
        self._seen: set[tuple[str, str, str]] = set()
        self._visit([root], value, pointer, optional=False)

    def _add(self, fault: Fault) -> None:
        identity = (fault.rule, fault.pointer, fault.message)
        if identity not in self._seen:  # several parts may say the same
            self._seen.add(identity)
            self.faults.append(fault)

    def _report(self, rule: str, pointer: str, problem: str, part: Part, keyword: str = "") -> Fault:
        place = f"{part.pointer}/{keyword}" if keyword in part.keywords else part.pointer
        self._add(fault := Fault(rule, pointer, f"{name_of(pointer)}: {problem}", schema_pointer=place))
        return fault

    @property
    def _hinting(self) -> bool:
        return len(self.faults) <= _MOST_HINTS

    def _visit(self, given: list[Part], value: Any, pointer: str, optional: bool) -> None:
        if len(self.faults) > MAX_FAULTS:
            return
        always = given[0].always if len(given) == 1 else list({part: 0 for each in given for part in each.always})
        for part in always:
            if "type" in part.keywords and not part.assertions[0][1](value):
                return self._wrong_type(part, value, pointer, optional)
        applied = self._apply(always, value, pointer, optional)
        for part in applied.parts:
            if part.forbids_all:
                return self._add(Fault("schema.other", pointer, f"{name_of(pointer)}: not allowed here"))
            for keyword, holds in part.assertions:
                if not holds(value):
                    self._failed(keyword, part, value, pointer, optional)
            if "not" in part.keywords and part.inner("not").accepts(value):
                self._report("schema.other", pointer, "has a form that the schema rules out", part, "not")
        if isinstance(value, dict):
            self._object(applied, value, pointer)
        elif isinstance(value, list):
            self._array(applied.parts, value, pointer)

    def _wrong_type(self, part: Part, value: Any, pointer: str, optional: bool) -> None:
        fault = self._report("schema.type", pointer, messages.failed("type", part, value)[1], part, "type")
        fault.wrong_type = True
        if self._hinting:
            fault.hint, fault.edit = values.type_hint(pointer, value, part.types, optional)

    def _failed(self, keyword: str, part: Part, value: Any, pointer: str, optional: bool) -> None:
        if keyword == "type":
            return self._wrong_type(part, value, pointer, optional)
        rule, problem = messages.failed(keyword, part, value)
        fault = self._report(rule, pointer, problem, part, keyword)
        if rule == "schema.enum" and self._hinting:
            fault.hint, fault.edit = values.choice_hint(pointer, value, part.choices or (), optional)
        elif keyword == "format":
            fault.hint, fault.edit = values.format_hint(pointer, value, part.keywords[keyword])
        elif keyword == "pattern":
            fault.hint, fault.edit = values.pattern_hint(pointer, value)

    def _apply(self, always: list[Part], value: Any, pointer: str, optional: bool) -> _Applied:
        applied = _Applied(always, always.copy(), [])
        for part in applied.parts:
            if not part.is_conditional:
                continue
            further = list(_conditional(part, value, applied))
            for keyword, branches in part.unions:
                further += self._branches(part, keyword, branches, applied, value, pointer, optional)
            for inner in (inner for each in further for inner in each.always):
                if inner not in applied.parts:
                    applied.parts.append(inner)
        return applied

    def _branches(
        self,
        part: Part,
        keyword: str,
        branches: list[Part],
        applied: _Applied,
        value: Any,
        pointer: str,
        optional: bool,
    ) -> list[Part]:
        matching = [branch for branch in branches if branch.accepts(value)]
        if len(matching) > 1 and keyword == "oneOf":
            problem = f"matches {len(matching)} of the allowed forms, and must match exactly one"
            self._report("schema.union", pointer, problem, part, keyword)
        if matching:
            # A branch that takes any object wins over one that lists its keys, unless they are listed outside it too.
            free = [branch for branch in matching if not unions.lists_keys(branch)]
            return free if free and not any("properties" in each.keywords for each in applied.parts) else matching
        if meant := unions.intended(branches, value):
            return [meant]
        applied.undecided = True
        fault = self._report("schema.union", pointer, messages.no_branch(branches, value), part, keyword)
        fault.wrong_type = not unions.of_its_type(branches, value)
        if self._hinting:
            fault.hint, fault.edit = _union_hint(part, branches, value, pointer, optional)
        return []

    def _array(self, parts: list[Part], items: list[Any], pointer: str) -> None:
        layouts = [part.items for part in parts]
        if not any(rest or "contains" in part.keywords for part, (_, rest) in zip(parts, layouts, strict=True)):
            longest = max((first for first, _ in layouts), key=len, default=[])
            layouts += [(longest, rest) for part in parts if (rest := part.single("unevaluatedItems"))]
        for first, rest in layouts:
            if rest and rest.forbids_all and len(items) > len(first):
                self._report("schema.length", pointer, f"{len(items)} items is above the maximum {len(first)}", rest)
        for part in parts:
            if wanted := part.single("contains"):
                low, high = part.keywords.get("minContains", 1), part.keywords.get("maxContains", len(items))
                if not low <= (count := sum(map(wanted.accepts, items))) <= high:
                    bound = f"at least {low}" if count < low else f"at most {high}"
                    problem = f"{bound} of the items must be of the required kind, not {count}"
                    self._report("schema.other", pointer, problem, part, "contains")
        layouts = [(first, None if rest and rest.forbids_all else rest) for first, rest in layouts]
        for index, item in enumerate(items):
            inner = [own for first, rest in layouts if (own := first[index] if index < len(first) else rest)]
            if not all(part.is_clean(item) for part in inner):
                self._visit(inner, item, f"{pointer}/{index}", optional=False)

    def _object(self, applied: _Applied, value: dict[str, Any], pointer: str) -> None:
        parts = applied.parts
        known: dict[str, Part] = {}
        required: dict[str, Part] = {}
        for part in parts + applied.also_declaring:
            known |= part.properties
        for part in parts:
            required |= part.required_in(value)
        known |= required
        missing = {key: self._missing(key, required[key], applied, pointer) for key in required if key not in value}
        # With one plain part, as is usual, a key that it names is settled by that key's own schema.
        plain = parts[0].properties if len(parts) == 1 and not parts[0].judges_names else {}
        for key, item in value.items():
            if key in plain and plain[key].is_clean(item):
                continue
            inner, closer = _for_key(applied, key)
            if closer and key in known and (flaw := _contradiction(key, closer, applied)):
                self._add(flaw)
            elif closer and not (applied.undecided and "additionalProperties" not in closer.keywords):
                self._unknown(key, value, pointer, closer, known, missing)
            elif not inner and key not in known and (lister := self._lister(applied)):
                self.stray.append(self._unknown(key, value, pointer, lister, known, missing))
            else:
                for part in parts:
                    if "propertyNames" in part.keywords and not part.inner("propertyNames").accepts(key):
                        place = join(pointer, key)
                        self._report("schema.other", place, "is not an allowed key", part, "propertyNames").at = "key"
                if key in plain or not all(part.is_clean(item) for part in inner):
                    self._visit(inner, item, join(pointer, key), optional=key not in required)

    def _lister(self, applied: _Applied) -> Part | None:
        """The part whose `properties` the policy takes as the whole list of keys."""
        if not self._reject_unknown or applied.undecided or any(part.further_keys for part in applied.parts):
            return None
        return next((part for part in applied.parts if "properties" in part.keywords), None)

    def _missing(self, key: str, part: Part, applied: _Applied, pointer: str) -> Fault:
        place = join(pointer, key)
        message = f"missing required argument: {name_of(place)}"
        fault = Fault("schema.required", place, message, at="parent", schema_pointer=part.pointer)
        closer = _for_key(applied, key)[1]
        self._add((closer and _contradiction(key, closer, applied)) or fault)
        return fault

    def _unknown(
        self,
        key: str,
        value: dict[str, Any],
        pointer: str,
        part: Part,
        known: dict[str, Any],
        missing: dict[str, Fault],
    ) -> Fault:
        place = join(pointer, key)
        message = f"unknown argument: {name_of(place)}"
        self._add(fault := Fault("schema.unknown", place, message, at="key", schema_pointer=part.pointer))
        if not self._hinting:
            return fault
        item = value[key]
        if len(value) == 1 and isinstance(item, dict) and (item.keys() & known.keys() or not item):
            fault.hint = f"Everything is wrapped in the extra key {name_of(join('', key))}. Move it one level up."
            fault.edit = Edit("unwrap", place)
            explained = list(item)
        elif meant := nearest(key, [name for name in known if name not in value]):
            fault.hint, fault.edit = key_hint(key, meant), Edit("key", place, meant)
            explained = [meant]
        else:
            fault.hint = f"The schema has {listed(known)}." if known else "The schema has no arguments here."
            fault.edit = Edit("remove", place)
            explained = []
        for absent in (missing[name] for name in explained if name in missing):
            how = "inside" if fault.edit.kind == "unwrap" else "as"
            absent.hint, absent.edit = f"It was sent {how} {name_of(place)}.", fault.edit
        return fault


def _conditional(part: Part, value: Any, applied: _Applied) -> Iterator[Part]:
    if condition := part.single("if"):
        holds = condition.accepts(value)
        if holds:
            applied.also_declaring += condition.always
        if consequence := part.single("then" if holds else "else"):
            yield consequence
    for keyword in ("dependentSchemas", "dependencies"):
        for key, dependent in part.keywords.get(keyword, {}).items():
            if isinstance(value, dict) and key in value and not isinstance(dependent, list):
                yield part.inner(keyword, key)


def _for_key(applied: _Applied, key: str) -> tuple[list[Part], Part | None]:
    """The parts that judge a key's value, and a part that takes no such key."""
    inner: list[Part] = []
    closer = None
    for part in applied.parts:
        if own := part.for_key(key):
            inner += own
        elif further := part.additional:
            if further.forbids_all:
                closer = part
            else:
                inner.append(further)
    if not inner and not closer and not any(part.for_key(key) for part in applied.also_declaring):
        for part in applied.parts:
            if further := part.single("unevaluatedProperties"):
                return ([], part) if further.forbids_all else ([further], None)
    return inner, closer


def _contradiction(key: str, closer: Part, applied: _Applied) -> Fault | None:
    """The schema's own fault, if it forbids a key that it also asks for."""
    peers = applied.always if closer in applied.always else [closer]
    if "additionalProperties" not in closer.keywords or not any(key in unions.named_keys(part) for part in peers):
        return None
    if any(key in part.properties for part in applied.parts) or not any(
        key in part.keywords.get("required", ()) for part in applied.parts
    ):
        reason = (
            f"additionalProperties: false sees only the properties beside it, so it forbids {key}, which another part "
            "(allOf, $ref or a union) declares. Use unevaluatedProperties: false, or merge the parts"
        )
    else:
        reason = f"{key} is required but not in properties, so its own additionalProperties: false forbids it"
    return broken(BadSchema(reason, closer.pointer))


def _union_hint(part: Part, branches: list[Part], value: Any, pointer: str, optional: bool) -> values.Hint:
    fitting = unions.of_its_type(branches, value)
    if not fitting:
        return values.type_hint(pointer, value, part.types, optional)
    if not isinstance(value, dict):
        return values.choice_hint(pointer, value, [tag for each in fitting for tag in each.choices or ()], optional)
    for key in unions.discriminators(fitting):
        if key in value:
            tags = [tag for branch in fitting for tag in unions.tags_of(branch, key) or ()]
            if value[key] not in tags:
                return values.choice_hint(join(pointer, key), value[key], tags, optional=False)
    return values.NO_HINT
