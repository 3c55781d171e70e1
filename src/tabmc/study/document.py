"""Read YAML as people type it.

Every scalar is read as text, and the schema says what it should become. So `on` stays a name,
`1e4` is a number, and `yes` is true only where a flag is expected.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, MappingNode, Node, SequenceNode, YAMLError

from tabmc.errors import InputError
from tabmc.files import read_text

MAX_BYTES = 200_000
MAX_VALUES = 20_000  # with aliases written out
MAX_DEPTH = 12

Keys = tuple[str | int, ...]
Schema = Mapping[str, Any]

_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = re.compile(r"[-+]?(\d+(_\d+)*\.?\d*|\.\d+)(e[-+]?\d+)?|\.?inf")


@dataclass
class Document:
    source: str
    data: dict[str, Any] = field(default_factory=dict)
    lines: dict[Keys, int] = field(default_factory=dict)

    def place(self, keys: Keys) -> str:
        line = f", line {self.lines[keys]}" if self.lines.get(keys) else ""
        return self.source + line + (f": {'.'.join(map(str, keys))}" if keys else "")


def read_document(path: Path, schema: Schema) -> Document:
    return parse_document(read_text(path, MAX_BYTES), str(path), schema)


def parse_document(text: str, source: str, schema: Schema) -> Document:
    document = Document(source)
    text = re.sub(r"[ \t]+$", "", text, flags=re.MULTILINE)
    try:
        root = YAML(typ="safe", pure=True).compose(text)
    except RecursionError:
        raise InputError(f"{source}: nested deeper than the limit of {MAX_DEPTH}") from None
    except YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        line = f", line {mark.line + 1}" if mark else ""
        raise InputError(f"{source}{line}: not valid YAML: {problem}") from None
    if root is not None:
        if not isinstance(root, MappingNode):
            raise InputError(f"{source}: a study is made of lines such as `seeds: 30`")
        document.data = _value(root, schema, (), document)
    return document


def _value(node: Node, schema: Schema, keys: Keys, document: Document) -> Any:
    if len(keys) > MAX_DEPTH:
        raise InputError(f"{document.source}: nested deeper than the limit of {MAX_DEPTH}")
    if len(document.lines) > MAX_VALUES:
        raise InputError(f"{document.source}: more values than the limit of {MAX_VALUES:,}")
    document.lines.setdefault(keys, node.start_mark.line + 1)
    if isinstance(node, MappingNode):
        return _mapping(node, schema, keys, document)
    if isinstance(node, SequenceNode):
        items = schema.get("items", {})
        return [_value(item, items, (*keys, i), document) for i, item in enumerate(node.value)]
    return _scalar(node, schema)


def _mapping(node: Node, schema: Schema, keys: Keys, document: Document) -> dict[str, Any]:
    known, merged, own = schema.get("properties", {}), {}, {}
    for key_node, value_node in node.value:
        key, line = key_node.value, key_node.start_mark.line + 1
        if not isinstance(key, str):
            raise InputError(f"{document.source}, line {line}: a key must be plain text")
        if known:
            key = re.sub(r"[- ]", "_", key.lower()).replace("behavior", "behaviour")
        if key in own:
            raise InputError(f"{document.source}, line {line}: `{key}` is given twice")
        document.lines[(*keys, key)] = line
        if key == "<<" and isinstance(value_node, MappingNode):
            merged |= _value(value_node, schema, (*keys, key), document)
        else:
            inner = known.get(key) or schema.get("additionalProperties") or {}
            own[key] = _value(value_node, inner, (*keys, key), document)
    return merged | own


def _scalar(node: Node, schema: Schema) -> Any:
    text: str = node.value
    word = text.strip().lower().replace("−", "-")
    # Without a schema, as in Gymnasium's options, quotes decide.
    types = schema.get("type", "string" if node.style else "boolean integer number")
    if node.tag.endswith(":null"):
        return {} if "object" in types else None
    if "boolean" in types and word in _FLAGS:
        return _FLAGS[word]
    if ("integer" in types or "number" in types) and _NUMBER.fullmatch(word):
        number = math.inf if "inf" in word else float(word)
        return int(number) if "integer" in types and number.is_integer() else number
    return re.sub(r"[_ ]", "-", word) if "enum" in schema else text
