"""Installing outside the checkout, and the nginx configuration exactly as the manual prints it."""

import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from forums.accounts.sign_in_limits import TRIES_AT_A_NAME
from tests.operations.sites import ROOT, Visitor

pytestmark = pytest.mark.hosting


def run(*command, cwd=None):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository, so that what is not committed yet is tested too."""
    copy = tmp_path_factory.mktemp("repository")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    run("git", "init", cwd=copy)
    run("git", "add", ".", cwd=copy)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    run("git", *author, "commit", "--message=Everything", cwd=copy)
    return copy


@pytest.fixture(params=["wheel", "git"])
def installed(request, repository, site, tmp_path):
    source = f"git+{repository.as_uri()}"
    if request.param == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", f"--outdir={tmp_path}", repository)
        (source,) = tmp_path.glob("*.whl")
    programs = tmp_path / "environment" / "bin"
    run(sys.executable, "-m", "venv", "--without-pip", programs.parent)
    pip = (sys.executable, "-m", "pip", "--python", programs / "python")
    run(*pip, "install", "--no-compile", "-c", ROOT / "requirements.txt", source)
    site.command = (programs / "forumfight",)
    return site


def test_an_installed_copy_runs_a_fight_with_its_styles_and_its_russian(installed):
    with installed.serving("--demo") as server:
        gm = Visitor(server.url, language="ru")
        password = re.search(r"with the password (\S+)", server.printed)[1]
        forums = gm.post("/sign-in/", {"username": "demo", "password": password, "next": "/"})
        fights = gm.get(re.search(r"/f/\w+/fights/", forums.text)[0])
        gm_page = gm.get(re.search(r"/fights/\w+/gm/", fights.text)[0])

        resolved = gm.post(gm_page.url, {"version": version_of(gm_page), "action": "roll_resolve"})

        assert version_of(resolved) > version_of(gm_page)
        assert "[b]Раунд" in resolved.text
        chapter = gm.get("/guide/round/")
        assert "/static/guide/round.ru." in chapter.text
        files = re.findall(r'(?:href|src)="(/static/[^"]+)"', resolved.text + chapter.text)
        assert len(files) > 4
        assert {gm.get(path).status for path in files} == {200}
    assert installed.log.read_text() == ""


def version_of(page):
    return int(re.search(r'name="version" value="(\d+)"', page.text)[1])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def nginx(folder, *, upstream, http_port, https_port):
    manual = (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
    config = re.search(r"```nginx\n(.*?)```", manual, re.S)[1]
    for printed, here in {
        "/etc/letsencrypt/live/fights.example.org": folder,
        "/var/log/nginx": folder,
        "https://fights.example.org": f"https://localhost:{https_port}",
        "fights.example.org": "localhost",
        "listen 80": f"listen 127.0.0.1:{http_port}",
        "listen 443": f"listen 127.0.0.1:{https_port}",
        "http://127.0.0.1:8000": upstream,
    }.items():
        assert printed in config
        config = config.replace(printed, str(here))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}"
        f"http {{ {scratch}\n{config} }}"
    )
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    with subprocess.Popen([program, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            while not (folder / "nginx.pid").exists():
                assert process.poll() is None, "nginx refused the configuration"
                time.sleep(0.05)
            yield
        finally:
            process.terminate()


def test_the_manuals_nginx_serves_the_site_over_https(site, tmp_path):
    run(
        *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"),
        *("-addext", "subjectAltName=DNS:localhost"),
        *("-keyout", "privkey.pem", "-out", "fullchain.pem"),
        cwd=tmp_path,
    )
    ports = {"http_port": free_port(), "https_port": free_port()}
    public = site.environment["FORUMFIGHT_URL"] = f"https://localhost:{ports['https_port']}"
    tls = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
    assert site.run("check", "--deploy", "--fail-level=WARNING").returncode == 0

    with site.serving() as server, nginx(tmp_path, upstream=server.url, **ports):
        host = Visitor(public, tls=tls)
        assert server.first_link.startswith(public)
        host.sign_up(server.first_link)
        front = host.get(f"http://localhost:{ports['http_port']}/")
        assert (front.url, "Хозяйка" in front.text) == (f"{public}/", True)
        assert "Strict-Transport-Security" in front.headers
        assert all(cookie.secure for cookie in host.cookies)
        assert f'value="{public}/k/join/' in host.post("/accounts/", {"invite": "1"}).text
        assert Visitor(server.url).get("/health/").text == "ok\n"

        def guess(visitor, address):
            fields = {"username": "Хозяйка", "password": "wrong"}
            return visitor.post("/sign-in/", fields, {"X-Forwarded-For": address}).status

        # Claiming a new address each time does not buy more tries.
        stranger = Visitor(public, tls=tls)
        answers = [guess(stranger, f"192.0.2.{n}") for n in range(TRIES_AT_A_NAME + 1)]
        assert answers == [200] * TRIES_AT_A_NAME + [429]

    logs = (tmp_path / "forumfight.log").read_text() + site.log.read_text()
    assert "POST /k/[hidden] 302" in logs
    assert server.first_link.split("/")[-2] not in logs
