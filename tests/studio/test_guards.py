"""Every request here goes to the server that the test started."""

import asyncio
import http.client
import json
from types import SimpleNamespace
from urllib.parse import quote

import psutil
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from inkglass.cli import main
from inkglass.studio import uploads
from inkglass.studio.works import Workspace


def ask(server, method, path, body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request(method, path, body, headers)
    with connection.getresponse() as response:
        return response.status, response.read(), response.headers


def own_origin(server):
    return server.address.rstrip("/")


def socket_from(server, origin):
    return connect(f"ws://127.0.0.1:{server.port}/socket", origin=origin, proxy=None)


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server._process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_the_page_loads_by_either_name_and_may_run_only_its_own_scripts(server):
    for host in "127.0.0.1", "localhost":
        status, _, headers = ask(server, "GET", "/", Host=f"{host}:{server.port}")
        assert status == 200
        assert headers["Content-Security-Policy"].startswith("default-src 'self'")


@pytest.mark.parametrize("host", ["site.invalid:{}", "localhost.site.invalid:{}", "localhost:1"])
def test_another_host_is_refused(server, host):
    host = host.format(server.port)
    assert ask(server, "GET", "/", Host=host)[0] == 403
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec_WebSocket_Version": "13"}
    upgrade |= {"Sec_WebSocket_Key": "A" * 22 + "==", "Origin": f"http://{host}"}
    assert ask(server, "GET", "/socket", Host=host, **upgrade)[0] == 403


@pytest.mark.parametrize("origin", ["http://site.invalid", "null", "http://127.0.0.1:1", None])
def test_another_origin_is_refused(server, origin):
    headers = {"Origin": origin} if origin else {}
    assert ask(server, "PUT", "/uploads/refused?name=a.png", b"x", **headers)[0] == 403
    assert not (server.folder / "upload-refused").exists()
    assert ask(server, "GET", "/", **headers)[0] == (403 if origin else 200)
    with pytest.raises(InvalidStatus, match="403"):
        socket_from(server, origin)


def test_no_file_is_served_but_the_page(server):
    secret = server.folder / "secret.txt"
    secret.write_text("secret")
    climb = "/.." * 12
    for path in "/../server.py", "/%2e%2e/server.py", climb + str(secret), f"/{secret}":
        assert ask(server, "GET", path)[0] == 404


def test_the_page_cannot_name_a_file(server):
    calls = [
        ("state", {"work": "../.."}),
        ("remove", {"work": ".."}),
        ("adopt", {"upload": "/../works", "kind": None, "into": None}),
        ("change", {"work": "sample-cat", "update": {"lighting.environment": str(server.folder)}}),
        ("change", {"work": "sample-cat", "update": {"lighting": {"environment": "a.hdr"}}}),
        ("change", {"work": "sample-cat", "update": {"preset": "mine.toml"}}),
        ("_work", {"name": "sample-cat"}),
    ]
    with socket_from(server, own_origin(server)) as socket:
        for name, arguments in calls:
            socket.send(json.dumps({"id": 1, "call": name, "arguments": arguments}))
            error = json.loads(socket.recv(60)[4:])["error"]
            assert error.startswith("there is no") or " is one of " in error
    assert server.folder.is_dir()


def test_an_upload_stays_in_its_folder(server):
    path = f"/uploads/mine?name={quote('../../escaped.png')}"
    assert ask(server, "PUT", path, b"x", Origin=own_origin(server))[0] == 200
    assert [*server.folder.parent.rglob("escaped.png")] == [
        server.folder / "upload-mine" / "escaped.png"
    ]


@given(st.text())
@example("C:\\..\\con.txt")
@example("/" + "é" * 300 + ".abs.gz")
@example("a/. ./..")
def test_any_name_becomes_a_short_relative_path(name):
    path = uploads.safe_path(name)
    assert not path.is_absolute()
    assert all(0 < len(part.encode()) < 255 and part != ".." for part in path.parts)
    assert not set(str(path)) & set('\\:*?"<>|\0')


def test_an_upload_that_declares_too_much_is_refused_unread(server):
    declared = str(uploads.MAX_UPLOAD_BYTES + 1)
    reply = ask(server, "PUT", "/uploads/big", Origin=own_origin(server), Content_Length=declared)
    assert reply[0] == 413
    assert b"1 GB" in reply[1]


def test_the_limit_counts_undeclared_bytes_and_all_of_an_uploads_files(tmp_path, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_UPLOAD_BYTES", 100)

    async def blocks():
        for _ in range(6):
            yield bytes(10)

    def send(name):
        request = SimpleNamespace(
            path_params={"upload": "a"}, query_params={"name": name}, headers={}, stream=blocks
        )
        return asyncio.run(uploads.receive_file(Workspace(tmp_path), request)).status_code

    assert [send("first"), send("second")] == [200, 413]
    assert [path.name for path in (tmp_path / "upload-a").iterdir()] == ["first"]


def test_a_busy_port_and_a_missing_file_each_get_one_line(server, tmp_path, capsys):
    for arguments, message in (
        (["--port", str(server.port)], "is in use"),
        ([str(tmp_path / "absent.png"), "--port", "0"], "no such file"),
    ):
        with pytest.raises(SystemExit):
            main(["studio", *arguments, "--no-browser", "--folder", str(tmp_path)])
        [line] = capsys.readouterr().err.splitlines()
        assert message in line
