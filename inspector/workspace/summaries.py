"""Many calls at a glance: counts by kind, facets, groups of identical faults, and the timeline."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from inspector.records import Outcome
from inspector.text import iso_time
from inspector.workspace.cells import from_cell, from_json_cell
from inspector.workspace.database import Connection
from inspector.workspace.filters import term
from inspector.workspace.kinds import Fault, Kind, argument_of
from inspector.workspace.results import Bucket, Count, Facets, Group
from inspector.workspace.selection import RUN, select

_MINUTE, _HOUR, _DAY = 60, 3600, 86400
_ROUND_PERIODS = [
    *(count * unit for unit in (1, _MINUTE) for count in (1, 2, 5, 10, 15, 20, 30)),
    *(count * _HOUR for count in (1, 2, 3, 4, 6, 12)),
]


def _kinds(connection: Connection) -> dict[int, Kind]:
    rows = connection.all(
        f"""select k.id, l.name, tool, nullif(model, ''), nullif(recorded, ''), verdict, faults
        from kinds k join logs l on l.id = k.log where run = {RUN}"""
    )
    faults = {cell: from_json_cell(cell, list[tuple[Fault, ...]]) for cell in {row[-1] for row in rows}}
    return {
        id: Kind(from_cell(log), from_cell(tool), from_cell(model), recorded, verdict, *faults[cell])
        for id, log, tool, model, recorded, verdict, cell in rows
    }


def counts(connection: Connection, filter: str, every: float | None = None) -> list[Count]:
    source, parameters = select(filter).sql()
    sql = f"""select o.kind, cast(o.time / ?1 as integer) * ?1, count(*), min(o.time), max(o.time), min(o.n) {source}
        group by o.kind{", 2" if every else ""}"""
    with connection.reading():
        kinds, rows = _kinds(connection), connection.all(sql, [every, *parameters])
    return [Count(kinds[kind], calls, start, *seen) for kind, start, calls, *seen in rows]


def facets(connection: Connection, filter: str) -> Facets:
    source, parameters = select(filter).sql()
    with connection.reading():
        kinds = _kinds(connection)
        rows = connection.all(f"select o.kind, count(*) {source} group by o.kind", parameters)
    by: defaultdict[str, Counter[str]] = defaultdict(Counter)
    fates: Counter[tuple[str, str | None]] = Counter()
    for id, calls in rows:
        kind = kinds[id]
        for field, value in (("verdict", kind.verdict), ("tool", kind.tool), ("model", kind.model), ("log", kind.log)):
            if value is not None:
                by[field][value] += calls
        for rule in dict.fromkeys(rule for rule, _ in kind.violations + kind.warnings):
            by["rule"][rule] += calls
        fates[kind.verdict, kind.recorded] += calls
    return Facets(
        calls=fates.total(),
        rejected_but_ran=fates["rejected", "ran"],
        accepted_but_failed=fates["accepted", "failed"],
        **{field: dict(by[field].most_common()) for field in ("verdict", "rule", "tool", "model", "log")},
    )


def groups(connection: Connection, filter: str) -> list[Group]:
    """The largest group first."""
    members: defaultdict[tuple[str, str, str], list[Count]] = defaultdict(list)
    with connection.reading():
        for count in counts(connection, f"{filter} rule:*"):
            for rule, argument in count.kind.violations + count.kind.warnings:
                members[count.kind.tool, rule, argument].append(count)
        first_calls = {key: min(count.first_call for count in alike) for key, alike in members.items()}
        messages = {n: _messages(connection, n) for n in set(first_calls.values())}
    found = [
        Group(
            tool,
            rule,
            argument,
            calls=sum(count.calls for count in alike),
            first_seen=min(_known(count.first_seen for count in alike), default=None),
            last_seen=max(_known(count.last_seen for count in alike), default=None),
            first_call=(n := first_calls[tool, rule, argument]),
            problem=messages[n][rule, argument],
            filter=f"{term('tool', tool)} {term('rule', f'{rule}@{argument}')}",
        )
        for (tool, rule, argument), alike in members.items()
    ]
    return sorted(found, key=lambda group: (-group.calls, group.first_call))


def _known(times: Iterable[float | None]) -> list[float]:
    return [time for time in times if time is not None]


def _messages(connection: Connection, n: int) -> dict[Fault, str]:
    stored = connection.value(f"select outcome from details where run = {RUN} and n = ?", [n])
    outcome = from_json_cell(stored, Outcome)
    findings = reversed(outcome.violations + outcome.warnings)
    return {(finding.rule, argument_of(finding.pointer)): finding.message for finding in findings}


def time_range(connection: Connection) -> tuple[float, float] | None:
    ((first, last),) = connection.all(
        f"""select min((select min(time) from outcomes where kind = k.id)),
        max((select max(time) from outcomes where kind = k.id)) from kinds k where run = {RUN}"""
    )
    return None if first is None else (first, last)


def timeline(connection: Connection, filter: str, buckets: int) -> list[Bucket]:
    """At most about `buckets` periods of a round length, which together cover the whole workspace."""
    with connection.reading():
        covered = time_range(connection)
        if covered is None:
            return []
        least = (covered[1] - covered[0]) / buckets
        every = next((period for period in _ROUND_PERIODS if period >= least), math.ceil(least / _DAY) * _DAY)
        origin = covered[0] // every * every
        source, parameters = select(f"{filter} -verdict:accepted,unchecked").sql()
        sql = f"select cast((o.time - ?) / ? as integer), count(*) {source} group by 1"
        rejected = dict(connection.all(sql, [origin, every, *parameters]))
    starts = [origin + index * every for index in range(int((covered[1] - origin) // every) + 1)]
    return [
        Bucket(start, start + every, rejected.get(index, 0), _period(start, start + every))
        for index, start in enumerate(starts)
    ]


def _period(start: float, end: float) -> str:
    return f"after:{iso_time(start)} before:{iso_time(end)}"
