"""Lets the pickles of earlier releases load. A pickle names the module that each class was in."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_PROBLEMS = "concepts crossings fcfind finale meet search similarity spectral"
# For each old module, where its classes are now. A pickled exercise names the function that makes
# its problem, so a module of problems maps to the new module as a whole.
_MOVED: dict[str, dict[str, str] | str] = {
    "families.operation": {"MeetStep": "families.meet:MeetStep"},
    "fca.clarified": {
        "Classes": "fca._bulk.clarified:Classes",
        "Table": "fca._bulk.clarified:Clarified",
    },
    "fca.sequence": {"Concepts": "fca.all_concepts:Concepts", "Sets": "fca._bulk.sets:Sets"},
    "fca.steps": {"FCFindStep": "_stored:_StepOfBitSets"},
    "labels.steps": {
        "Drawing": "labels.drawing:Drawing",
        "OrderingStep": "labels.drawing:OrderingStep",
    },
    "surprise.contrast": {"Contrast": "_stored:_Dropped"},
    "surprise.features": {"FeatureSpace": "surprise.feature_space:FeatureSpace"},
    "surprise.fitted": {"Fitted": "surprise._model.fitted:Fitted"},
    "surprise.titles": {"Titles": "surprise._model.titles:Titles"},
    "surprise.topics": {"Topics": "_stored:_Dropped"},
    "surprise.words": {
        "Vocabulary": "surprise._model.vocabulary:Vocabulary",
        "_japanese_nouns": "text.japanese:nouns",
    },
    **{f"exercises.{name}": f"exercises._problems.{name}" for name in _PROBLEMS.split()},
}


class _StepOfBitSets:
    """An FCFindStep of 0.1.0, whose sets were integers and whose last field was the witness."""

    def __new__(cls, kind: str, context: object, *sets: int) -> "_StepOfBitSets":
        from .common.bits import positions

        step = import_module("meetlab.fca").FCFindStep
        return step(kind, context, *(frozenset(positions(bits)) for bits in sets[:5]))


class _Dropped:
    """A part of a fitted search that is worked out again from the rest."""


class _OldModules:
    """Answers an import of an old module with one that holds only what was pickled from it."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        is_old = name.startswith("meetlab.") and name.removeprefix("meetlab.") in _MOVED
        return ModuleSpec(name, self) if is_old else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        moved = _MOVED[module.__name__.removeprefix("meetlab.")]
        if isinstance(moved, str):
            vars(module)["__getattr__"] = import_module(f"meetlab.{moved}").__getattribute__
            return
        for name, place in moved.items():
            home, _, new_name = place.partition(":")
            setattr(module, name, getattr(import_module(f"meetlab.{home}"), new_name))


def find_moved_classes() -> None:
    """Let Python find the old modules, after it has looked everywhere else."""
    sys.meta_path.append(_OldModules())
