"""Evaluate a formula: roll its dice, apply their operators and calculate the total."""

from collections.abc import Callable, Sequence
from operator import add, eq, floordiv, ge, gt, le, lt, mul, sub

from rules.dice import DiceSource
from rules.errors import UserError
from rules.notation import limits
from rules.notation.command_parser import parse_command
from rules.notation.nodes import (
    BinaryOperation,
    DiceTerm,
    DiceTermResult,
    Formula,
    Negation,
    Node,
    Operator,
    OperatorKind,
    Outcome,
    Relation,
    RollResult,
    Selector,
    SelectorKind,
    Sign,
)

RollFunction = Callable[[int, int], Sequence[int]]

_BINARY_OPERATORS: dict[Sign, Callable[[int, int], int]] = {
    "+": add,
    "−": sub,
    "×": mul,
    "÷": floordiv,
}
_RELATIONS: dict[Relation, Callable[[int, int], bool]] = {
    "<": lt,
    "≤": le,
    "=": eq,
    "≥": ge,
    ">": gt,
}


def evaluate_command(text: str, dice: DiceSource) -> RollResult:
    """Parse `text` and evaluate it with `dice`. Raise `Refused` if it is invalid or exceeds a limit."""
    command = parse_command(text)
    formula = command.formula
    outcomes = map(_FormulaEvaluator(dice).evaluate_formula, [formula] * formula.repeat_count)
    return RollResult(formula, command.label, tuple(outcomes))


class _FormulaEvaluator:
    """Evaluates formulas and counts dice across repeats, since rerolls and explosions are unknown when parsing."""

    def __init__(self, dice: DiceSource) -> None:
        self._dice = dice
        self._dice_count = 0

    def evaluate_formula(self, formula: Formula) -> Outcome:
        term_results: list[DiceTermResult] = []
        try:
            total = self._evaluate_node(formula.root, term_results)
        except ZeroDivisionError:
            raise UserError("That divides by zero. Divide by something that can't come to 0.") from None
        if abs(total) > limits.MAX_TOTAL:
            raise UserError(f"Totals go up to {limits.MAX_TOTAL:,}. Multiply by less.")
        comparison = formula.comparison
        passed = _RELATIONS[comparison.relation](total, comparison.target) if comparison else None
        return Outcome(total, tuple(term_results), passed)

    def _evaluate_node(self, node: Node, term_results: list[DiceTermResult]) -> int:
        # Hot path: isinstance is several times faster than match.
        if isinstance(node, int):
            return node
        if isinstance(node, DiceTerm):
            term_results.append(_evaluate_dice_term(node, self._roll_dice))
            return term_results[-1].total
        if isinstance(node, BinaryOperation):
            return _BINARY_OPERATORS[node.sign](
                self._evaluate_node(node.left, term_results), self._evaluate_node(node.right, term_results)
            )
        operand = self._evaluate_node(node.operand, term_results)
        return -operand if isinstance(node, Negation) else operand

    def _roll_dice(self, count: int, sides: int) -> Sequence[int]:
        self._dice_count += count
        limits.validate_dice_count(self._dice_count)
        return self._dice.roll_many(count, sides)


def _evaluate_dice_term(term: DiceTerm, roll_dice: RollFunction) -> DiceTermResult:
    if not term.operators:
        faces = roll_dice(term.count, term.sides)
        if term.is_fudge:
            faces = [face - 2 for face in faces]
        return DiceTermResult(term.sides, faces, sum(faces))
    evaluator = _OperatorEvaluator(term, roll_dice)
    for operator in term.operators:
        evaluator.apply_operator(operator)
    return evaluator.build_result()


class _OperatorEvaluator:
    """Applies operators to one term. Dice are marked by index and never removed, so that all can be displayed."""

    def __init__(self, term: DiceTerm, roll_dice: RollFunction) -> None:
        self._sides = term.sides
        self._roll_dice = roll_dice
        self._faces = list(roll_dice(term.count, term.sides))
        self._dropped: set[int] = set()
        self._exploded: set[int] = set()
        self._original_faces: dict[int, int] = {}
        self._counters: list[Operator] = []

    def build_result(self) -> DiceTermResult:
        if self._counters:
            total = self._count_matches(OperatorKind.COUNT_SUCCESSES) - self._count_matches(OperatorKind.COUNT_FAILURES)
        else:
            total = sum(self._faces) - sum(map(self._faces.__getitem__, self._dropped))
        return DiceTermResult(self._sides, self._faces, total, self._dropped, self._exploded, self._original_faces)

    def apply_operator(self, operator: Operator) -> None:
        kept_indexes: Sequence[int] = range(len(self._faces))
        if self._dropped:
            kept_indexes = [index for index in kept_indexes if index not in self._dropped]
        selectors = operator.selectors
        match operator.kind:
            case OperatorKind.KEEP:
                self._dropped |= set(kept_indexes) - self._select_dice(selectors, kept_indexes)
            case OperatorKind.DROP:
                self._dropped |= self._select_dice(selectors, kept_indexes)
            case OperatorKind.EXPLODE:
                self._roll_while_selected(selectors, kept_indexes, self._exploded)
            case OperatorKind.REROLL:
                self._roll_while_selected(selectors, kept_indexes, self._dropped)
            case OperatorKind.EXPLODE_ONE:
                self._roll_extra_dice(set(sorted(self._select_dice(selectors, kept_indexes))[:1]), self._exploded)
            case OperatorKind.REROLL_ONCE:
                self._roll_extra_dice(self._select_dice(selectors, kept_indexes), self._dropped)
            case OperatorKind.MINIMUM:
                self._clamp_faces(kept_indexes, max, selectors[0].number)
            case OperatorKind.MAXIMUM:
                self._clamp_faces(kept_indexes, min, selectors[0].number)
            case OperatorKind.COUNT_SUCCESSES | OperatorKind.COUNT_FAILURES:
                self._counters.append(operator)

    def _count_matches(self, kind: OperatorKind) -> int:
        selectors = [selector for counter in self._counters if counter.kind is kind for selector in counter.selectors]
        return len(self._select_dice(selectors, range(len(self._faces))) - self._dropped)

    def _select_dice(self, selectors: Sequence[Selector], indexes: Sequence[int]) -> set[int]:
        faces = self._faces
        selected: set[int] = set()
        for selector in selectors:
            face_range = selector.faces
            if face_range is None:
                ranked = sorted(indexes, key=faces.__getitem__)
                # Sorting in reverse would keep ties in order, making one die both the highest and the lowest.
                if selector.kind is SelectorKind.HIGHEST:
                    ranked.reverse()
                selected.update(ranked[: selector.number])
            else:
                selected.update([index for index in indexes if faces[index] in face_range])
        return selected

    def _roll_extra_dice(self, selected: set[int], marked_indexes: set[int]) -> range:
        """Add `selected` to `marked_indexes`, roll one die for each, and return the indexes of the new dice."""
        marked_indexes |= selected
        first_index = len(self._faces)
        self._faces += self._roll_dice(len(selected), self._sides)
        return range(first_index, len(self._faces))

    def _roll_while_selected(
        self, selectors: Sequence[Selector], indexes: Sequence[int], marked_indexes: set[int]
    ) -> None:
        while selected := self._select_dice(selectors, indexes):
            indexes = self._roll_extra_dice(selected, marked_indexes)

    def _clamp_faces(self, indexes: Sequence[int], clamp: Callable[[int, int], int], bound: int) -> None:
        for index in indexes:
            face = self._faces[index]
            if clamp(face, bound) != face:
                self._original_faces.setdefault(index, face)
                self._faces[index] = bound
