"""Features are named tuples whose methods answer hooks. Each is compiled by itself, so a new mix costs no compiling."""

from collections.abc import Callable
from enum import Enum
from functools import cache, wraps
from typing import Any, NamedTuple

import numpy as np

from .language import ENTRY_POINTS, KERNELS, Kernel, KernelError

HUGE = 2**62  # above any answer


class Features(tuple[Any, ...]):
    """The features that hooks ask, in order."""


class Answers(Enum):
    """What a hook makes of the features that have its method."""

    ANY = "each is asked until one answers other than 0 or None"
    LEAST = "the least answer counts; with none it is HUGE"
    ONE = "only one feature may have the method"


class Hook(NamedTuple):
    ask: Kernel
    parameters: tuple[Any, ...]  # after the owner of the features: `int`, or a struct's type
    answers: Answers


HOOKS: dict[str, Hook] = {}


def hook[Function: Kernel](*parameters: Any, answers: Answers = Answers.ANY) -> Callable[[Function], Function]:
    """Declare a function that calls the method of its name on each of its first argument's `features`."""

    def declare(function: Function) -> Any:
        @wraps(function)
        def ask(owner: Any, *arguments: Any) -> int:
            methods = (getattr(feature, function.__name__, None) for feature in owner.features)
            given = (int(method(owner, *arguments) or 0) for method in methods if method)
            return min(given, default=HUGE) if answers is Answers.LEAST else next(filter(None, given), 0)

        HOOKS[function.__name__] = Hook(ask, parameters, answers)
        return ask

    return declare


def returns_nothing(function: Kernel) -> bool:
    """A method that answers a hook returns what the hook does."""
    if function.__qualname__ != function.__name__ and function.__name__ in HOOKS:
        function = HOOKS[function.__name__].ask
    return function.__annotations__.get("return", int) is None


def entry_points_of(feature: Any) -> list[Kernel]:
    return [method for method in _methods_of(feature.__class__).values() if method in ENTRY_POINTS]


def hooks_of(feature: Any) -> list[str]:
    """Those that it answers. A method that nothing would call is refused."""
    return _checked_hooks(feature.__class__)


@cache
def _checked_hooks(kind: type) -> list[str]:
    names = []
    for name, method in _methods_of(kind).items():
        where = f"{kind.__name__}.{name}"
        if name in HOOKS and method not in KERNELS:
            raise KernelError(f"{where} has the name of a hook, and must be marked @kernel")
        if name in HOOKS and method.__code__.co_argcount != 2 + len(HOOKS[name].parameters):
            raise KernelError(f"{where} must take self, and then the {1 + len(HOOKS[name].parameters)} of its hook")
        if name in HOOKS:
            names.append(name)
        elif method not in ENTRY_POINTS:
            raise KernelError(
                f"{where} would never be called: it is no @entry_point, and the hooks are {sorted(HOOKS)}"
            )
    return names


@cache
def _methods_of(kind: type) -> dict[str, Any]:
    return {name: value for name, value in vars(kind).items() if callable(value) and not name.startswith("_")}


def _check_fields(owner: Any) -> None:
    for name, value in zip(getattr(owner, "_fields", ()), owner, strict=False):
        if isinstance(value, tuple):
            _check_fields(value)
        elif not isinstance(value, int | np.ndarray | np.integer | np.bool_):
            raise KernelError(
                f"{type(owner).__name__}.{name} is {value!r:.40}, but a field holds a whole number, an array or a "
                "named tuple of those: put a float in an array of one"
            )


def check_features(features: Features) -> None:
    """Refuse a method that would be ignored, and a field that would be cut to a whole number."""
    answered_by: dict[str, type] = {}
    for feature in features:
        kind = type(feature)
        _check_fields(feature)
        for name in hooks_of(feature):
            if HOOKS[name].answers is Answers.ONE and name in answered_by:
                raise KernelError(f"{kind.__name__}.{name} would be ignored: {answered_by[name].__name__} has it too")
            answered_by[name] = kind
