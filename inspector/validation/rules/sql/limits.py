"""How much SQL one call may hold. Apart from `reading`, so that it needs no sqlglot."""

MAX_LENGTH = 100_000
_LEAST_WEIGHT = 200


def weight(value: object) -> int:
    """What a value counts towards `MAX_LENGTH`. Even the shortest query takes some work."""
    return max(len(value), _LEAST_WEIGHT) if isinstance(value, str) else _LEAST_WEIGHT
