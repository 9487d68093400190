import hashlib
import socketserver
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from conftest import public_data

import tus
from tus import datasets

DATA = b"1[5] -1 -2 SUtility:5\n"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """`sign` comes from a server on loopback, which serves the returned file."""
    (tmp_path / "SIGN.txt").write_bytes(DATA)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    source = datasets.Source(f"http://127.0.0.1:{server.server_port}/SIGN.txt", hashlib.sha256(DATA).hexdigest())
    monkeypatch.setitem(datasets.SOURCES, "sign.txt", source)
    monkeypatch.setattr(datasets, "cache_dir", lambda: tmp_path / "cache")
    monkeypatch.setattr(datasets, "_unreachable_hosts", set())
    monkeypatch.delenv("TUS_DATA_DIR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield tmp_path / "SIGN.txt"
    server.shutdown()
    server.server_close()


@pytest.fixture
def dead_host():
    """An address on loopback that hangs up on every caller, and the list of its calls."""
    calls = []
    with socketserver.TCPServer(("127.0.0.1", 0), lambda _, caller, __: calls.append(caller)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_address[1]}", calls
        server.shutdown()


@pytest.mark.parametrize("first", ["unreachable", "missing", "spoilt"])
def test_the_second_source_serves_with_its_own_line_ends(served, dead_host, monkeypatch, first):
    second = datasets.SOURCES["sign.txt"]
    url = {"unreachable": f"{dead_host[0]}/BMS.txt", "missing": f"{second.url}.gone", "spoilt": second.url}[first]
    with_crlf = hashlib.sha256(DATA.replace(b"\n", b"\r\n")).hexdigest()
    monkeypatch.setitem(datasets.SOURCES, "bms.txt", datasets.Source(url, with_crlf, second))
    assert len(datasets.load("bms")) == 1
    served.unlink()
    assert datasets.path("bms.txt").read_bytes() == DATA


def test_the_two_sources_of_bms_differ_only_in_line_ends():
    public_data("bms")
    lines, source = datasets.path("bms.txt").read_bytes().splitlines(), datasets.SOURCES["bms.txt"]
    sums = [hashlib.sha256(end.join([*lines, b""])).hexdigest() for end in (b"\r\n", b"\n")]
    assert sums == [source.sha256, source.fallback.sha256]


def test_an_unreachable_host_is_tried_once(served, dead_host, monkeypatch):
    address, calls = dead_host
    for name in ("bms", "leviathan", "bms"):
        source = datasets.Source(f"{address}/first", "0", datasets.Source(f"{address}/second", "0"))
        monkeypatch.setitem(datasets.SOURCES, f"{name}.txt", source)
        with pytest.raises(tus.DatasetUnavailableError, match=f"first .* or .*second .*reached.*{name}.txt"):
            datasets.load(name)
    assert len(calls) == 1
    assert len(datasets.load("sign")) == 1


def test_a_download_is_cached(served):
    assert len(datasets.load("sign")) == 1
    served.unlink()
    assert len(datasets.load("sign")) == 1


def test_a_damaged_cache_is_fetched_again(served):
    datasets.path("sign.txt").write_bytes(DATA * 2)
    assert len(datasets.load("sign")) == 1


@pytest.mark.parametrize(
    ("spoil", "cause"), [(lambda f: f.write_bytes(DATA * 2), "checksum"), (lambda f: f.unlink(), "HTTP")]
)
def test_a_failed_download_says_what_to_put_where(served, tmp_path, spoil, cause):
    spoil(served)
    with pytest.raises(tus.DatasetUnavailableError, match=f"SIGN.txt .*{cause}.*cache.data.sign.txt"):
        datasets.load("sign")
    assert not list((tmp_path / "cache").rglob("*.txt"))


def test_the_data_folder_comes_first_and_is_checked_too(served, tmp_path, monkeypatch):
    (tmp_path / "mine").mkdir()
    served.rename(local := tmp_path / "mine" / "sign.txt")
    monkeypatch.setenv("TUS_DATA_DIR", str(local.parent))
    assert datasets.path("sign.txt") == local
    local.write_bytes(DATA * 2)
    with pytest.raises(tus.DatasetUnavailableError, match="fails its checksum"):
        datasets.load("sign")


def test_foodmart_with_names():
    db = public_data("foodmart", names=True)
    assert (len(db), len(set(db.items))) == (5581, 1559)
    assert tus.utility(db, ["Washington Berry Juice"]) == tus.utility(public_data("foodmart"), [1]) > 0
    assert set(tus.matches(db, ["Washington Berry Juice"])["time"].dt.year) == {1997}
