"""A method: a learner, perhaps a correction and an orientation, and their options."""

import inspect
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

from pgmbench.errors import InputError, unknown
from pgmbench.methods.options import checked
from pgmbench.methods.registry import DEFAULTS, LOCAL_LEARNERS, ORIENTATIONS, STEPS

Settings = tuple[tuple[str, Any], ...]

_SUPPLIED = ("seed", "truth")


@dataclass(frozen=True)
class Stage:
    role: str  # learner, correction or orientation
    name: str
    target: str  # module:function
    settings: Settings  # all of its options, defaults included
    needs: tuple[str, ...]  # what it asks to be supplied with

    @property
    def function(self) -> Callable[..., Any]:
        return _resolve(self.target)

    @property
    def options(self) -> dict[str, Any]:
        return dict(self.settings)


@dataclass(frozen=True)
class Method:
    stages: tuple[Stage, ...]
    chosen: Settings = ()  # the options that the user set

    @property
    def name(self) -> str:
        return "+".join(stage.name for stage in self.stages)

    def takes(self, option: str) -> bool:
        return any(option in stage.options for stage in self.stages)

    def with_options(self, options: Mapping[str, object]) -> "Method":
        """Give each option to every stage that takes it."""
        if not options:
            return self
        values = {name: checked(name, value) for name, value in options.items()}
        for name in values:
            if not self.takes(name):
                known = dict.fromkeys(option for stage in self.stages for option in stage.options)
                raise InputError(f"{self.name} has no option {name}; it has: {', '.join(known)}")
        stages = tuple(
            replace(stage, settings=tuple((k, values.get(k, v)) for k, v in stage.settings))
            for stage in self.stages
        )
        return Method(stages, tuple(sorted(values.items())))


@cache
def _resolve(target: str) -> Callable[..., Any]:
    return pkgutil.resolve_name(target)


def stage(role: str, name: str) -> Stage:
    """A step of the registry, with its default options."""
    key = str(name).strip().lower()
    if key not in STEPS[role]:
        raise unknown(role, name, STEPS[role])
    parameters = inspect.signature(_resolve(STEPS[role][key])).parameters.values()
    keywords = {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}
    settings = tuple((name, value) for name, value in keywords.items() if name not in _SUPPLIED)
    needs = tuple(name for name in keywords if name in _SUPPLIED)
    return Stage(role, key, STEPS[role][key], settings, needs)


def assemble(learner: str, correction: str | None = None, orientation: str | None = None) -> Method:
    first = stage("learner", learner)
    if first.name in LOCAL_LEARNERS:
        second = stage("correction", DEFAULTS["correction"] if correction is None else correction)
        third = stage(
            "orientation", DEFAULTS["orientation"] if orientation is None else orientation
        )
        return Method((first, second, third))
    if correction is not None or orientation is not None:
        raise InputError(
            f"{first.name} learns a whole graph: it takes no correction or orientation"
        )
    return Method((first,))


@lru_cache(maxsize=256)
def parse_method(text: str) -> Method:
    """Read `learner[+correction][+orientation]`."""
    learner, *rest = (part.strip().lower() for part in text.split("+"))
    if len(rest) > 2:
        raise InputError(f"'{text}' is not of the form learner[+correction][+orientation]")
    if len(rest) == 1 and rest[0] in ORIENTATIONS:
        return assemble(learner, orientation=rest[0])
    if len(rest) == 1 and rest[0] not in STEPS["correction"]:
        raise unknown("correction or orientation", rest[0], STEPS["correction"] | ORIENTATIONS)
    return assemble(learner, *rest)
