"""Reads the names that users and their scripts depend on."""


def list_slash_options(bot):
    """Map each full command name of `bot` to its options, as `name: [type, required, choice values]`."""
    return dict(_walk_commands([command.to_dict(bot.tree) for command in bot.tree.get_commands()]))


def _walk_commands(commands, prefix=""):
    for command in commands:
        name, options = prefix + command["name"], command.get("options", [])
        if any(option["type"] in (1, 2) for option in options):  # subcommands and groups
            yield from _walk_commands(options, f"{name} ")
        else:
            yield name, {option["name"]: _describe_option(option) for option in options}


def _describe_option(option):
    return [option["type"], option.get("required", False), [choice["value"] for choice in option.get("choices", ())]]
