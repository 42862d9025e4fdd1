"""Reference implementations of two odds calculations in icepool."""

from functools import cache

from icepool import Die, d6, d20

# Mira, on 100 ft of DC 15 under the default rules.
HEIGHT, DC, HP = 100, 15, 10
DEXTERITY, ACROBATICS, CONSTITUTION, STRENGTH_CAP = 3, 2, 12, 12


def build_fall_damage_die(feet):
    steps = feet // 10
    return steps * (steps + 1) // 2 @ d6.explode()


def calculate_climb_metrics():
    """Solve an absorbing Markov chain. Unlike Piton, omit the mean rounds and the risk at each foot."""
    ends = Die([("climbing", 0, 0, 0)]).map(_advance_round, star=True, repeat="inf")
    metrics = {end: ends.marginals[0].probability(end) for end in ("done", "fell", "stuck")}
    metrics |= {"damage": 0, "down": 0, "dead": 0}
    damages = cache(build_fall_damage_die)
    for (end, feet, _, exhaustion), probability in zip(ends.outcomes(), ends.probabilities(), strict=True):
        if end == "fell":
            damage, hp = damages(feet), HP // 2 if exhaustion >= 4 else HP
            metrics["damage"] += probability * damage.mean()
            metrics["down"] += probability * damage.probability(">=", hp)
            metrics["dead"] += probability * damage.probability(">=", hp + HP)
    return {name: float(value) for name, value in metrics.items()}


def _advance_round(status, height, stamina_used, exhaustion):
    if status != "climbing":
        return status, height, stamina_used, exhaustion

    def apply_roll(face):
        new_exhaustion = exhaustion + (stamina_used >= CONSTITUTION and face > CONSTITUTION)
        feet = min(face + DEXTERITY + ACROBATICS, STRENGTH_CAP) // (2 if exhaustion >= 2 else 1) if face > 1 else 0
        if height + feet >= HEIGHT:
            return "done", 0, 0, 0
        next_state = (
            ("climbing", height + feet, min(stamina_used + 1, CONSTITUTION), new_exhaustion)
            if new_exhaustion < 5
            else ("stuck", 0, 0, 0)
        )
        return (
            next_state
            if face > 1
            else _get_save_die(new_exhaustion >= 3).if_else(next_state, ("fell", height // 10 * 10, 0, new_exhaustion))
        )

    return _get_d20(exhaustion >= 1).map(apply_roll)


@cache
def _get_d20(disadvantage):
    return d20.lowest(2) if disadvantage else d20


@cache
def _get_save_die(disadvantage):
    save = _get_d20(disadvantage) + DEXTERITY
    return (save >= DC) | (save >= DC // 2)
