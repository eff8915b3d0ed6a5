"""A widget's settings together with their scene."""

import weakref
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

from meetlab.scenes.scene import Scene

Settings = TypeVar("Settings")
# Jupyter never lets go of a widget, and a scene can take tens of megabytes. So only the latest
# scenes are kept, and an older one is recorded again when it is needed.
_RECENT_SCENES: deque[Scene] = deque(maxlen=3)


class Recording(Generic[Settings]):
    """Settings that are known to give a scene, since making a Recording records it."""

    def __init__(self, settings: Settings, record: Callable[[Settings], Scene]) -> None:
        self.settings, self.record = settings, record
        scene = self._recorded()
        self.title, self.n_steps = scene.title, len(scene.frames)
        self.questions = hash(tuple(frame.questions for frame in scene.frames))

    def scene(self) -> Scene:
        """Return the scene."""
        return self._kept_scene() or self._recorded()

    def _recorded(self) -> Scene:
        _RECENT_SCENES.append(scene := self.record(self.settings))
        self._kept_scene = weakref.ref(scene)
        return scene
