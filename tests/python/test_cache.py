from contextlib import nullcontext

import pyarrow as pa
import pytest

from python_steps.cache import Shelf, Worker, fill


def square(cache, numbers, recipe=None, fail_at=None):
    """The squares, and the batches that had to be computed for them."""
    batches = []

    def compute(batch):
        if fail_at in batch:
            raise KeyboardInterrupt
        batches.append(batch)
        return [{"square": number**2} if number >= 0 else None for number in batch]

    shelf = Shelf(cache, "squares", recipe or {}, {"square": pa.int64()})
    fill(shelf, {str(number): number for number in numbers}, lambda: nullcontext(Worker(compute, 3)), "", "")
    return [shelf.value(str(number), "square") for number in numbers if str(number) in shelf], batches


def test_only_missing_items_are_computed(tmp_path):
    assert square(tmp_path, [1, 2, 3, 4]) == ([1, 4, 9, 16], [[1, 2, 3], [4]])
    assert square(tmp_path, [5, 4, 1]) == ([25, 16, 1], [[5]])


def test_no_worker_starts_when_nothing_is_missing(tmp_path):
    square(tmp_path, [1])
    shelf = Shelf(tmp_path, "squares", {}, {"square": pa.int64()})
    fill(shelf, {"1": 1}, lambda: pytest.fail("started"), "", "")
    assert shelf.value("1", "square") == 1


def test_another_recipe_reuses_nothing(tmp_path):
    square(tmp_path, [1, 2], {"model": "a@1"})
    assert square(tmp_path, [1, 2], {"model": "a@2"})[1] == [[1, 2]]


def test_an_interrupted_run_resumes_with_the_same_batches(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        square(tmp_path, range(10), fail_at=7)
    assert square(tmp_path, range(10))[1] == [[6, 7, 8], [9]]


def test_a_failed_item_is_tried_again(tmp_path):
    assert square(tmp_path, [-1, 2]) == ([4], [[-1, 2]])
    assert square(tmp_path, [-1, 2]) == ([4], [[-1]])


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content.replace((1234**2).to_bytes(8, "little"), bytes(8)),
        lambda content: content.replace(b"1234", b"\xff\xff\xff\xff"),
    ],
)
def test_a_damaged_chunk_is_computed_again(tmp_path, damage):
    square(tmp_path, [1234])
    [chunk] = tmp_path.rglob("*.arrow")
    square(tmp_path, [2])
    chunk.write_bytes(damage(chunk.read_bytes()))
    assert square(tmp_path, [1234, 2]) == ([1234**2, 4], [[1234]])
