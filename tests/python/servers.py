"""Stand-ins, on loopback, for the servers that a build talks to."""

import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, body, headers=()):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {
            "Content-Length": len(content),
            "Content-Type": "application/json",
            **dict(headers),
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)


class Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, *_):
        """Clients hang up on purpose."""


@contextmanager
def serving(handler, port=0, **state):
    with Server(("127.0.0.1", port), handler) as server:
        vars(server).update(state, url=f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


class Hub(Handler):
    """The dataset routes of the Hugging Face Hub, over a folder of `owner/name` folders. Models must be cached."""

    def do_GET(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        route = re.fullmatch(r"(?:/api)?/datasets/([^/]+/[^/]+)/(revision|tree|resolve)/([^/]+)/?(.*)", path)
        if not route:
            return self.reply(404, {}, {"X-Error-Code": "EntryNotFound"})
        if not (hub.root / route[1]).is_dir():
            return self.reply(404, {}, {"X-Error-Code": "RepoNotFound"})
        repo, verb, revision, name = route.groups()
        folder, commit = hub.root / repo, hub.revisions[repo].ljust(40, "0")
        if not commit.startswith(revision) and revision != "main":
            return self.reply(404, {}, {"X-Error-Code": "RevisionNotFound"})
        if verb == "revision":
            return self.reply(200, {"id": repo, "sha": commit})
        if verb == "tree":
            files = [file for file in folder.rglob("*") if file.is_file()]
            sizes = {file.relative_to(folder).as_posix(): file.stat().st_size * hub.size_factor for file in files}
            return self.reply(200, [{"type": "file", "oid": "0", "path": key, "size": sizes[key]} for key in sizes])
        if repo in hub.gated:
            return self.reply(401, {}, {"X-Error-Code": "GatedRepo"})
        if name in hub.refused:
            return self.reply(403, {})
        content = (folder / name).read_bytes()
        if self.command == "GET":
            hub.downloads.append(f"{repo}/{name}")
        self.reply(200, content, {"X-Repo-Commit": commit, "ETag": hashlib.sha256(content).hexdigest()})

    do_HEAD = do_GET


def hub(root, revisions):
    return serving(Hub, root=root, revisions=revisions, gated=set(), refused=set(), size_factor=1, downloads=[])


class Chat(Handler):
    """An OpenAI-compatible server. `answer(request, headers)` gives the status and the text."""

    def do_GET(self):
        self.reply(200, {})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, text = self.server.answer(request, self.headers)
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
        body = {"choices": [choice]} if status == 200 else {"error": {"message": text}}
        self.reply(status, text if isinstance(text, bytes) else body, {"Retry-After-Ms": 1})
