"""The CMU Movie Summary Corpus: downloaded once, checked, cached and read."""

import gzip
import hashlib
import json
import os
import shutil
import tarfile
import zlib
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import TypeAlias

from platformdirs import user_cache_dir
from tqdm import tqdm

from meetlab.common.atomic import replacing
from meetlab.common.progress import bar_options
from meetlab.errors import InputError, LimitError, as_count
from meetlab.surprise import Collection

__all__ = ["CMU_URL", "MAX_UNPACKED_BYTES", "fetch_films"]

CMU_URL = "https://www.cs.cmu.edu/~ark/personas/data/MovieSummaries.tar.gz"
MAX_UNPACKED_BYTES = 500_000_000

_PLOTS, _METADATA = "plot_summaries.txt", "movie.metadata.tsv"
_ADULT_GENRES = frozenset(
    {
        "Adult",
        "Erotic Drama",
        "Erotic thriller",
        "Erotica",
        "Gay pornography",
        "Hardcore pornography",
        "Homoeroticism",
        "Pinku eiga",
        "Pornographic movie",
        "Pornography",
        "Sex comedy",
        "Sexploitation",
        "Softcore Porn",
        "Statutory rape",
        "Women in prison films",
    }
)


# A film's title, plot, labels and year.
_Film: TypeAlias = tuple[str, str, list[str], int | None]


def fetch_films(
    source: str | os.PathLike[str] = CMU_URL,
    *,
    n_films: int | None = None,
    cache: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> Collection:
    """Return the films of the CMU Movie Summary Corpus, highest box office first.

    Freebase's genres are merged into 21 labels (the merge is model-labelled), and a film with
    none of them has no label. Films with an adult genre are left out; plots are not screened.

    The corpus is by Bamman, O'Connor and Smith (ACL 2013), with plots by Wikipedia contributors
    and genres by Freebase contributors, under CC BY-SA.

    Parameters
    ----------
    source
        The http(s) address of ``MovieSummaries.tar.gz``, or the path of a copy. No checksum is
        known for it, so a download is kept only once all of it has been read as the corpus.
    n_films
        Keep only this many.
    cache
        The folder for downloads; by default ``meetlab`` in the user's cache folder.
    progress
        Show a progress bar while downloading.

    Raises
    ------
    ConnectionError
        If the download fails.
    InputError
        If the file is not the corpus.
    """
    n_films = None if n_films is None else as_count(n_films, "n_films", 1)
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"source must be an address or a path, not {source!r}")
    if isinstance(source, str) and "://" in source:
        films = _fetch(source, cache, progress)
    else:
        films = _read(Path(source).expanduser(), str(source))
    return Collection(*zip(*films[:n_films], strict=True))


def _fetch(url: str, cache: str | os.PathLike[str] | None, progress: bool) -> list[_Film]:
    if not url.lower().startswith(("http://", "https://")):
        raise InputError(
            f"must be an http(s) address or a plain path, not {url!r}", argument="source"
        )
    folder = Path(user_cache_dir("meetlab") if cache is None else cache).expanduser()
    # Each URL has its own cached file, so that a mirror's copy is never taken for the original.
    archive = folder / f"{hashlib.sha256(url.encode()).hexdigest()[:12]}-MovieSummaries.tar.gz"
    if archive.exists():
        try:
            return _read(archive, url)
        except InputError:
            archive.unlink(missing_ok=True)  # The cached file is damaged, so download it again.

    folder.mkdir(parents=True, exist_ok=True)
    with replacing(archive) as draft:
        _download(url, draft, progress)
        return _read(draft, url)


def _download(url: str, path: Path, progress: bool) -> None:
    import requests
    from urllib3.exceptions import HTTPError

    try:
        with requests.get(
            url, headers={"Accept-Encoding": "identity"}, stream=True, timeout=30
        ) as reply:
            reply.raise_for_status()
            size = reply.raw.length_remaining
            # Read raw, or requests would unzip an archive that a server calls gzip-encoded.
            with (
                tqdm.wrapattr(reply.raw, "read", size, **bar_options(progress)) as raw,
                path.open("wb") as file,
            ):
                shutil.copyfileobj(raw, file)
    except (requests.RequestException, HTTPError) as error:
        is_refused = isinstance(error, requests.HTTPError)
        reason = f"HTTP {reply.status_code}" if is_refused else type(error).__name__
        raise ConnectionError(
            f"could not download {url} ({reason}). Check the network and try again, or pass"
            " the path of a copy: fetch_films('MovieSummaries.tar.gz'). load_films() gives a"
            " small collection that needs no network."
        ) from error


def _read(archive: Path, origin: str) -> list[_Film]:
    try:
        tables = _unpack(archive)
        films = list(_films(tables[_PLOTS], tables[_METADATA]))
        if not films:
            raise ValueError("it has no film with both a plot and metadata")
    except LimitError:
        raise
    except (ValueError, EOFError, gzip.BadGzipFile, tarfile.TarError, zlib.error) as error:
        raise InputError(
            f"{origin} is not a complete copy of the CMU corpus ({error}); download"
            " MovieSummaries.tar.gz again, or give another source"
        ) from error
    return films


def _unpack(archive: Path) -> dict[str, bytes]:
    """Read the two tables into memory; nothing is extracted to disk."""
    tables = {}
    with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r:") as tar:
        for member in tar:
            if member.offset_data + member.size > MAX_UNPACKED_BYTES:
                raise LimitError(
                    f"the archive unpacks to over {MAX_UNPACKED_BYTES:,} bytes, more than the CMU"
                    " corpus does; give the source of MovieSummaries.tar.gz"
                )
            name = PurePosixPath(member.name).name
            if name in (_PLOTS, _METADATA) and member.isfile() and (f := tar.extractfile(member)):
                tables[name] = f.read()
        stream.seek(MAX_UNPACKED_BYTES)  # gzip checks its CRC only on reaching the end
    for name in (_PLOTS, _METADATA):
        if name not in tables:
            raise ValueError(f"it has no {name}")
    return tables


def _films(plot_table: bytes, metadata: bytes) -> Iterator[_Film]:
    merge = json.loads((files(__package__) / "genres.json").read_bytes())
    plots = dict(_rows(plot_table, _PLOTS, 2))
    rows = (row for row in _rows(metadata, _METADATA, 9) if plots.get(row[0], "").strip())
    by_box_office = sorted(rows, key=lambda row: -float(row[4] or 0))
    for wiki_id, _, title, date, *_, genre_json in by_box_office:
        named = json.loads(genre_json)
        if not isinstance(named, dict):
            raise ValueError(f"the genres of {title!r} are not a JSON object")
        genres = set(map(str, named.values()))
        if genres.isdisjoint(_ADULT_GENRES):
            labels = [label for label, parts in merge.items() if not genres.isdisjoint(parts)]
            yield title, plots[wiki_id].strip(), labels, int(date[:4]) if date else None


def _rows(table: bytes, name: str, width: int) -> Iterator[list[str]]:
    # There is no quoting, and only "\n" ends a row: a plot may hold tabs and other line breaks.
    for number, line in enumerate(table.split(b"\n"), 1):
        if line.strip():
            fields = line.decode("utf-8").split("\t", width - 1)
            if len(fields) < width:
                raise ValueError(f"line {number} of {name} does not have {width} columns")
            yield fields
