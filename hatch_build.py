"""Adds meetlab's JupyterLab extension to the wheel."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LabExtension(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, self.root)
        from meetlab.widgets._player.lab_extension import write_extension

        self.folder = TemporaryDirectory()
        write_extension(Path(self.folder.name), self.metadata.version)
        build_data["shared_data"][self.folder.name] = "share/jupyter/labextensions/meetlab"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
