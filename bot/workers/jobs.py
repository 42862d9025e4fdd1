"""CPU-bound jobs, as plain functions that a worker process or the command line calls.

Each job imports its dependencies lazily, so that a process loads only what it uses.
"""

import gzip
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from bot.formatting.odds import format_comparison, format_odds
from rules.attempts import AttemptContext
from rules.base import replace
from rules.errors import UserError
from rules.odds.results import Advice, BestPlan, FallOdds, PlanConstraints
from rules.odds.scenarios import clear_orders, neutralize_hidden, reset_climb
from rules.odds.work_budget import MAX_COMPARISON_WORK, WorkLimitError, limit_work
from rules.rulesets import get_ruleset
from rules.state import Climb

if TYPE_CHECKING:
    from bot.rendering.image import RenderedImage
    from bot.storage.climbs import StepRow

MAX_ATTACHMENT_BYTES = 10 * 2**20
PLAN_SEARCH_THRESHOLD = 0.5  # the odds suggest a plan to a party whose `all_up` is lower


class Report(NamedTuple):
    text: str
    image: "RenderedImage | None"


class AdvisedReport(NamedTuple):
    report: Report
    advice: list[Advice]
    suggests_plan: bool


def build_odds_report(climb: Climb, with_image: bool) -> Report:
    return build_advised_report(climb, with_image).report


@limit_work()
def build_advised_report(climb: Climb, with_image: bool) -> AdvisedReport:
    """Return the odds of `climb`, with a chart if `with_image`. Hidden pitches are ignored unless revealed first."""
    from bot.rendering.charts import render_odds
    from rules.odds.advice import list_advice
    from rules.odds.party import calculate_climber_odds, calculate_party_odds

    _require_non_belayer(climb)
    neutralized, redacted = neutralize_hidden(climb), climb.redact_hidden()
    climber_odds, party_odds = calculate_climber_odds(neutralized), calculate_party_odds(neutralized)
    is_anyone_barred = any(odds.stuck == 1 and odds.bar for odds in climber_odds)
    is_unlikely = party_odds.method == "exact" and party_odds.all_up < PLAN_SEARCH_THRESHOLD
    best = None
    if (is_anyone_barred or is_unlikely) and not climb.plan and len(climb.climbers) > 1:
        with suppress(WorkLimitError):
            best = search_plan(climb, None)
    suggested = best if best and best.plan else None
    # The plan is the advice for those who are barred.
    advice = list_advice(neutralized, [odds for odds in climber_odds if not (suggested and odds.stuck == 1)])
    text = format_odds(redacted, party_odds, climber_odds, advice, suggested, with_image=with_image)
    image = render_odds(redacted, climber_odds) if with_image else None
    return AdvisedReport(Report(text, image), advice, suggested is not None)


@limit_work(MAX_COMPARISON_WORK)
def build_comparison_report(climb: Climb, with_image: bool) -> Report:
    from bot.rendering.charts import render_plan_comparison
    from rules.odds.party import calculate_climber_odds, compare_best_plans

    redacted, unplanned = climb.redact_hidden(), replace(clear_orders(neutralize_hidden(climb)), plan=None)
    plans = compare_best_plans(unplanned)
    solo_odds = {}
    with suppress(WorkLimitError):  # the reason for a 0% is optional
        for key, best in plans.items():
            if not best.odds.all_up:
                solo_odds[key] = calculate_climber_odds(reset_climb(unplanned, key))
    return Report(
        format_comparison(redacted, plans, solo_odds), render_plan_comparison(redacted, plans) if with_image else None
    )


def search_plan(climb: Climb, constraints: PlanConstraints | None) -> BestPlan:
    """Return the best plan that meets `constraints`. It does not depend on the hidden pitches of `climb`."""
    from rules.odds.plan_odds import find_best_plan

    return find_best_plan(neutralize_hidden(climb), constraints)


@limit_work()
def evaluate_current_plan(climb: Climb) -> BestPlan:
    """Return the proposal of `climb`, or else its plan, with the party's odds under it."""
    from rules.odds.party import calculate_party_odds

    if plan := climb.proposed_plan:
        return search_plan(
            climb, PlanConstraints(plan.leader, plan.belayer, not plan.belayer, plan.piton_every, plan.follow)
        )
    return BestPlan(climb.plan, calculate_party_odds(neutralize_hidden(climb)))


def build_fall_report(ruleset_key: str, context: AttemptContext, feet: int) -> FallOdds:
    from rules.odds.exact import calculate_fall_odds

    return calculate_fall_odds(get_ruleset(ruleset_key, context.options), context, feet)


def build_log_file(climb_id: int, climb: Climb, rows: Iterable["StepRow"]) -> tuple[str, bytes]:
    """Return the file name and content of the log of `rows`, gzipped if it exceeds the attachment limit."""
    from bot.formatting.log import format_log
    from bot.storage.climbs import decode_steps

    file_name = f"climb-{climb_id}.md"
    log = format_log(climb, ((step.round, step.events) for step in decode_steps(rows))).encode()
    return (file_name, log) if len(log) < MAX_ATTACHMENT_BYTES else (f"{file_name}.gz", gzip.compress(log))


def _require_non_belayer(climb: Climb) -> None:
    if all(climber.belays for climber in climb.climbers):
        raise UserError("No one is climbing: everyone is belaying. Someone must release their rope first.")
