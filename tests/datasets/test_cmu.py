import io
import json
import socket
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas as pd
import pytest

from meetlab import InputError, LimitError
from meetlab.datasets import cmu, fetch_films


def archive_of(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, text in members.items():
            info = tarfile.TarInfo(f"MovieSummaries/{name}")
            info.size = len(text.encode())
            tar.addfile(info, io.BytesIO(text.encode()))
    return buffer.getvalue()


def row(wiki_id, title, date, box_office, *genres):
    named = json.dumps({f"/m/{i}": genre for i, genre in enumerate(genres)})
    return f"{wiki_id}\t/m/x\t{title}\t{date}\t{box_office}\t90.0\t{{}}\t{{}}\t{named}\n"


PLOTS = '1\t"An open quote\u2028and\ta tab.\r\n2\tA remake.\n3\tLeft out.\n4\tNo genre.\n9\tLost.\n'
METADATA = (
    row(1, "Café", "1950-01-02", 5, "Romantic comedy", "Indie")
    + row(2, "Café", "1999", 70, "Slasher")
    + row(3, "Adult film", "1980-05", 900, "Drama", "Erotica")
    + row(4, "NA", "", "", "Indie")
    + row(5, "No plot", "2000", 1, "Drama")
)
GOOD = archive_of({"plot_summaries.txt": PLOTS, "movie.metadata.tsv": METADATA})


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def mirror():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            self.send_response(server.status)
            self.send_header("Content-Length", str(len(server.body)))
            for header in server.more_headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(server.body[: server.cut])

        def log_message(self, *args):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.body, server.status, server.cut, server.requests = GOOD, 200, None, 0
    server.more_headers = []
    server.url = f"http://127.0.0.1:{server.server_port}/MovieSummaries.tar.gz"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_local_archive_is_merged_filtered_and_ranked(tmp_path):
    (tmp_path / "copy.tgz").write_bytes(GOOD)
    films = fetch_films(tmp_path / "copy.tgz")
    assert films.names == ("Café (1999)", "Café (1950)", "NA")
    assert films.labels == (("Horror",), ("Comedy", "Romance"), ())
    assert films.years == (1999, 1950, None)
    assert films.texts[1] == '"An open quote\u2028and\ta tab.'
    assert fetch_films(str(tmp_path / "copy.tgz"), n_films=1).names == ("Café",)


def test_the_stand_in_agrees_with_the_prepared_table(data, mirror, tmp_path):
    mirror.body = (data / "films" / "MovieSummaries.tar.gz").read_bytes()
    films = fetch_films(mirror.url, cache=tmp_path, progress=False)
    table = pd.read_csv(data / "films" / "films.csv.gz", dtype=str)
    expected = {
        " ".join(plot.split()): set(genres.split("|"))
        for plot, genres in zip(table["plot"], table["genres"], strict=True)
    }
    assert len(films) > 1900
    for text, labels in zip(films.texts, films.labels, strict=True):
        assert set(labels) == expected[" ".join(text.split())]


def test_it_downloads_once_and_again_only_if_the_cache_is_damaged(mirror, tmp_path):
    first = fetch_films(mirror.url, cache=tmp_path / "new")
    assert fetch_films(mirror.url, cache=tmp_path / "new") == first
    assert mirror.requests == 1
    (cached,) = (tmp_path / "new").iterdir()
    cached.write_bytes(GOOD[:50])
    assert fetch_films(mirror.url, cache=tmp_path / "new") == first
    assert cached.read_bytes() == GOOD


@pytest.mark.parametrize("encoding", ["gzip", "x-gzip"])
def test_an_archive_that_the_server_calls_encoded_is_kept_as_it_is(mirror, tmp_path, encoding):
    mirror.more_headers = [("Content-Encoding", encoding)]
    assert len(fetch_films(mirror.url, cache=tmp_path)) == 3
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [GOOD]


def test_each_address_has_its_own_cache(mirror, tmp_path):
    fetch_films(mirror.url, cache=tmp_path)
    fetch_films(mirror.url + "?other", cache=tmp_path)
    assert mirror.requests == 2


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"<html>Sign in to the network</html>",
        GOOD[:-30],
        GOOD[:-8] + bytes(4) + GOOD[-4:],
        archive_of({"plot_summaries.txt": PLOTS}),
        archive_of({"plot_summaries.txt": "", "movie.metadata.tsv": METADATA}),
        archive_of({"plot_summaries.txt": PLOTS, "movie.metadata.tsv": "1\tshort\n"}),
        archive_of({"plot_summaries.txt": PLOTS, "movie.metadata.tsv": "1\t" * 8 + "[]"}),
    ],
    ids=["empty", "page", "cut", "crc", "member", "no films", "columns", "genres"],
)
def test_a_wrong_download_leaves_no_cache(mirror, tmp_path, body):
    mirror.body = body
    with pytest.raises(InputError, match="not a complete copy"):
        fetch_films(mirror.url, cache=tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("setting", "value"), [("cut", 100), ("status", 404)])
def test_a_failed_download_leaves_no_cache(mirror, tmp_path, setting, value):
    setattr(mirror, setting, value)
    with pytest.raises(ConnectionError, match="could not download"):
        fetch_films(mirror.url, cache=tmp_path)
    assert not list(tmp_path.iterdir())


def test_an_interrupt_leaves_no_cache(mirror, tmp_path, monkeypatch):
    def interrupted(reply, draft):
        draft.write(GOOD[:100])
        raise KeyboardInterrupt

    monkeypatch.setattr(cmu.shutil, "copyfileobj", interrupted)
    with pytest.raises(KeyboardInterrupt):
        fetch_films(mirror.url, cache=tmp_path)
    assert not list(tmp_path.iterdir())


def test_offline_says_what_to_do(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ConnectionError, match=r"load_films\(\)"):
            fetch_films(f"http://127.0.0.1:{closed.getsockname()[1]}/x", cache=tmp_path)


def test_bad_arguments(tmp_path, monkeypatch):
    path = tmp_path / "copy.tgz"
    with pytest.raises(FileNotFoundError):
        fetch_films(path)
    with pytest.raises(InputError, match="n_films"):
        fetch_films(path, n_films=0)
    with pytest.raises(InputError, match="plain path"):
        fetch_films(path.as_uri())
    with pytest.raises(TypeError, match="address or a path"):
        fetch_films(2000)
    path.write_bytes(GOOD)
    monkeypatch.setattr(cmu, "MAX_UNPACKED_BYTES", 600)
    with pytest.raises(LimitError):
        fetch_films(path)
