"""`python -m benchmarks.near_copies FOLDER`: how many shrunk copies of real pages are found, and what else is."""

import sys
import tempfile
from pathlib import Path

from benchmarks.project import collections, database, dbt
from python_steps.pages.images import decode
from python_steps.pages.locations import locations, page_loader

SCALE, QUALITY = 0.6, 70
UP_TO_COPIES = ("build", "--select", "+copy_groups", "--indirect-selection", "empty")

RESULT = """
    with originals as (
        select distinct source_dataset, page_id, coalesce(copy_group, page_id) as copy_group
        from pool left join copy_groups using (page_id) where source_dataset <> 'copies'
    ),
    copies as (
        select query as page_id, coalesce(copy_group, page_id) as copy_group
        from pool left join copy_groups using (page_id) where source_dataset = 'copies'
    )
    select
        source_dataset, page_id, originals.copy_group,
        originals.copy_group = copies.copy_group as is_found,
        count(*) over (partition by originals.copy_group) > 1 as matches_another
    from originals join copies using (page_id)
"""


def main(folder: Path, home: Path) -> None:
    dbt(home, *UP_TO_COPIES, data=collections(folder), model_set="cpu")
    with database(home) as tables:
        wanted = locations(tables.table("pages").to_arrow_table())
    (copies := home / "copies").mkdir()
    with page_loader(decode) as load:
        for page_id, location in wanted.items():
            [page] = load([location])
            smaller = page.resize((round(page.width * SCALE), round(page.height * SCALE)))
            smaller.save(copies / f"{page_id}.jpg", quality=QUALITY)
    (copies / "pairs.csv").write_text("query,file\n" + "".join(f"{page_id},{page_id}.jpg\n" for page_id in wanted))

    dbt(home, *UP_TO_COPIES, data=[*collections(folder), copies], model_set="cpu")
    with database(home) as tables:
        result = tables.sql(RESULT)
        measures = "count(*) as pages, avg(is_found::int) as found, avg(matches_another::int) as match_another"
        print(result.aggregate(f"source_dataset, {measures}").order("source_dataset"))
        result.filter("matches_another").create_view("matched")
        for (files,) in tables.sql(
            "select list(distinct origin) from matched join pool using (page_id) group by copy_group"
        ).fetchall():
            print("Taken for copies of each other:", *files, sep="\n  ")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
