"""Write YAML as a person would: short things on one line, and long ones in blocks."""

from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from inspector.text import one_line, to_json

_LONGEST_FLOW = 90


def styled(value: Any, *, block: bool = False) -> Any:
    """The value with its layout chosen, for a round-trip dumper."""
    if isinstance(value, str):
        # ruamel.yaml leaves a leading : or ? bare inside braces, and then cannot read it back.
        plain = one_line(value) == value and not value.startswith((":", "?"))
        return value if plain else DoubleQuotedScalarString(value)
    if isinstance(value, dict):
        node: Any = CommentedMap((styled(key), styled(inner)) for key, inner in value.items())
    elif isinstance(value, list):
        node = CommentedSeq(map(styled, value))
    else:
        return value
    if not block and len(to_json(value)) <= _LONGEST_FLOW:
        node.fa.set_flow_style()
    else:
        node.fa.set_block_style()
    return node


def dump(document: Any) -> str:
    yaml, text = YAML(), StringIO()
    yaml.width = 1 << 30  # folding a long string could change its spaces
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(document, text)
    return text.getvalue()
