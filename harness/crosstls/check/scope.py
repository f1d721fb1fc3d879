"""Whether a run has the cells that a budget is about."""

from collections.abc import Iterator, Sequence, Set

from crosstls.check.condition import Combination, Condition, Values

# Beside those that a plan chooses, these columns tell which cell it is, and not how it came out.
_FACTS = {
    *("standing", "plugin", "imitation", "public_key_bytes", "signature_bytes", "implementation"),
    *("baseline", "baseline_implementation", "signed_by", "verified_by", "server_version"),
    *("negotiated_group", "negotiated_signature", "negotiated_cipher"),
    *("emulator", "testbed", "cpu", "cpu_id", "backend", "run"),
}


def absent(condition: Condition, table: Sequence[Values], planned: Set[str]) -> Iterator[Condition]:
    """Each choice of cells in `condition` that matches none. A plan chooses the `planned` columns.

    `(algorithm == A or algorithm == B) and median_ms > 5` is a budget for A and one for B.
    """
    scopes = _scopes(_without_not(condition), [], planned)
    return (scope for scope in scopes if not any(map(scope.holds, table)))


def _scopes(
    condition: Condition, context: list[Condition], planned: Set[str]
) -> Iterator[Condition]:
    if not isinstance(condition, Combination) or condition.word == "not":
        return
    scope = []
    if condition.word == "and":
        scope = [part for part in condition.parts if set(part.columns()) <= planned | _FACTS]
        if len(scope) == len(condition.parts):  # It forbids a fact of the planned cells.
            scope = [part for part in scope if set(part.columns()) <= planned]
        if len(scope) == len(condition.parts):  # It forbids such cells, and sets no budget.
            return
    for choice in _choices(Combination("and", scope)):
        yield Combination("and", [*context, choice])
    for part in condition.parts:
        if part not in scope:
            yield from _scopes(part, context + scope, planned)


def _choices(scope: Condition) -> Iterator[Condition]:
    """`scope` with each alternative of an `or` in turn, in place of that `or`."""
    if not isinstance(scope, Combination) or scope.word == "not":
        yield scope
        return
    for index, part in enumerate(scope.parts):
        for choice in _choices(part):
            others = [*scope.parts[:index], choice, *scope.parts[index + 1 :]]
            yield choice if scope.word == "or" else Combination("and", others)


def _without_not(condition: Condition, negated: bool = False) -> Condition:
    """The same condition, with `not` on comparisons only, and `and` never directly in `and`."""
    if not isinstance(condition, Combination):
        return Combination("not", [condition]) if negated else condition
    if condition.word == "not":
        return _without_not(condition.parts[0], not negated)
    word = "and" if (condition.word == "and") != negated else "or"
    parts: list[Condition] = []
    for part in (_without_not(each, negated) for each in condition.parts):
        parts += part.parts if isinstance(part, Combination) and part.word == word else [part]
    return Combination(word, parts)
