"""Runs a seeded random sequence of interactions on a simulated server, and checks invariants after each one.

Commands and options come from the command tree, and components from the bot's messages, so new ones need no code here.
`Reply` checks acknowledgement and message limits.
"""

import json
from collections import Counter
from random import Random
from typing import NamedTuple

from discord import AppCommandOptionType, app_commands

from bot.cogs.privacy import ERASED_MESSAGE
from bot.views.component_ids import ComponentName
from rules.rulesets import RULESETS
from tests.support.play_steps import save_climber
from tests.support.random_inputs import AWKWARD_NAMES, choose_file, choose_integer, choose_text
from tests.support.simcord_harness import BUTTON, SELECT, SimulatedUser, list_components
from tests.support.stored_data import find_traces

STEPS_PER_SCENE = 60
RECENT_COMPONENT_COUNT = 30
# These commands and components run simulations, which take seconds, so they are chosen less often.
SLOW_NAMES = {"climb odds", "climb compare", "route design", "party plan", "odds", "plan", "plan-part"}
GM_SETUP_COMMANDS = {"climb end", "climb start", "climb next", "gm set"}
_NEW_CLIMB = (
    ("climb end", {}),
    ("climb start", {"height": 40, "dc": 15, "rules": "bones", "join": False}),
    ("climb join", {"climber": "Quill"}),
)
_IMPORT_UNNAMED_ROUTE = ("route import", {"file": ("unnamed.toml", b"[[pitches]]\nheight = 20\ndc = 10")})
# Command sequences that lead to components which random commands seldom reach.
UNCOMMON_SETUPS = (
    (("route design", {"risk": 10.0, "height": 30, "rules": "bx"}),),
    (("climb end", {}), ("climb start", {})),
    (_IMPORT_UNNAMED_ROUTE, _IMPORT_UNNAMED_ROUTE),
    (_IMPORT_UNNAMED_ROUTE, ("route delete", {"route": "unnamed"})),
    (("climber import", {"link": "https://www.dndbeyond.com/characters/123"}),),
    (*_NEW_CLIMB, ("gm set", {"climber": "Quill", "height": 10}), ("climb next", {})),
    (*_NEW_CLIMB, ("climber edit", {"climber": "Quill", "field": "hp", "value": 77})),
    (*_NEW_CLIMB, ("climb join", {"climber": "Bran"}), ("party plan", {"leader": "Quill"})),
)


class SeenComponent(NamedTuple):
    user: SimulatedUser  # the recipient of `message`
    message: object
    payload: dict  # as first sent, even if `message` has been edited since

    @property
    def name(self):
        return get_component_name(self.payload)


def get_component_name(payload):
    return payload["custom_id"].partition(":")[0]


class RandomSequence:
    def __init__(self, server, seed):
        self.server, self.random = server, Random(seed)
        self.step_count = 0
        self.history = []  # one line for each interaction
        self.command_counts, self.component_counts = Counter(), Counter()
        self.gm_role = server.guild.create_role("GMs")
        self.role_holder = server.create_member("__deputy__", roles=[self.gm_role])
        self.players = [server.ann, server.bob, server.create_member("*Zoë* 🧗")]
        self.users = [server.gm, server.admin, self.role_holder, *self.players]
        self.components, self.open_modals, self.exported_files = [], [], []
        self.reader_ids_by_secret = {}  # the users who may read each unrevealed secret
        self.states_by_head = {}  # by climb id and head revision
        self.last_states_by_id = {}
        server.seed_dice(seed)
        server.max_request_count = 4  # a click on an old card also retires it, and may end in a partial refusal

    def get_commands(self):
        nodes = self.server.bot.tree.walk_commands()
        return {node.qualified_name: node for node in nodes if isinstance(node, app_commands.Command)}

    def list_unreached_handlers(self):
        commands = [name for name in self.get_commands() if name not in self.command_counts]
        return commands + [name.value for name in ComponentName if name not in self.component_counts]

    async def run_steps(self, step_count):
        weights_by_step = {
            self.run_command: 36,
            self.play_round: 8,
            self.use_card_component: 20,
            self.use_recent_component: 22,
            self.use_old_component: 8,
            self.submit_old_modal: 1,
            self.undo_step: 3,
            self.advance_time: 1,
            self.restart_bot: 1,
        }
        try:
            await self.server.allow_command_for_everyone("settings")
            await self.send_command(self.server.admin, "settings", gm_role=self.gm_role)
            for index in range(self.step_count, self.step_count + step_count):
                self.step_count += 1
                if index % STEPS_PER_SCENE == 0:
                    await self.start_scene(index // STEPS_PER_SCENE)
                await self.random.choices(list(weights_by_step), list(weights_by_step.values()))[0]()
                assert not self.server.logged_errors, self.server.logged_errors[0]
                if index % STEPS_PER_SCENE == STEPS_PER_SCENE - 1:
                    await self.finish_scene()
        except Exception as error:
            error.add_note("\n".join([f"The last of {len(self.history)} interactions:", *self.history[-12:]]))
            raise

    async def start_scene(self, scene_index):
        """Start a route with a hazard and a hidden pitch, and join a party with reactions and effects."""
        server, random, gm = self.server, self.random, self.server.gm
        secret, route_name = f"Secret{scene_index}x", f"Cave {scene_index}"
        self.reader_ids_by_secret[secret] = {gm.id, server.admin.id, self.role_holder.id}
        pitches = (
            f"{random.choice((20, 40))} rock dc {random.choice((10, 15, 18))} wide\n! Scree: 25%, 1d4, each round\n"
            f"30 rock hidden | {secret}\n! {secret}: DC 12 Dex save, 1d6"
        )
        if scene_index:
            await self.use_uncommon_components(scene_index)
        await self.send_command(server.admin, "climb end")
        modal = await gm("route create")
        await self.check_reply(gm, f"save {route_name}", gm.submit_modal(modal, name=route_name, pitches=pitches))
        rules = random.choice(("bones", random.choice(list(RULESETS))))
        await self.send_command(
            gm, "climb start", route=route_name, rules=rules, join=False, auto=random.random() < 0.3
        )
        await self.send_command(gm, "gm dice", allowed=random.random() < 0.5)
        for player, name in zip(self.players, random.sample(AWKWARD_NAMES, len(self.players)), strict=True):
            if name not in server.get_saved_profiles(player):
                save_climber(player, name, dexterity=random.choice((10, 16)), thief=random.random() < 0.5)
            await self.send_command(player, "climb join", climber=name)
            await self.run_command("effect add", player)
            menu = await self.check_reply(player, "More", player.click_button("More"))
            for label in menu.option_labels:
                if label.startswith("Ready") and random.random() < 0.5:
                    await self.check_reply(player, label, player.select_option(menu, label))

    async def use_uncommon_components(self, scene_index):
        """Run the next of `UNCOMMON_SETUPS`, and use each kind of component in its last reply."""
        user = self.random.choice(self.players)
        for name, options in UNCOMMON_SETUPS[scene_index % len(UNCOMMON_SETUPS)]:
            if name == "climb next":
                self.server.script_dice(*[1] * 100)  # a fall
            reply = await self.send_command(self.server.admin if name in GM_SETUP_COMMANDS else user, name, **options)
            self.server.seed_dice(self.random.random())
        recipient = self.server.admin if name in GM_SETUP_COMMANDS else user
        components = {item.name: item for item in self.list_seen_components(recipient, reply.message)}
        for component_name in sorted(components.keys() - {"odds"}, key=lambda key: (self.component_counts[key], key)):
            await self.use_component(components[component_name])

    async def finish_scene(self):
        """Erase a user, undo the whole climb, or both."""
        if self.random.random() < 0.6:
            user = self.random.choice([self.server.gm, *self.players])
            await self.server.env.advance_time(600)  # beyond the cooldown of the previous compaction
            message = (await self.send_command(user, "forget")).message
            await self.check_reply(user, "Delete my data", user.click_button("Delete my data", message))
        if self.random.random() < 0.5:
            while self.server.get_climb_record().head > 1:
                assert (await self.undo_step()).changed
            assert "nothing left to undo" in (await self.undo_step()).error_message

    async def play_round(self):
        """Close a round, sometimes after moving a climber high enough to fall. Undo the end of an ended climb."""
        admin, climb = self.server.admin, self.server.get_climb_record().climb
        if climb.ended:
            await self.undo_step()
        if climb.climbers and self.random.random() < 0.4:
            name = self.random.choice(climb.climbers).name
            await self.send_command(admin, "gm set", climber=name, height=self.random.choice((15, 20, 40)))
        await self.send_command(admin, "climb next", rounds=self.random.choice((1, 1, 5)))

    async def undo_step(self):
        return await self.send_command(self.server.admin, "climb undo")

    async def advance_time(self):
        await self.send_command(self.server.admin, "gm auto", on=True, hours=1)
        self.history.append("90 minutes pass")
        await self.server.env.advance_time(90 * 60)
        self.check_climb()
        self.check_secrets(str([list_components(message) for message in self.server.list_public_messages()[-2:]]))

    async def restart_bot(self):
        self.history.append("restart")
        record = self.server.get_climb_record()
        await self.server.restart_bot()
        assert self.server.get_climb_record().revision >= record.revision

    def choose_user(self):
        return self.random.choice([self.server.gm, *self.players, *self.users])

    def choose_rare_name(self, names, counts):
        """Choose from `names`, with a preference for those that are low in `counts`."""
        names = sorted(names)
        weights = [(1 + counts[name] * (8 if name in SLOW_NAMES else 1)) ** -2 for name in names]
        return self.random.choices(names, weights)[0]

    async def run_command(self, name=None, user=None):
        """Run the command `name` as `user` with random options. Both are random by default."""
        commands = self.get_commands()
        command = commands[name or self.choose_rare_name(commands, self.command_counts)]
        self.command_counts[command.qualified_name] += 1
        if not user:
            is_gm_command = command.qualified_name.startswith(("gm ", "settings"))
            user = self.server.admin if is_gm_command and self.random.random() < 0.7 else self.choose_user()
            if self.random.random() < 0.1 and not is_gm_command:
                user = self.server.open_dm(user)
        option_probability, options = self.random.choice((0, 0.2, 0.2, 0.5)), {}
        for parameter in command.parameters:
            if parameter.required or self.random.random() < option_probability:
                options[parameter.display_name] = await self.choose_option(user, command, parameter, options)
        await self.send_command(user, command.qualified_name, **options)

    async def choose_option(self, user, command, parameter, other_options):
        random, name = self.random, parameter.display_name
        if parameter.choices:
            return random.choice(parameter.choices).value
        match parameter.type:
            case AppCommandOptionType.boolean:
                return random.random() < 0.6
            case AppCommandOptionType.integer:
                return choose_integer(random, parameter.min_value, parameter.max_value)
            case AppCommandOptionType.number:
                return random.uniform(parameter.min_value, parameter.max_value)
            case AppCommandOptionType.user:
                return random.choice(self.users)
            case AppCommandOptionType.role:
                return self.gm_role
            case AppCommandOptionType.attachment:
                return choose_file(random, command.qualified_name, self.exported_files)
        assert parameter.type is AppCommandOptionType.string, f"No generator for {parameter.type}"
        suggestions, max_length = {}, parameter.max_value or 6000
        if parameter.autocomplete and user in self.users:
            query = choose_text(random, name, [""], max_length)
            filled = {key: value for key, value in other_options.items() if isinstance(value, str | int)}
            self.history.append(f"suggest /{command.qualified_name} {name}={query[:60]!r}")
            suggestions = await user.get_suggestions(command.qualified_name, name, query, **filled)
            self.check_secrets(str(suggestions), user)
        return choose_text(random, name, list(suggestions.values()), max_length)

    async def send_command(self, user, name, /, **options):
        description = " ".join([f"/{name}", *(f"{key}={value!r:.60}" for key, value in options.items())])
        return await self.check_reply(user, description, user(name, **options))

    async def use_card_component(self):
        card = self.server.get_card()
        components = self.list_seen_components(self.server.gm, card)
        if components:
            weights = [0.05 if item.name in SLOW_NAMES else 1 for item in components]
            await self.use_component(self.random.choices(components, weights)[0])

    async def use_recent_component(self):
        await self.use_rare_component(self.components[-RECENT_COMPONENT_COUNT:])

    async def use_old_component(self):
        await self.use_rare_component(self.components)

    async def use_rare_component(self, components):
        name = self.choose_rare_name({item.name for item in components}, self.component_counts)
        await self.use_component(self.random.choice([item for item in components if item.name == name]))

    async def use_component(self, component):
        user, message, payload = component
        if not message.flags.ephemeral and user in self.users:
            user = self.choose_user()
        value = self.random.choice(payload["options"])["value"] if payload["type"] == SELECT else None
        self.component_counts[component.name] += 1
        description = f"{payload['custom_id']} {value or payload['label']!r}"
        for _ in range(2 if self.random.random() < 0.1 else 1):  # sometimes a double click
            await self.check_reply(user, description, user.send_custom_id(payload["custom_id"], message, value=value))

    async def submit_old_modal(self):
        if self.open_modals:
            await self.submit_modal(*self.open_modals.pop(self.random.randrange(len(self.open_modals))))

    async def submit_modal(self, user, reply):
        random, values = self.random, {}
        for field in (label["component"] for label in reply.result.modal["components"]):
            field_id = field["custom_id"]
            if field["type"] == SELECT:
                options = [option["value"] for option in field["options"]]
                values[field_id] = random.sample(options, random.randint(0, min(2, field["max_values"])))
            elif field.get("value") and random.random() < 0.6:
                values[field_id] = field["value"]
            elif field.get("required") or random.random() < 0.5:
                values[field_id] = choose_text(random, field_id, max_length=field["max_length"])
        self.component_counts[get_component_name(reply.result.modal)] += 1
        description = f"{reply.result.modal['custom_id']} {values!r:.200}"
        await self.check_reply(user, description, user.submit_modal(reply, **values))

    def list_seen_components(self, user, message):
        payloads = [*list_components(message, BUTTON), *list_components(message, SELECT)]
        return [SeenComponent(user, message, item) for item in payloads if not item.get("disabled")]

    async def check_reply(self, user, description, interaction):
        """Await `interaction`, check the invariants, record its components, and return its reply."""
        self.history.append(f"{user.actor.name}: {description}")
        reply = await interaction
        self.history[-1] += f" -> {reply.text[:150]!r}"
        assert not self.server.logged_errors, self.server.logged_errors[0]
        assert reply.messages or reply.result.modal, "The interaction was deferred and has no response"
        assert "Something went wrong" not in reply.text and "Discord did not take" not in reply.text
        if reply.ephemeral and reply.text.startswith("⚠️") and "is saved, but" not in reply.text:
            assert not reply.changed, "A refusal changed the database"
        if ERASED_MESSAGE in reply.text:
            assert not find_traces(self.server.database, user.id)
            self.states_by_head.clear()  # an erasure rewrites the stored states
        self.check_climb()
        self.check_secrets(json.dumps(reply.result.modal), user)
        for message in filter(None, (reply.updated_menu, *reply.messages)):
            files = [await item.read() for item in message.attachments if not item.filename.endswith(".png")]
            self.check_secrets(f"{message.content} {message.components} {files}", user if message.ephemeral else None)
            # An upload would make its user the author of a secret.
            self.exported_files += [content for content in files if b"Secret" not in content]
            self.components += self.list_seen_components(user, message)
        if reply.result.modal:
            self.open_modals.append((user, reply))
            if self.random.random() < 0.8:
                await self.submit_modal(*self.open_modals.pop())
        return reply

    def check_climb(self):
        """Assert that an undo restored the earlier state, and update who may read each secret."""
        if not (record := self.server.get_climb_record()):
            return
        climb, previous_climb = record.climb, self.last_states_by_id.get(record.id, record.climb)
        self.last_states_by_id[record.id] = climb
        assert self.states_by_head.setdefault((record.id, record.head), climb) == climb
        for secret in list(self.reader_ids_by_secret):
            # A note is cleared once it is read out, so the previous state may be the last to contain `secret`.
            if not any(secret in repr(state.route) for state in (climb, previous_climb)):
                continue
            if any(pitch.hidden for pitch in climb.route.pitches):
                self.reader_ids_by_secret[secret].add(climb.gm)
            else:
                del self.reader_ids_by_secret[secret]

    def check_secrets(self, output, recipient=None):
        """Assert that `recipient`, or everyone if it is None, may read each secret in `output`."""
        for secret, reader_ids in self.reader_ids_by_secret.items():
            assert secret not in output or (recipient and recipient.id in reader_ids), f"{secret} is in {output}"
