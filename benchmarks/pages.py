"""The pages of some folders of pairs, as a build finds them."""

from pathlib import Path

from benchmarks.project import database, dbt
from python_steps.pages.locations import Location, locations


def pages_of(home: Path, folders: list[Path], most: int | None = None) -> dict[str, Location]:
    """In reading order. With `most`, a sample by hash."""
    dbt(home, "build", "--select", "+pages", "--indirect-selection", "empty", data=folders, model_set="cpu")
    with database(home) as tables:
        return locations(tables.sql("from pages where defect is null order by page_id").to_arrow_table()[:most])
