"""GitHub's REST API as documented, for one repository."""

import base64
import hashlib
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

BASE, LAGGING, HEAD, MERGE = "b" * 40, "a" * 40, "c" * 40, "e" * 40
TOKEN = "ghs_not_a_real_token"
BOT = {"login": "github-actions[bot]", "type": "Bot"}
NOT_FOUND = (404, {"message": "Not Found"})
REFUSED = (403, {"message": "Resource not accessible by integration"})


class Link(str):
    pass


class Submodule(NamedTuple):
    sha: str


def blob_sha(text):
    return hashlib.sha1(b"blob %d\0%s" % (len(text.encode()), text.encode())).hexdigest()


class GitHub:
    def __init__(self):
        self.files = {BASE: {}, LAGGING: {}, MERGE: {}}
        self.comments = []
        self.faults = []  # replies to give first
        self.may_write = True
        self.parents = {MERGE: [BASE, HEAD]}
        self.fork_points = {}
        self.large_files = {}
        self.most_entries = 100_000  # in a recursive tree
        self.login = BOT

    def __call__(self, request):
        if self.faults:
            return self.faults.pop(0)
        url = urlsplit(request.path)
        path, query = unquote(url.path).removeprefix("/api/v3"), {k: v[0] for k, v in parse_qs(url.query).items()}
        if "/info/lfs/" in path or path.startswith("/store/"):
            return self.large_file(request, path)
        if request.headers["Authorization"] != f"Bearer {TOKEN}" or not request.headers["User-Agent"]:
            return NOT_FOUND
        if path == "/user":
            return REFUSED
        if not path.startswith(("/repos/o/r/", "/repos/o/answers/")):
            return NOT_FOUND
        kind, _, rest = path.split("/", 4)[4].partition("/")
        if kind == "compare":
            return 200, {"merge_base_commit": {"sha": self.fork_points[rest]}}
        if kind == "git":
            return getattr(self, rest.partition("/")[0])(rest.partition("/")[2], query)
        return self.contents(rest, query["ref"]) if kind == "contents" else self.thread(request, rest, query)

    def commits(self, sha, _):
        parents = [{"sha": each} for each in self.parents.get(sha, [])]
        return (200, {"parents": parents}) if sha in self.files else NOT_FOUND

    def trees(self, sha, query):
        """A folder's hash is made up of its commit and its path."""
        commit, _, prefix = sha.partition(":")
        if commit not in self.files:
            return NOT_FOUND
        entries = {}
        for path, item in self.files[commit].items():
            parts = path.removeprefix(prefix).split("/") if path.startswith(prefix) else []
            for depth in range(1, len(parts) + 1 if "recursive" in query else min(len(parts), 1) + 1):
                name = "/".join(parts[:depth])
                if depth < len(parts):
                    entries[name] = ("040000", f"{commit}:{prefix}{name}/")
                elif isinstance(item, Submodule):
                    entries[name] = ("160000", item.sha)
                else:
                    entries[name] = ("120000" if isinstance(item, Link) else "100644", blob_sha(item))
        tree = [{"path": name, "mode": mode, "sha": each} for name, (mode, each) in entries.items()]
        most = self.most_entries if "recursive" in query else len(tree)
        return 200, {"tree": tree[:most], "truncated": len(tree) > most}

    def blobs(self, sha, _):
        texts = (item for files in self.files.values() for item in files.values() if isinstance(item, str))
        return 200, {"content": base64.encodebytes(next(t for t in texts if blob_sha(t) == sha).encode()).decode()}

    def contents(self, path, ref):
        return (200, self.files[ref][path].encode()) if path in self.files.get(ref, {}) else NOT_FOUND

    def large_file(self, request, path):
        if path.startswith("/store/"):
            allowed = request.headers["Authorization"] == "Signed" and path[7:] in self.large_files
            return (200, self.large_files[path[7:]].encode()) if allowed else NOT_FOUND
        if request.headers["Authorization"] != f"Basic {base64.b64encode(f'x-access-token:{TOKEN}'.encode()).decode()}":
            return 401, {}
        href = f"http://{request.headers['Host']}/store/{request.json['objects'][0]['oid']}"
        return 200, {"objects": [{"actions": {"download": {"href": href, "header": {"Authorization": "Signed"}}}}]}

    def thread(self, request, rest, query):
        if request.method == "GET":
            size, page = min(100, int(query.get("per_page", 30))), int(query.get("page", 1))
            url = f"http://{request.headers['Host']}/api/v3/repos/o/r/issues/{rest}?per_page={size}&page={page + 1}"
            more = {"Link": f'<{url}>; rel="next"'} if len(self.comments) > page * size else {}
            return 200, self.comments[(page - 1) * size : page * size], more
        if not self.may_write:
            return REFUSED
        if len(request.json["body"]) > 65536:
            return 422, {"message": "Validation Failed"}
        if request.method == "POST":
            self.add_comment(request.json["body"], self.login)
            return 201, self.comments[-1]
        self.comments[int(rest.rpartition("/")[2])].update(request.json)
        return 200, {}

    def add_comment(self, body, user):
        self.comments.append({"id": len(self.comments), "body": body, "user": user})
