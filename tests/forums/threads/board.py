"""A stand-in for a forum on loopback, with mybb.ru's API and phpBB's feed."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit

ENTRY = """<entry><author><name><![CDATA[{username}]]></name></author>
<updated>{updated}</updated><published>{published}</published>
<id>{url}/viewtopic.php?p={id}#p{id}</id><link href="{url}/viewtopic.php?p={id}#p{id}"/>
<content type="html"><![CDATA[{message}<p>Statistics: Posted by
<a href="{url}/memberlist.php?mode=viewprofile&amp;u={user_id}">{username}</a> — Fri 5:12</p><hr />
]]></content></entry>"""


def rolls(reaction, agility):
    """A duellist's dice, as mybb.ru's tags."""
    return f"[dice={reaction * 1936}-1:6:0:Реакция] [dice={agility * 1936}-1:6:0:Ловкость]"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        board, parts = self.server, urlsplit(self.path)
        board.requests.append((self.path, dict(self.headers)))
        board.gate.wait()
        with suppress(OSError):
            if board.answer:
                board.answer(self)
            elif parts.path == "/api.php":
                self.send(board.api(dict(parse_qsl(parts.query))))
            elif parts.path.startswith(board.feeds):
                self.send(board.feed(int(parts.path.removeprefix(board.feeds))))
            else:
                self.send(b"", 404)

    def send(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in ({"Content_Length": len(body)} | headers).items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class Board(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.posts, self.requests = [], []
        self.ids = count(101)
        self.feeds = "/app.php/feed/topic/"
        self.answer = None  # takes the handler, and answers in the board's place
        self.gate = threading.Event()  # no answer is given while it is clear
        self.gate.set()

    def post(self, username, user_id, message, *, topic=7, ago=0):
        row = {"id": next(self.ids), "topic": topic, "posted": int(time.time()) - ago}
        row |= {"username": username, "user_id": user_id, "message": message, "edited": None}
        self.posts.append(row)
        return row

    def always(self, body=b"", status=200, **headers):
        self.answer = lambda handler: handler.send(body, status, **headers)

    def latest(self, topic):
        return [row for row in reversed(self.posts) if row["topic"] == topic]

    def api(self, query):
        assert (query["method"], query["sort_by"], query["sort_dir"]) == ("post.get", "id", "desc")
        skip, limit = int(query["skip"]), min(int(query["limit"]), 100)
        rows = [
            {name: row[name] and str(row[name]) for name in query["fields"].split(",")}
            for row in self.latest(int(query["topic_id"]))[skip : skip + limit]
        ]
        return json.dumps({"response": rows}).encode()

    def feed(self, topic):
        entries = "".join(
            ENTRY.format(
                **row,
                url=self.url,
                published=datetime.fromtimestamp(row["posted"], UTC).isoformat(),
                updated=datetime.fromtimestamp(row["edited"] or row["posted"], UTC).isoformat(),
            )
            for row in self.latest(topic)[:15]
        )
        return f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'.encode()


@contextmanager
def running_board():
    with Board() as board:
        threading.Thread(target=board.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield board
        finally:
            board.gate.set()
            board.shutdown()
