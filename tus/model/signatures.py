"""Reads a public function's options from its signature and its `Args:`, the one place where they are declared."""

import inspect
import re
from collections.abc import Callable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin

from .errors import InputError

_SECTION = re.compile(r"^(Args|Attributes|Returns|Raises|Examples?):\n", re.MULTILINE)
_ENTRY = re.compile(r"^    (\w+): ", re.MULTILINE)


def sections_of(documented: Any) -> dict[str, str]:
    """A Google-style docstring by heading. The text before the first heading is under ""."""
    opening, *parts = _SECTION.split(inspect.cleandoc(documented.__doc__ or ""))
    return {"": opening.strip(), **dict(zip(parts[::2], parts[1::2], strict=True))}


def meanings_in(documented: Any, heading: str = "Args") -> dict[str, str]:
    """What the docstring says of each name under this heading."""
    _, *parts = _ENTRY.split(sections_of(documented).get(heading, ""))
    return {name: " ".join(text.split()) for name, text in zip(parts[::2], parts[1::2], strict=True)}


def with_args[Function: Callable[..., Any]](meanings: Mapping[str, str]) -> Callable[[Function], Function]:
    """Complete a function's `Args:` with the meanings of the parameters that it leaves out."""

    def complete(function: Function) -> Function:
        if function.__doc__:  # `python -OO` strips it
            entries = {**meanings, **meanings_in(function)}
            names = [name for name in inspect.signature(function).parameters if name in entries]
            listed = "".join(f"    {name}: {entries[name]}\n" for name in names)
            function.__doc__ = inspect.cleandoc(function.__doc__).replace(sections_of(function)["Args"], listed + "\n")
        return function

    return complete


@cache
def options_of(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    """The parameters that have a default."""
    parameters = inspect.signature(function).parameters
    return {name: parameter for name, parameter in parameters.items() if parameter.default is not parameter.empty}


def types_of(option: inspect.Parameter) -> list[Any]:
    """The types that it takes, other than None."""
    is_union = isinstance(option.annotation, UnionType)
    return [each for each in (get_args(option.annotation) if is_union else [option.annotation]) if each is not NoneType]


def choices_of(option: inspect.Parameter) -> tuple[Any, ...]:
    """The values of its `Literal` type, if it takes nothing else."""
    first, *others = types_of(option)
    return get_args(first) if get_origin(first) is Literal and not others else ()


def check_choice(name: str, value: Any, choices: tuple[Any, ...]) -> None:
    if choices and value not in (None, *choices):
        raise InputError(f"{name} must be one of {choices}, not {value!r}")


def chosen_options(function: Callable[..., Any], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The function's options among `arguments`, checked against their choices."""
    options = options_of(function)
    for name, option in options.items():
        check_choice(name, arguments[name], choices_of(option))
    return {name: arguments[name] for name in options}
