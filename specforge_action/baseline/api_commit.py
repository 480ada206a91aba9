"""A commit on GitHub, read through the REST API."""

import base64
import posixpath
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlsplit

from ..github.api import Api, ApiError
from ..github.base_by_api import base_of_event, unfetchable
from ..github.large_files import download
from ..github.runner import Runner
from .commit import FOLDER, LINK, Commit, Node, unreadable

_RAW = "application/vnd.github.raw+json"


class ApiCommit(Commit):
    def __init__(self, runner: Runner, api: Api, repository: str, sha: str) -> None:
        self._runner, self._api, self._repository, self.sha = runner, api, repository, sha
        self._folders: dict[str, dict[str, Node]] = {}
        self._submodules: dict[str, Commit] = {}

    @classmethod
    def of_event(cls, runner: Runner) -> "ApiCommit | None":
        api = Api(runner)
        sha = base_of_event(runner, api)
        return cls(runner, api, runner.repository, sha) if sha else None

    def _get(self, path: str) -> dict[str, Any]:
        try:
            return self._api.get(f"/repos/{self._repository}/{path}")
        except ApiError as error:
            raise unfetchable(error) from None

    def listing(self, folder: str) -> Mapping[str, Node]:
        """One request lists the whole commit. If that is cut short, each folder is asked for when it is needed."""
        if folder not in self._folders:
            parent, _, name = folder.rpartition("/")
            url = f"git/trees/{quote(self.listing(parent)[name].sha if folder else self.sha)}"
            tree = self._get(f"{url}?recursive=1")
            is_whole = not tree.get("truncated")
            tree = tree if is_whole else self._get(url)
            if tree.get("truncated") or not isinstance(tree.get("tree"), list):
                raise unreadable(folder or "top folder", "the API doesn't list all of it", "Use smaller folders")
            self._folders[folder] = {}
            for entry in tree["tree"]:
                path, mode = posixpath.join(folder, entry["path"]), entry["mode"].zfill(len(FOLDER))
                above, _, name = path.rpartition("/")
                self._folders.setdefault(above, {})[name] = Node(mode, entry["sha"])
                if mode == FOLDER and is_whole:
                    self._folders.setdefault(path, {})
        return self._folders[folder]

    def blob(self, path: str, node: Node) -> bytes:
        if node.mode == LINK:  # as contents, some links are followed and others described
            return base64.b64decode(self._get(f"git/blobs/{quote(node.sha)}").get("content", ""))
        url = f"/repos/{self._repository}/contents/{quote(path, errors='replace')}?ref={quote(self.sha)}"
        try:
            return self._api.request("GET", url, accept=_RAW).body
        except ApiError as error:
            raise unfetchable(error) from None

    def large_file(self, path: str, oid: str, size: int) -> bytes:
        try:
            return download(self._runner, self._repository, oid, size)
        except ApiError as error:
            raise unreadable(path, f"it is in Git LFS ({error})", "Keep it out of LFS, or run the job again") from None

    def submodule(self, path: str, sha: str) -> Commit:
        if path not in self._submodules:
            commit = ApiCommit(self._runner, self._api, self._submodule_repository(path), sha)
            try:
                self._api.get(f"/repos/{commit._repository}/git/commits/{quote(sha)}")
            except ApiError as error:
                fix = f"Set `github-token` to one that can read {commit._repository}"
                raise unreadable(path, f"it is a submodule ({error})", fix) from None
            self._submodules[path] = commit
        return self._submodules[path]

    def _submodule_repository(self, path: str) -> str:
        address, host = self.submodule_entry(path)[1], re.escape(urlsplit(self._runner.server_url).hostname or "")
        if address.startswith("../"):
            address = posixpath.normpath(f"{self._repository}/{address}")
        else:
            address = re.sub(rf"^(?:\w+://)?(?:[^@/]+@)?{host}(?::[0-9]+/|[:/])", "", address)
        if not (named := re.fullmatch(r"([\w-]+/[\w.-]+?)(?:\.git)?/?", address)):
            raise unreadable(path, "it is a submodule that isn't on this server", "Give a file as the baseline")
        return named[1]
