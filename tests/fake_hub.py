"""A Hub on the loopback address, with as much of the real one's protocol as `huggingface_hub` needs."""

import base64
import hashlib
import json
import re
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from loopback import Handler

TOKEN = "hf_made_up"
PART_BYTES = 100_000
FULL = "Private repository storage limit reached, please upgrade your plan to increase your private storage limit"


@dataclass
class Repo:
    private: bool = False
    commits: dict = field(default_factory=lambda: {"0" * 40: {".gitattributes": b""}})

    @property
    def head(self):
        return list(self.commits)[-1]

    @property
    def files(self):
        return self.commits[self.head]

    def commit(self, files):
        self.commits[hashlib.sha1(str(len(self.commits)).encode()).hexdigest()] = files


@dataclass
class State:
    repos: dict = field(default_factory=dict)  # By type and id.
    blobs: dict = field(default_factory=dict)
    parts: dict = field(default_factory=dict)
    broken: str = ""  # Requests whose path holds this fail.
    failure: tuple = (400, b"{}")  # How they fail: the status, the body, and perhaps headers.
    downloads: list = field(default_factory=list)


class Hub(Handler):
    def answer(self):
        path = unquote(urlsplit(self.path).path)
        if self.state.broken and self.state.broken in path:
            return self.send(*self.state.failure)
        if found := re.fullmatch(r"/upload/(\w+)(?:/(\d+))?", path):
            return self.upload(*found.groups())
        allowed = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        if self.command == "POST" and not allowed:
            return self.send(*error(401, "Invalid credentials in Authorization header"))
        if path == "/api/validate-yaml":
            return self.json({})
        if path == "/api/repos/create":
            return self.create(json.loads(self.body))
        if path.endswith("/info/lfs/objects/batch"):
            return self.json({"objects": [self.plan(one) for one in json.loads(self.body)["objects"]]})
        found = re.fullmatch(r"(?:/api)?(?:/(model|dataset|space)s)?/([^/]+/[^/]+)(?:/([\w-]+)/([^/]+)/?(.*))?", path)
        repo = found and self.state.repos.get((found[1] or "model", found[2]))
        if not repo or (repo.private and not allowed):
            return self.send(404, b"{}", {"X-Error-Code": "RepoNotFound"})
        action, revision = found[3] or "revision", found[4] or "main"
        if action == "auth-check":
            return self.send(200 if allowed and found[2].startswith("me/") else 403, b"{}")
        sha = repo.head if revision == "main" else revision
        if sha not in repo.commits:
            return self.send(404, b"{}", {"X-Error-Code": "RevisionNotFound"})
        return getattr(self, action.replace("-", "_"))(found[2], repo, sha, found[5])

    def create(self, request):
        name = f"{request['organization']}/{request['name']}"
        if request["organization"] != "me":
            return self.send(*error(403, f"You don't have the rights to create {name} under that namespace"))
        key = (request.get("type", "model"), name)
        known = key in self.state.repos
        self.state.repos.setdefault(key, Repo(request.get("visibility") == "private"))
        return self.send(409 if known else 200, json.dumps({"url": f"{self.base}/{name}"}).encode())

    def revision(self, name, repo, sha, _):
        siblings = [{"rfilename": path} for path in repo.commits[sha]]
        self.json({"id": name, "sha": sha, "private": repo.private, "siblings": siblings})

    def tree(self, _, repo, sha, folder):
        files = {path: data for path, data in repo.commits[sha].items() if path.startswith(folder)}
        self.json(
            [{"type": "file", "path": path, "size": len(data), "oid": etag(data)} for path, data in files.items()]
        )

    def resolve(self, _, repo, sha, path):
        if path not in repo.commits[sha]:
            return self.send(404, b"", {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": sha})
        data = repo.commits[sha][path]
        self.state.downloads += [path] * (self.command == "GET")
        return self.send(200, data, {"ETag": f'"{etag(data)}"', "X-Repo-Commit": sha})

    def preupload(self, *_):
        def mode(path):
            return "lfs" if path.endswith((".safetensors", ".parquet")) else "regular"

        paths = [one["path"] for one in json.loads(self.body)["files"]]
        self.json({"files": [{"path": path, "uploadMode": mode(path), "shouldIgnore": False} for path in paths]})

    def plan(self, wanted):
        if wanted["oid"] in self.state.blobs:
            return wanted
        address, count = f"{self.base}/upload/{wanted['oid']}", -(-wanted["size"] // PART_BYTES)
        parts = {"chunk_size": str(PART_BYTES), **{str(n): f"{address}/{n}" for n in range(1, count + 1)}}
        return wanted | {"actions": {"upload": {"href": address, "header": parts if count > 1 else {}}}}

    def upload(self, oid, part):
        if part:
            self.state.parts[oid, int(part)] = self.body
            return self.send(200, b"", {"ETag": part})
        data = self.body
        if self.command == "POST":
            data = b"".join(self.state.parts[oid, one["partNumber"]] for one in json.loads(data)["parts"])
        self.state.blobs[hashlib.sha256(data).hexdigest()] = data
        return self.json({})

    def commit(self, name, repo, *_):
        files = dict(repo.files)
        for line in map(json.loads, self.body.splitlines()):
            key, value = line["key"], line["value"]
            if key == "deletedFile":
                del files[value["path"]]
            elif key != "header":
                files[value["path"]] = (
                    self.state.blobs[value["oid"]] if key == "lfsFile" else base64.b64decode(value["content"])
                )
        repo.commit(files)
        self.json({"commitOid": repo.head, "commitUrl": f"{self.base}/{name}/commit/{repo.head}"})


def error(status, reason):
    """The Hub gives its reason twice, in a header and in the body."""
    return status, json.dumps({"error": reason}).encode(), {"X-Error-Message": reason}


def etag(data):
    return hashlib.sha1(data).hexdigest()
