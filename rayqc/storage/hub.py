"""Finds the commit of a Hub dataset that LeRobot trains on."""

import logging
import re
from urllib.parse import unquote

from rayqc.errors import RayqcError, StorageError
from rayqc.storage.reader import describe_failure

# Each LeRobot takes the tag of its own format. It refuses a repository that has none.
TRAINED_REVISIONS = ("v3.0", "v2.1", "v2.0", "main")

_DATASET = re.compile(r"hf://datasets/(?P<repo>[^/@]+/[^/@]+)(?:@(?P<revision>refs/(?:pr|convert)/\w+|[^/]+))?")
_COMMIT = re.compile(r"[0-9a-f]{40}")


def is_pinned(url: str) -> bool:
    """Whether it names a commit, whose files never change."""
    match = _DATASET.match(url)
    return bool(match and _COMMIT.fullmatch(match["revision"] or ""))


def without_revision(url: str) -> str:
    return _DATASET.sub(r"hf://datasets/\g<repo>", url)


def pinned(url: str) -> str:
    """With a commit in the place of its revision, so that a push changes no run. Any other URL stays as it is."""
    match = _DATASET.match(url)
    if not match or is_pinned(url):
        return url
    from huggingface_hub.errors import RepositoryNotFoundError, RevisionNotFoundError

    try:
        commit = _commit_of(match["repo"], match["revision"] and unquote(match["revision"]))
    except (RepositoryNotFoundError, RevisionNotFoundError) as error:
        raise RayqcError(f"{url} does not exist, or is not open to these credentials.") from error
    except Exception as error:
        raise StorageError(describe_failure(url, error)) from error
    return f"hf://datasets/{match['repo']}@{commit}{url[match.end() :]}"


def _commit_of(repo: str, revision: str | None) -> str | None:
    from huggingface_hub import HfApi

    api = HfApi()
    if revision:
        return api.dataset_info(repo, revision=revision, expand=["sha"]).sha
    refs = api.list_repo_refs(repo, repo_type="dataset")
    heads = {ref.name: ref.target_commit for ref in (*refs.branches, *refs.tags)}
    revision = next((name for name in TRAINED_REVISIONS if name in heads), "main")
    # An annotated tag points to an object of its own.
    commit = _commit_of(repo, revision)
    if commit != heads.get("main", commit):
        logging.getLogger("rayqc").warning(
            "LeRobot trains on %s at %s, which is audited. For its newer files, write %s@main.", repo, revision, repo
        )
    return commit
