"""What a statement reads."""

import json
import re
from functools import cache
from itertools import chain, pairwise
from threading import Lock
from typing import Any, NamedTuple

import duckdb

from rayqc.judging.interrupts import interruptible

# The parser serialises queries only. What a file creates is named in the line that begins it.
CREATION = re.compile(r"^create (table|view|macro) (\w+)(?:\(.*?\))? as\b( table\b)?", re.MULTILINE)

_NOT_CODE = re.compile(r"--.*|/\*(?s:.*?)\*/|'[^']*'|\"")
_READ = re.compile(r"\b(?:from|join) (\w+)(?:\((\w+))?|([\w.]+)\(")
_OWN = re.compile(r"(\w+) as (?:materialized )?\(|^create macro (\w+)", re.MULTILINE)

_SERIALISE = "select json_serialize_sql(?, skip_null := true, skip_empty := true, skip_default := true)"
_parsing = Lock()


class Reads(NamedTuple):
    names: frozenset[str]
    """Tables, views and macros, in lower case. A rule's setting is `rule.setting`."""
    columns: frozenset[str]


@cache
def _parser() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config={"threads": 1})


@cache
def reads_of_file(sql: str) -> Reads:
    """Of a view, a macro or a rule. Its own common tables are not among the names."""
    query = CREATION.sub(lambda start: "select" if start[1] == "macro" and not start[3] else "", sql, count=1)
    return _parsed(query, is_file=True) or _every_word(sql)


@cache
def names_in_built_in(sql: str) -> frozenset[str]:
    """Parsing all of queries/ takes a second. Its files keep to one style, and a test holds this to the parser."""
    code = _NOT_CODE.sub("", sql)
    return frozenset(chain(*_READ.findall(code))).difference(*_OWN.findall(code))


def names_in(sql: str) -> frozenset[str]:
    """What any statements may read. A name too many costs only time."""
    return (_parsed(sql, is_file=False) or _every_word(sql)).names


def _parsed(sql: str, *, is_file: bool) -> Reads | None:
    names: set[str] = set()
    columns: set[str] = set()
    common_tables: set[str] = set()

    # Nodes arrive innermost first and in the order of the text, so a common table is known only after its own body.
    def visit(node: dict[str, Any]) -> dict[str, Any]:
        kind, tables = node.get("type"), []
        if kind == "COLUMN_REF":
            columns.update(name.lower() for name in node["column_names"])
        elif kind == "FUNCTION":
            names.add(".".join(filter(None, (node.get("schema"), node["function_name"]))).lower())
        elif kind in ("BASE_TABLE", "SHOW_REF"):
            tables = [node.get("table_name", "")]
        elif kind == "TABLE_FUNCTION":
            arguments = [argument["expression"] for argument in node["function"].get("arguments", [])]
            tables = [each.get("column_names", [each.get("literal", {}).get("text", "")])[-1] for each in arguments]
        elif is_file and "key" in node and "query_node" in node.get("value", ()):
            common_tables.add(node["key"].lower())
        names.update({table.strip('"').lower() for table in tables} - common_tables)
        return node

    with _parsing, interruptible():
        ((tree,),) = _parser().execute(_SERIALISE, [sql]).fetchall()
    return None if json.loads(tree, object_hook=visit)["error"] else Reads(frozenset(names), frozenset(columns))


def _every_word(sql: str) -> Reads:
    """For COPY, PIVOT, EXPLAIN and the like, which DuckDB only splits into tokens for us."""
    text, tokens = sql.encode(), [*duckdb.tokenize(sql), (len(sql.encode()), None)]
    words = [
        text[start:end].decode().strip().strip('"').lower()
        for (start, kind), (end, _) in pairwise(tokens)
        if kind != duckdb.token_type.comment
    ]
    dotted = (first + dot + last for first, dot, last in zip(words, words[1:], words[2:], strict=False) if dot == ".")
    return Reads(frozenset([*words, *dotted]), frozenset(words))
