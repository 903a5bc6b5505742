"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from grabcat.runtime.assets import ModelSource
from grabcat.segmentation.methods import METHODS
from grabcat.segmentation.own.plugins import load_plugin
from grabcat.segmentation.settings import PRESETS, Settings

Command = TypeVar("Command", bound=Callable[..., Any])

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
INPUT_FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)


def _load_plugins(_context: click.Context, _option: click.Parameter, paths: tuple[Path]) -> None:
    for path in paths:
        load_plugin(path)


plugin_option = click.option(
    "--plugin",
    type=EXISTING_FILE,
    multiple=True,
    expose_value=False,
    callback=_load_plugins,
    help="A Python file that adds your own methods, features or normalisations.",
)


model_dir_option = click.option(
    "--model-dir",
    "models",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    callback=lambda _context, _option, folder: ModelSource(folder),
    help="A folder with the learned models' weights, to use in place of a download.",
)


def settings_options(multiple: bool = False) -> Callable[[Command], Command]:
    """Add one option for each field of Settings. Values stay as text, and Settings checks them."""

    def decorate(command: Command) -> Command:
        for name, field in reversed(Settings.model_fields.items()):
            flag = "-k" if name == "k" else f"--{name.replace('_', '-')}"
            choices = [choice for choice in get_args(field.annotation) if isinstance(choice, str)]
            choices = list(METHODS) if name == "method" else choices
            switch: dict[str, Any] = {"is_flag": False, "flag_value": "true"}
            command = click.option(
                flag,
                name,
                multiple=multiple,
                metavar="|".join(choices) or ("[true|false]" if field.annotation is bool else None),
                help=field.description,
                **(switch if field.annotation is bool else {}),
            )(command)
        command = model_dir_option(command)
        preset = click.Choice(list(PRESETS))
        help_text = "Fills in the settings that are left out."
        return click.option("--preset", type=preset, multiple=multiple, help=help_text)(command)

    return decorate
