"""A rope team's odds by plain seeded play, which shares no code with `rules.odds`."""

from collections import Counter

from rules.dice import RandomDice
from rules.engine.scene_runner import play_rounds
from rules.events import Landed

ENDS = ("done", "caught", "fell", "stuck")


def estimate_by_plain_play(climb, trial_count, rng):
    """Return the frequency of each event over `trial_count` climbs, by the keys of `list_team_probabilities`."""
    counts, dice = Counter(), RandomDice(rng)
    for _ in range(trial_count):
        results = _play_trial(climb, dice)
        counts["all_up"] += all(end == "done" for end, _ in results.values())
        counts["any_down"] += any(is_down for _, is_down in results.values())
        for name, (end, is_down) in results.items():
            counts[name, end] += 1
            counts[name, "down"] += is_down
    return Counter({key: count / trial_count for key, count in counts.items()})


def list_team_probabilities(team):
    """Return each probability in the `TeamOdds` `team` that has a margin, with that margin."""
    party = {key: (getattr(team.party, key), team.party.margin) for key in ("all_up", "any_down")}
    keys = (*ENDS, "down")
    return party | {(odds.name, key): (getattr(odds, key), odds.margin) for odds in team.members for key in keys}


def _play_trial(climb, dice):
    """Return how each climber's first attempt ends, and whether they are down then."""
    results = {}
    for state, events in play_rounds(climb, dice):
        for event in events:
            if isinstance(event, Landed):
                results.setdefault(event.climber_name, ("caught" if event.caught else "fell", not event.hp))
        for climber in state.climbers:
            if climber.status != "climbing":
                results.setdefault(climber.name, ("done" if climber.status == "done" else "stuck", not climber.hp))
        if len(results) == len(climb.climbers):
            break
    return {climber.name: results.get(climber.name, ("stuck", False)) for climber in climb.climbers}
