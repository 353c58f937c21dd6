"""The demo's step: writes a stand-in for every repository, once, and says where each one is."""

from pathlib import Path

import pyarrow as pa

from python_steps.cache import digest
from python_steps.demo import layouts
from python_steps.demo.benchmarks import write_vidore
from python_steps.demo.files import Rows
from python_steps.demo.pages import Author
from python_steps.runtime.folders import replacing
from python_steps.runtime.runner import needs
from python_steps.settings import Settings

SCHEMA = pa.schema({"repo": pa.string(), "folder": pa.string()})


@needs("settings", SCHEMA)
def write_demo_repos(settings: Settings, vidore_repos: pa.Table) -> pa.Table:
    benchmarks = sorted(vidore_repos.to_pylist(), key=lambda repo: (repo["version"], repo["repo"]))
    version = digest(benchmarks, [path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))])
    root = settings.folder / "sources"
    if not (root / version).exists():
        with replacing(root) as draft:
            write_repos(draft, benchmarks)
            (draft / version).touch()
    rows = [{"repo": folder.relative_to(root).as_posix(), "folder": str(folder)} for folder in root.glob("*/*")]
    return pa.Table.from_pylist(rows, SCHEMA)


def write_repos(root: Path, benchmarks: Rows) -> None:
    author = Author(seed=0)
    shared, leaked = author.pages(4), author.pages(3)
    leaks = [
        *layouts.write_docmatix(root, author),
        *layouts.write_visrag_synthetic(root, author, leaked),
        *layouts.write_visrag_in_domain(root, author, shared),
        *layouts.write_colpali(root, author, shared),
        *layouts.write_wiki_ss(root, author),
        *layouts.write_vdr_multilingual(root, author),
    ]
    write_vidore(root, author, benchmarks, leaks, leaked)
