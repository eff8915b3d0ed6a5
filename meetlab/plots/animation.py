"""Save a scene as an animated GIF."""

from collections.abc import Iterable
from io import BytesIO
from os import PathLike

from PIL import Image

from meetlab.common.atomic import replacing
from meetlab.errors import InputError, LimitError, Remedy
from meetlab.scenes.scene import Scene

from .scene_figure import caption_lines, scene_figure

__all__ = ["MAX_GIF_STEPS", "save_gif"]

MAX_GIF_STEPS = 300


def save_gif(
    scene: Scene, path: str | PathLike[str], steps: Iterable[int] | None, seconds: float, dark: bool
) -> None:
    """Write the steps (None for all) as a looping GIF that rests on the last one."""
    every = range(len(scene.frames))
    chosen = list(every if steps is None else steps)
    if not chosen or not all(-len(every) <= step < len(every) for step in chosen):
        raise InputError(f"must be one or more numbers from 0 to {every[-1]}", argument="steps")
    if not 0.02 <= seconds <= 200:
        raise InputError(
            f"must be from 0.02 to 200, as a GIF needs, not {seconds!r}", argument="seconds"
        )
    if len(chosen) > MAX_GIF_STEPS:
        raise LimitError(
            f"a GIF holds at most {MAX_GIF_STEPS} steps, not {len(chosen):,}",
            Remedy("choose some, as in {}", "steps", range(MAX_GIF_STEPS)),
        )
    caption_rows = max(len(caption_lines(scene, step)) for step in chosen)

    def picture(step: int) -> Image.Image:
        png = BytesIO()
        figure = scene_figure(scene, every[step], dark=dark, whole=False, caption_rows=caption_rows)
        figure.savefig(png, format="png", dpi="figure", pil_kwargs={"compress_level": 1})
        return Image.open(png).convert("RGB").quantize(dither=Image.Dither.NONE)

    pictures = map(picture, chosen)
    durations = [1000 * seconds] * (len(chosen) - 1) + [3000 * seconds]
    with replacing(path) as draft:
        next(pictures).save(
            draft, "gif", save_all=True, append_images=pictures, duration=durations, loop=0
        )
