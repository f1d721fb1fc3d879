"""Conditions such as `median_ms > 300 and delay_ms == 20`. They are parsed, never run as code."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from pydantic import TypeAdapter

from crosstls.base import quantities
from crosstls.base.errors import CrosstlsError
from crosstls.base.spelling import choices, fold, glob_matches, is_pattern
from crosstls.report.layout import chain_name

Values = Mapping[str, Any]

MOST_CHARACTERS = 2000
MOST_NESTING = 20

_TOKEN = re.compile(r"""\s*([<>=!]=|&&|\|\||[<>=()≤≥≠]|"[^"]*"|'[^']*'|[^\s<>=!()&|≤≥≠"']+)""")
_SYNONYMS = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "&&": "and", "||": "or"}
_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_KEYWORDS = ("and", "or", "not")
_PUNCTUATION = (*_OPERATORS, *_KEYWORDS, "(", ")", "")
_CHAINS = ("algorithm", "root", "leaf")
_COMPARED = (*_CHAINS, "group", "baseline", "implementation")
# The first pattern that a column's name fits says which units its values may have.
_UNITS: dict[str, Callable[[str], float | None]] = {
    "_ms": quantities.milliseconds,
    "bytes|padding|response|mtu": TypeAdapter(quantities.Bytes).validate_python,
    "_percent": quantities.percent,
    "_bit_s": quantities.bits_per_second,
    "foreign_load|steal": quantities.reader({"%": 0.01}, '"0.1" or "10%"'),
    "": quantities.reader({}, '"300" or "0.5"'),
}


@dataclass(frozen=True)
class Comparison:
    column: str
    sign: str
    operand: float | str
    of_column: bool = False
    """The operand names another column."""

    def holds(self, values: Values) -> bool | None:
        """None if a value is empty."""
        own = values[self.column]
        other = values[str(self.operand)] if self.of_column else self.operand
        if own is None or other is None:
            return None
        if isinstance(other, str):
            return self._matches(str(own), other) == (self.sign == "==")
        return _OPERATORS[self.sign](own, other)

    def columns(self) -> Iterator[str]:
        yield self.column
        if self.of_column:
            yield str(self.operand)

    def __str__(self) -> str:
        operand = f"{self.operand:g}" if isinstance(self.operand, float) else self.operand
        return f"{self.column} {self.sign} {operand}"

    def _matches(self, text: str, wanted: str) -> bool:
        if self.column in _CHAINS:
            wanted = chain_name(wanted)
        return fold(text) == fold(wanted) or (is_pattern(wanted) and glob_matches(text, wanted))


@dataclass(frozen=True)
class Combination:
    word: str
    """`and`, `or`, or `not` with one part."""
    parts: Sequence["Condition"]

    def holds(self, values: Values) -> bool | None:
        """None only if an empty value could change the outcome."""
        outcomes = [part.holds(values) for part in self.parts]
        if self.word == "not":
            return None if outcomes[0] is None else not outcomes[0]
        decisive = self.word == "or"
        return decisive if decisive in outcomes else None if None in outcomes else not decisive

    def columns(self) -> Iterator[str]:
        for part in self.parts:
            yield from part.columns()

    def __str__(self) -> str:
        parts = [
            f"({part})" if isinstance(part, Combination) and part.word == "or" else str(part)
            for part in self.parts
        ]
        return "not " * (self.word == "not") + f" {self.word} ".join(parts)


Condition = Comparison | Combination


class Parser:
    def __init__(self, text: str, table: Sequence[Values]) -> None:
        """`table` tells which columns there are, and which of them hold text."""
        self._text, self._table = text, table
        self._tokens: list[str] = []
        if len(text) > MOST_CHARACTERS:
            self._refuse(f"it is longer than {MOST_CHARACTERS:,} characters")
        rest = text.translate(str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")).strip()
        while rest:
            if not (match := _TOKEN.match(rest)):
                self._refuse(f"cannot read it from {rest.strip()!r:.40} on")
            token = match[1].lower() if match[1].lower() in _KEYWORDS else match[1]
            self._tokens.append(_SYNONYMS.get(token, token))
            rest = rest[match.end() :]

    def condition(self) -> Condition:
        condition = self._joined("or", 0)
        if self._next():
            self._refuse(f"{self._next()!r} is out of place; join comparisons by `and` or `or`")
        return condition

    def _joined(self, word: str, depth: int) -> Condition:
        parts: list[Condition] = []
        while not parts or self._take(word):
            parts.append(self._joined("and", depth) if word == "or" else self._single(depth))
        return Combination(word, parts) if len(parts) > 1 else parts[0]

    def _single(self, depth: int) -> Condition:
        if depth > MOST_NESTING:
            self._refuse(f"it nests more than {MOST_NESTING} deep")
        if self._take("not"):
            return Combination("not", [self._single(depth + 1)])
        if not self._take("("):
            return self._comparison()
        inner = self._joined("or", depth + 1)
        if not self._take(")"):
            self._refuse("a bracket is not closed")
        return inner

    def _comparison(self) -> Comparison:
        left, sign = self._operand(), self._next()
        if sign not in _OPERATORS:
            self._refuse(f"one of {' '.join(_OPERATORS)} must follow {left!r:.40}")
        self._take(sign)
        right = self._operand()
        names = self._table[0]
        if left.lower() not in names and right.lower() in names:
            left, sign, right = right, _MIRRORED.get(sign, sign), left
        if (column := left.lower()) not in names:
            self._refuse(f"no column is called {left!r:.40}; {choices(left, names)}")
        if self._holds_text(column):
            if sign in _MIRRORED:
                self._refuse(f"{column} holds text, which only == and != compare")
            # `server == probe` names a value, though a column has that name too.
            if right.lower() in names and (right.lower() in _COMPARED or "_" in right):
                return Comparison(column, sign, right.lower(), of_column=True)
            return Comparison(column, sign, right.strip("'\""))
        if right.lower() in names and not self._holds_text(right.lower()):
            return Comparison(column, sign, right.lower(), of_column=True)
        return Comparison(column, sign, self._value(column, sign, right.strip("'\"")))

    def _value(self, column: str, sign: str, typed: str) -> float | str:
        known = [values[column] for values in self._table if values[column] is not None]
        if known and isinstance(known[0], bool):
            if typed.lower() not in ("true", "false") or sign in _MIRRORED:
                self._refuse(f"{column} is == true or == false")
            return typed.lower() == "true"
        read = next(read for pattern, read in _UNITS.items() if re.search(pattern, column))
        try:
            number = read(typed)
        except ValueError:
            number = None
        if number is None and not known and sign not in _MIRRORED:
            return typed  # The column is empty throughout, so it may well be one of text.
        if number is None or abs(number) == float("inf"):
            self._refuse(
                f"{typed!r:.40} is no value for {column}; write a number, with a point for "
                "decimals and no separators"
            )
        return number

    def _holds_text(self, column: str) -> bool:
        return any(isinstance(values[column], str) for values in self._table)

    def _operand(self) -> str:
        """A number and its unit are two words."""
        words = []
        while self._next() not in _PUNCTUATION:
            words.append(self._tokens.pop(0))
        if not words:
            place = f"before {self._next()!r}" if self._next() else "at the end"
            self._refuse(f"a column or a value is missing {place}; write it like 'median_ms > 300'")
        return " ".join(words)

    def _next(self) -> str:
        return self._tokens[0] if self._tokens else ""

    def _take(self, token: str) -> bool:
        return self._next() == token and bool(self._tokens.pop(0))

    def _refuse(self, why: str) -> NoReturn:
        raise CrosstlsError(f"--fail-if {self._text!r:.80}: {why}")
