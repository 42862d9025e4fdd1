"""The text of `/help`, `/forget` and the demo."""

import re
from collections.abc import Mapping

# Matches a command without options in backticks, and captures its full and its top-level name.
_COMMAND_PATTERN = re.compile(r"`/(([a-z]+)(?: [a-z-]+)*)`")

PLAYER_HELP = """\
### Climbing with Piton
1. `/climb start` puts up a wall: give a height and a DC, or a ready-made route. You are its GM, and your climber, \
if you have one, is on it.
2. Everyone else presses **Join**, and takes a ready-made climber or makes their own.
3. Press **Plan**, then the GM presses **Go**: the best climber leads and the rest follow the rope. Or press **Roll** \
each round; the GM's **Next round** rolls for anyone who hasn't.
4. The GM presses **End climb**, or uses `/climb end` at any time.

**Odds** tells you the risk before you roll. **More** lists all that you can do right now: belay, drive pitons, rope \
up, haul, rest, turn back. `/effect add` gives anyone Guidance, Spider Climb and the like.

**Your climber:** `/climber create`, or `/climber import` from Foundry or D&D Beyond. A climb works on a copy, so \
nothing is lost unless you press **Keep** at the end.
**Also:** `/party plan` · `/rules` · `/roll` · `/fall` · `/climb log`
-# Lost the card? `/climb status` brings it back. `/forget` deletes all that Piton holds on you."""

GM_HELP = """\
### Running a climb
Whoever starts a climb is its GM. So are the server's GM role and anyone with Manage Server.

**Before:** `/route create` prepares a wall, with hazards, hidden pitches and notes to read out. `/route design` finds \
one that suits your party. `/climb odds` and `/climb compare` show its risk. `/settings` picks the server's edition \
and house rules.
**Start:** `/climb start`, with `join:False` to stay off the wall, or `auto:True` for play-by-post.
**Run:** `/party plan` picks a leader, and `/party go` runs rounds until there is something to decide. `/climb undo` \
takes back any step.
**End:** `/climb end` sums up.

**Overrides**, all announced:
- `/gm act` for anyone · `/gm npc` · `/gm remove`
- `/gm hazard` for archers or rockfall · `/gm hit` for one volley
- `/gm soften` a fall · `/gm restore` a used reaction
- `/gm grant` advantage or a bonus · `/gm set` height, hit points or exhaustion
- `/gm waive` the Dexterity bar · `/gm allow` another try
- `/gm pitch` changes the wall or fixes a rope
- `/gm dice` allows physical dice · `/gm rests` · `/gm auto` · `/gm handover`"""

FORGET_CONFIRMATION = """\
**Delete all that Piton holds on you?** This cannot be undone.
Your climbers, the routes that you wrote and your climbs in DMs go, in every server. In other people's climbs, your \
climbers become nameless NPCs, and the wall stays as it was. Messages that are already in Discord stay there."""

DEMO_WELCOME = """\
### Welcome to the Piton demo
Five climbers stand at the foot of a wall that two of them cannot climb. As the GM, press **Plan**, then **Go**. \
Switch the viewer to see what each player sees.
-# `/help` shows the rest."""


def link_commands(text: str, command_ids: Mapping[str, int]) -> str:
    """Replace each command in `text` whose top-level name is in `command_ids` with its mention, which can be tapped."""
    return _COMMAND_PATTERN.sub(
        lambda match: f"</{match[1]}:{command_ids[match[2]]}>" if match[2] in command_ids else match[0], text
    )
