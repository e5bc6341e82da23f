"""The config's schema. Everything is checked here, before any job starts."""

import re
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from pgmbench.data.repository import NETWORKS, load_network
from pgmbench.data.table import MOST_ROWS
from pgmbench.errors import InputError, unknown
from pgmbench.files import PathLike, read_text
from pgmbench.methods.method import Method, assemble, parse_method, stage
from pgmbench.methods.options import OPTIONS
from pgmbench.methods.registry import LOCAL_LEARNERS, STEPS

MOST_SEEDS = 100_000
REPORT_NAMES = (
    "chapter3",
    "chapter4",
    "skeletons",
    "maxsat-options",
    "column-order",
    "cross",
    "sgs",
    "sgs-unfiltered",
    "sgs-restarts",
)
_OUR_FOLDERS = ("tables", "figures", "logs", "store", "reference", "replication.csv")


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _distinct(values: list[Any]) -> list[Any]:
    return list(dict.fromkeys(values))


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, arbitrary_types_allowed=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            raise InputError(f"expected the keys {', '.join(cls.model_fields)}")
        for key in given:
            if key not in cls.model_fields:
                raise unknown("key", key, cls.model_fields)
        return given


class Limits(Section):
    """What one run may use."""

    seconds: float = Field(default=3600, gt=0, le=1e7)
    memory_mb: int = Field(default=2000, gt=0)


class Experiment(Section):
    networks: Annotated[list[str], BeforeValidator(_listed), Field(min_length=1)]
    samples: Annotated[
        list[Annotated[int, Field(ge=1, le=MOST_ROWS)]],
        BeforeValidator(_listed),
        AfterValidator(_distinct),
        Field(min_length=1),
    ]
    seeds: Annotated[
        list[Annotated[int, Field(ge=0)]], AfterValidator(_distinct), Field(min_length=1)
    ] = list(range(1, 11))
    column_order: Annotated[Literal["shuffled", "file"], BeforeValidator(_lower)] = "shuffled"
    methods: list[Any] = Field(min_length=1)  # of Method
    report: Annotated[list[str], BeforeValidator(_listed)] = []
    target: Literal["all", "sgs", "everything"] = "all"

    @field_validator("report")
    @classmethod
    def _known_reports(cls, given: list[str]) -> list[str]:
        for name in given:
            if name not in REPORT_NAMES:
                raise unknown("report", name, REPORT_NAMES)
        return _distinct(given)

    @field_validator("networks")
    @classmethod
    def _load_networks(cls, given: list[str]) -> list[str]:
        networks: list[str] = []
        for name in given:
            if name.lower() == "all":
                networks += NETWORKS
            elif name.lower() in NETWORKS:
                networks.append(name.lower())
            else:
                load_network(name)
                networks.append(name)
        labels: dict[str, str] = {}
        for name in networks:
            if labels.setdefault(network_label(name), name) != name:
                raise InputError(f"two networks would be called '{network_label(name)}'")
        return list(labels.values())

    @field_validator("seeds", mode="before")
    @classmethod
    def _count_seeds(cls, given: Any) -> Any:
        if isinstance(given, list):
            return given
        if not (str(given).isdecimal() and 1 <= int(given) <= MOST_SEEDS):
            raise InputError(f"give a list of seeds, or their number from 1 to {MOST_SEEDS:,}")
        return list(range(1, int(given) + 1))

    @field_validator("methods", mode="before")
    @classmethod
    def _cross_methods(cls, given: Any) -> list[Method]:
        methods: dict[object, Method] = {}
        for entry in _listed(given):
            for method in [parse_method(entry)] if isinstance(entry, str) else _cross(entry):
                methods.setdefault(method.stages, method)
        return list(methods.values())


class Config(Section):
    experiments: dict[str, Experiment] = Field(min_length=1)
    limits: Limits = Limits()

    @field_validator("experiments", mode="before")
    @classmethod
    def _folder_names(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            raise InputError("expected a name for each experiment, with its settings below it")
        taken = set(_OUR_FOLDERS)
        for name in map(str, given):
            # Snakemake passes wildcards through a shell, so that other characters are not safe.
            if not re.fullmatch(r"\w[\w.-]{0,99}", name):
                raise InputError(f"'{name}' must be made of letters, digits, '_', '.' and '-'")
            if name.lower() in taken:
                raise InputError(f"the name '{name}' is taken in results/")
            taken.add(name.lower())
        return {str(name): experiment for name, experiment in given.items()}


def network_label(name: str) -> str:
    """What rows and tables call a network: for a file, its name without the ending."""
    return re.sub(r"(?i)(\.bif)?(\.gz)?$", "", Path(name).name)


def _cross(entry: Any) -> list[Method]:
    """Every combination of an entry's lists. Each method takes the parts that apply to it."""
    if not isinstance(entry, Mapping):
        raise InputError("a method is a name such as iamb+symg, or a mapping with a learner")
    lists = {key: _listed(values) for key, values in entry.items()}
    for key, values in lists.items():
        if key not in STEPS and key not in OPTIONS:
            raise unknown("key", key, [*STEPS, *OPTIONS])
        if not values:
            raise InputError(f"the list for {key} is empty")
    if "learner" not in lists:
        raise InputError("each method needs a learner")
    learners = [stage("learner", name).name for name in lists.pop("learner")]
    later = list(product(lists.pop("correction", [None]), lists.pop("orientation", [None])))
    any_local = any(name in LOCAL_LEARNERS for name in learners)
    plain = [
        assemble(name, *steps)
        for name in learners
        for steps in (later if name in LOCAL_LEARNERS or not any_local else [()])
    ]
    for option, values in lists.items():
        if not any(method.takes(option) for method in plain):
            plain[0].with_options({option: values[0]})  # raises, naming the options it has
    return [
        method.with_options({k: v for k, v in zip(lists, values, strict=True) if method.takes(k)})
        for method in plain
        for values in product(*lists.values())
    ]


def validate(settings: Any) -> Config:
    try:
        return Config.model_validate(settings)
    except ValidationError as failure:
        error = failure.errors()[0]
        place = ".".join(str(part) for part in error["loc"] if not isinstance(part, int))
        reason = error["msg"].removeprefix("Value error, ")
        if error["type"] == "missing":
            reason = "this key is required"
        elif error["type"] != "value_error":
            reason = f"{reason.replace('Input', 'it')}, not {error['input']!r}"
        raise InputError(f"in the config{' at ' if place else ''}{place}: {reason}") from None


class _Loader(yaml.SafeLoader):
    """Plain YAML would keep only the last of two equal keys, and so lose an experiment."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        keys = [key.value for key, _ in node.value]
        for place, (key, _) in enumerate(node.value):
            if key.value in keys[:place]:
                raise yaml.MarkedYAMLError(None, None, f"'{key.value}' is repeated", key.start_mark)
        return node


def read_config(path: PathLike) -> Config:
    try:
        return validate(yaml.load(read_text(path), _Loader))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}, line {line}: {error.problem}") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not YAML: {str(error).splitlines()[0]}") from None
