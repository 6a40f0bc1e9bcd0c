"""What a double click does."""

import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.operations.sites import PATIENCE, ROOT, Visitor

NOTE_ADDRESS = "import sys; print(sys.argv[1], file=open('opened', 'a'), flush=True)"


@pytest.fixture
def home(site):
    """A site whose browser only notes what it was asked to open."""
    (site.folder / "browser.py").write_text(NOTE_ADDRESS)
    (site.folder / "opened").touch()
    site.environment["BROWSER"] = f"{shlex.quote(sys.executable)} browser.py %s"
    return site


def opened(site, count):
    deadline = time.monotonic() + PATIENCE
    while len(pages := (site.folder / "opened").read_text().split()) < count:
        assert time.monotonic() < deadline, "No browser was opened."
        time.sleep(0.1)
    return pages[count - 1]


@pytest.mark.hosting
def test_a_start_opens_the_first_link_and_a_second_start_joins_it(home):
    with home.serving(name="start") as server:
        assert opened(home, 1) == server.first_link

        assert "already running" in home.run("start", "--port=0").stdout
        assert "/k/join/" in opened(home, 2)
        assert Visitor(server.url).sign_up(opened(home, 2)).status == 200

        again = home.run("start", "--port=0", LANG="ru_RU.UTF-8")
        assert again.stdout == f"Forumfight уже запущен: {server.url}/\n"
        assert opened(home, 3) == f"{server.url}/"


@pytest.mark.hosting
def test_a_second_start_waits_for_a_first_that_is_still_starting(home):
    def start_second():
        while not (home.data / "static").exists():
            time.sleep(0.05)
        return home.run("start", "--port=0")

    with ThreadPoolExecutor() as pool:
        second = pool.submit(start_second)
        with home.serving(name="start") as server:
            assert f"already running at {server.url}/" in second.result().stdout


@pytest.mark.hosting
def test_a_busy_port_is_passed_over_and_the_new_one_is_kept(home):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with home.serving(f"--port={port}", name="start") as server:
            assert server.url != f"http://127.0.0.1:{port}"
            assert Visitor(server.url).get("/health/").text == "ok\n"

    command = [*home.command, "start"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, **home.place({})) as process:
        line = next(line for line in process.stdout if "running at" in line)
        process.terminate()
    assert line == f"Forumfight is running at {server.url}/\n"


@pytest.mark.hosting
def test_a_dropped_backup_is_restored_only_after_a_yes_and_a_stop(home, new_site):
    old = new_site()
    with old.serving() as server:
        host = Visitor(server.url)
        host.sign_up(server.first_link)
        backup = old.run("backup", "копия 1.zip").stdout.strip()
        assert "Stop it" in old.run("start", backup, "--port=0", typed="yes\n").stderr
    backup = old.folder / backup

    assert "Nothing was restored" in home.run("start", backup, "--port=0", typed="\n").stderr

    command = [*home.command, "start", backup, "--port=0"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, **home.place({})) as process:
        try:
            print("Да", file=process.stdin, flush=True)
            line = next(line for line in process.stdout if "running at" in line)
            host.base = re.search(r"http\S+(?=/)", line)[0]
            assert host.get("/session/").text == '{"signedIn": true}'
        finally:
            process.terminate()


@pytest.fixture
def launch(tmp_path):
    """Runs this system's launcher beside a run.py that only says how it was called."""
    folder = tmp_path / "Мои игры & бои (1)"
    (folder / "docs").mkdir(parents=True)
    shutil.copy(ROOT / "docs/no-python.txt", folder / "docs")
    (folder / "run.py").write_text("import sys; print(ascii(sys.argv[1:]))")
    name = "Start-Windows.bat" if os.name == "nt" else "Start-macOS.command"

    def launch(*, python):
        # The computer's own Pythons are out of its sight.
        text = re.sub(rb" /(opt|usr/local|Library)/", b" /nowhere/", (ROOT / name).read_bytes())
        (folder / name).write_bytes(text)
        (folder / name).chmod(0o755)
        if os.name == "nt":
            paths = [os.environ["SYSTEMROOT"] + r"\System32"]
            paths += [sys.base_prefix] if python else []
            command = [os.environ["COMSPEC"], "/c", rf".\{name}"]
        else:
            paths, command = [str(tmp_path)], [folder / name]
            for tool in ("cat", "dirname"):
                (tmp_path / tool).symlink_to(shutil.which(tool))
            if python:
                (tmp_path / "python3").symlink_to(sys.executable)
        variables = os.environ | {"PATH": os.pathsep.join(paths), "LOCALAPPDATA": str(tmp_path)}
        return subprocess.run(
            command, cwd=folder, env=variables, input=b"\n", capture_output=True, timeout=PATIENCE
        )

    return launch


def test_the_launcher_finds_python_and_starts(launch):
    done = launch(python=True)

    assert (done.returncode, done.stdout.strip()) == (0, b"['start']")


def test_without_python_the_launcher_says_where_to_get_it_in_both_languages(launch):
    done = launch(python=False)

    said = done.stdout.decode(errors="replace")
    assert done.returncode == 1
    assert "https://www.python.org/downloads/" in said
    assert "needs Python 3.11" in said
    assert "нужен Python 3.11" in said


def test_the_launchers_have_the_line_ends_that_their_shells_need():
    assert not re.search(rb"(?<!\r)\n", (ROOT / "Start-Windows.bat").read_bytes())
    assert b"\r" not in (ROOT / "Start-macOS.command").read_bytes()
