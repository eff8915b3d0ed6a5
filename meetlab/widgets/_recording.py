"""A widget's settings together with their scene."""

from collections.abc import Callable
from functools import lru_cache
from typing import Generic, TypeVar

from meetlab.scenes.scene import Scene

Settings = TypeVar("Settings")


class Recording(Generic[Settings]):
    """Settings that are known to give a scene, since making a Recording records it."""

    def __init__(self, settings: Settings, record: Callable[[Settings], Scene]) -> None:
        self.settings, self.record = settings, record
        scene = self.scene()
        self.title, self.n_steps = scene.title, len(scene.frames)
        self.questions = hash(tuple(frame.questions for frame in scene.frames))

    # Jupyter never lets go of a widget, and a scene can take tens of megabytes. So only the latest
    # scenes are kept, and an older one is recorded again when it is needed.
    @lru_cache(3)  # noqa: B019
    def scene(self) -> Scene:
        """Return the scene."""
        return self.record(self.settings)
