"""GitHub's REST API as documented, for one repository."""

from urllib.parse import parse_qs, unquote, urlsplit

BASE, LAGGING, HEAD, MERGE = "b" * 40, "a" * 40, "c" * 40, "e" * 40
TOKEN = "ghs_not_a_real_token"
BOT = {"login": "github-actions[bot]", "type": "Bot"}
NOT_FOUND = (404, {"message": "Not Found"})
REFUSED = (403, {"message": "Resource not accessible by integration"})


class GitHub:
    def __init__(self):
        self.files = {BASE: {}, LAGGING: {}, MERGE: {}}
        self.comments = []
        self.faults = []  # replies to give first
        self.may_write = True

    def __call__(self, request):
        if self.faults:
            return self.faults.pop(0)
        url = urlsplit(request.path)
        path, query = unquote(url.path).removeprefix("/api/v3"), {k: v[0] for k, v in parse_qs(url.query).items()}
        if request.headers["Authorization"] != f"Bearer {TOKEN}" or not request.headers["User-Agent"]:
            return NOT_FOUND
        if path == "/user":
            return REFUSED
        kind, _, rest = path.removeprefix("/repos/o/r/").partition("/")
        if kind == "git":
            sha = rest.removeprefix("commits/")
            parents = [BASE, HEAD] if sha == MERGE else []
            return (200, {"parents": [{"sha": each} for each in parents]}) if sha in self.files else NOT_FOUND
        return self.contents(rest, query["ref"]) if kind == "contents" else self.thread(request, rest, query)

    def contents(self, path, ref):
        if ref not in self.files:
            return 404, {"message": f"No commit found for the ref {ref}"}
        if path in self.files[ref]:
            return 200, self.files[ref][path].encode()
        prefix = f"{path}/" if path else ""
        below = {name.removeprefix(prefix).partition("/")[:2] for name in self.files[ref] if name.startswith(prefix)}
        return (
            (200, [{"name": name, "type": "dir" if more else "file"} for name, more in below]) if below else NOT_FOUND
        )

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
            self.add_comment(request.json["body"], BOT)
            return 201, self.comments[-1]
        self.comments[int(rest.rpartition("/")[2])].update(request.json)
        return 200, {}

    def add_comment(self, body, user):
        self.comments.append({"id": len(self.comments), "body": body, "user": user})
