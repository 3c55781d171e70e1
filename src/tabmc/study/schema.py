"""Check a document against workflow/schemas/study.yaml, and say in plain words what is wrong."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache

from jsonschema import Draft202012Validator, ValidationError
from ruamel.yaml import YAML

from tabmc.errors import InputError
from tabmc.files import project_root
from tabmc.study.document import Document, Schema

_KINDS = {
    "object": "a set of `key: value` pairs",
    "array": "a list in [brackets]",
    "string": "text",
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
}


@cache
def study_schema() -> Schema:
    return YAML(typ="safe").load(project_root() / "workflow" / "schemas" / "study.yaml")


def check(document: Document) -> Document:
    for error in Draft202012Validator(study_schema()).iter_errors(document.data):
        keys = tuple(error.absolute_path)
        if error.validator == "additionalProperties":
            known = error.schema["properties"]
            key = next(key for key in error.instance if key not in known)
            raise InputError(f"{document.place((*keys, key))}: unknown key; {_hint(key, known)}")
        if "propertyNames" in error.absolute_schema_path:
            place = document.place((*keys, error.instance))
            raise InputError(f"{place}: a name must be {error.schema['description']}")
        raise InputError(f"{document.place(keys)}: {_cause(error)}")
    return document


def suggest(word: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    near = get_close_matches(word, choices, n=1)
    return f"did you mean `{near[0]}`?" if near else f"the choices are {', '.join(choices)}"


def _hint(key: str, known: Iterable[str]) -> str:
    if key.isdigit():  # {episodes: 20,000} has the key 000
        return "write numbers without commas"
    if ":" in key:
        return "put a space after the colon"
    top = study_schema()["properties"]
    homes = {
        "at the top level": top,
        "under an environment": top["environments"]["additionalProperties"]["properties"],
        "under an algorithm": top["algorithms"]["additionalProperties"]["properties"],
    }
    belongs = " or ".join(home for home, keys in homes.items() if key in keys)
    return f"it belongs {belongs}" if belongs else suggest(key, known)


def _cause(error: ValidationError) -> str:
    schema, value = error.schema, error.instance
    shown = f"{value:g}" if isinstance(value, float) else f"{value!r:.60}"
    if value is None:
        return "has no value"
    if "enum" in schema:
        return f"cannot be {shown}; {suggest(str(value), schema['enum'])}"
    if "description" in schema:
        return f"must be {schema['description']} (found {shown})"
    if error.validator in ("minProperties", "minItems", "minLength"):
        return "is empty"
    if error.validator in ("maxProperties", "maxItems", "maxLength"):
        return f"its size is {len(value):,}; the limit is {error.validator_value:,}"
    types = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    wanted = " or ".join(_KINDS[name] for name in types)
    if "minimum" in schema:
        wanted += f" from {schema['minimum']:,} to {schema['maximum']:,}"
    elif "exclusiveMinimum" in schema:
        wanted += f" above {schema['exclusiveMinimum']} and at most {schema['maximum']:,}"
    return f"must be {wanted} (found {shown})"
