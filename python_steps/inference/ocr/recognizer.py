"""RapidOCR's two models, which ship in its wheel: one finds lines, and one reads a line."""

import threading
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from python_steps.inference.ocr.blocks import UNSPACED
from python_steps.inference.ocr.lines import Line, cut_out, stretch
from python_steps.runtime.hardware import gpu_names

OPTIONS = {
    "Global.use_preprocess_img": False,  # it shrinks by the long side, which makes a tall page illegible
    "Global.return_word_box": True,
    "Det.limit_side_len": 320,  # by default small images are enlarged to 736 px, which finds the same text
    "Det.max_candidates": 10_000,  # a dense table has more than the default 1,000 cells
    "Rec.rec_batch_num": 1,  # these two: no line is padded to 320 px or to its neighbour's width
    "Rec.rec_img_shape": [3, 48, 96],
}
ENGINE = {
    "Global.log_level": "error",
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
}
MOST_PIXELS = 3_000_000  # in which lines are looked for. They are read at full size
TALLEST_TILE = 1500  # pixels. The detector overlooks a little text on a very long page
GUTTER = 1.0  # font sizes
LOWEST_LETTER = 0.3  # of a line's middle half. Dot leaders and underlines are lower
NARROWEST_MARK = 0.35  # font sizes: wider than the stroke of a bold letter
MARGIN = 0.2  # font sizes, around a line as the detector gives it and the recognizer expects it
REACH = 0.45  # of the cut-out's height: how far from where it was read a letter has ink

LOCAL = threading.local()


class Reading(NamedTuple):
    text: str
    confidences: list[float]  # of each character
    skipped: float  # the share of the line's ink that gave no character
    gutters: tuple[tuple[float, float, int], ...] = ()  # wide gaps: start and end in pixels, and the letters before

    @property
    def confidence(self) -> float:
        sure = [confidence for letter, confidence in zip(self.text, self.confidences, strict=True) if letter != " "]
        return sum(sure) / len(sure) if sure else 0


def engine() -> Any:
    """One single-threaded engine per thread: faster than one engine on all cores, and engines keep state."""
    if not hasattr(LOCAL, "engine"):
        from rapidocr import RapidOCR

        LOCAL.engine = RapidOCR(params=ENGINE | OPTIONS | gpu_options())
    return LOCAL.engine


def gpu_options() -> dict[str, object]:
    """None unless onnxruntime's GPU build is installed. That goes on with the CPU if it cannot use the card."""
    import onnxruntime

    if onnxruntime.get_device() != "GPU" or not gpu_names():
        return {}
    onnxruntime.preload_dlls()  # CUDA's libraries, as they came with torch
    return {
        "EngineConfig.onnxruntime.use_cuda": True,
        # Every line has another width, and the default would try all kernels on each.
        "EngineConfig.onnxruntime.cuda_ep_cfg.cudnn_conv_algo_search": "HEURISTIC",
    }


def find_lines(picture: np.ndarray) -> list[Line]:
    """Without text, and as if each ran within 45 degrees of left-to-right. So a tall one is higher than long."""
    step = max(TALLEST_TILE, 2 * picture.shape[1])
    lines = []
    for top in range(0, len(picture), step):
        first = max(top - step // 10, 0)
        in_tile = (line._replace(y=line.y + first) for line in detect(picture[first : top + step + step // 10]))
        lines += [line for line in in_tile if top <= line.y < top + step]
    return lines


def detect(picture: np.ndarray) -> list[Line]:
    import cv2

    scale = min(1, (MOST_PIXELS / picture[..., 0].size) ** 0.5)
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    boxes = getattr(engine()(small, use_cls=False, use_rec=False), "boxes", None)
    lines = []
    for corners in [] if boxes is None else np.asarray(boxes, float) / scale:
        along = (corners[1] - corners[0] + corners[2] - corners[3]) / 2
        across = (corners[3] - corners[0] + corners[2] - corners[1]) / 2
        if abs(along[1]) > abs(along[0]):
            along, across = across * np.sign(across[0]), along
        length, height = float(np.hypot(*along)), float(np.hypot(*across))
        margins = 2 * MARGIN * min(length, height) / (1 + 2 * MARGIN)
        (x, y), angle = corners.mean(0).tolist(), float(np.degrees(np.arctan2(along[1], along[0])))
        lines.append(Line("", x, y, length - margins, height - margins, angle))
    return [line for line in lines if min(line.length, line.height) >= 1]


def read_line(picture: np.ndarray, line: Line) -> Reading:
    crop = cut_out(picture, line, MARGIN)
    result = engine().recognize_txt([crop])
    text, found = result.txts[0], result.word_results[0]
    places = (np.fromiter(chain(*found.word_cols), float) + 0.5) * crop.shape[1] / found.line_txt_len
    middle = middle_ink(crop)
    ink = middle.mean(0)
    # The recognizer passes over letters that it does not know, and is as confident of the rest as ever.
    strokes = np.flatnonzero((ink > LOWEST_LETTER) & ~in_marks(middle, line.height))
    is_skipped = np.abs(strokes[:, None] - places).min(1, initial=np.inf) > REACH * len(crop)
    inked = np.flatnonzero(np.r_[1, ink[1:-1], 1]) - MARGIN * line.height
    gutters = [
        (inked[at], inked[at + 1], int(np.searchsorted(places - MARGIN * line.height, inked[at : at + 2].mean())))
        for at in np.flatnonzero(np.diff(inked) > GUTTER * line.height)
    ]
    return Reading(text, found.confs[: len(text)], is_skipped.sum() / max(len(strokes), 1), tuple(gutters))


def middle_ink(crop: np.ndarray) -> np.ndarray:
    """Which pixels of the line's middle half are inked."""
    grey, quarter = crop.mean(2), len(crop) // 4
    contrast = np.abs(grey[quarter : len(crop) - quarter] - np.median(grey))
    return contrast > max(contrast.max() / 3, 20)


def in_marks(middle: np.ndarray, font_size: float) -> np.ndarray:
    """Which columns lie in a filled shape, such as a bullet or the swatch of a chart's legend."""
    import cv2

    is_unbroken = np.diff(middle, axis=0, prepend=False, append=False).sum(0) == 2
    is_filled = is_unbroken & (middle.mean(0) > LOWEST_LETTER)
    width = np.ones((1, int(NARROWEST_MARK * font_size) | 1), np.uint8)
    return cv2.morphologyEx(is_filled[None].astype(np.uint8), cv2.MORPH_OPEN, width)[0] > 0


def parts(line: Line, reading: Reading) -> Iterator[tuple[Line, Reading]]:
    """The detector can run a line across a narrow gutter, or from one cell into the next."""
    letters = [at for at, letter in enumerate(reading.text) if not letter.isspace()]
    # Letters that are spaced out have wide gaps too, but no space is read in them.
    breaks = {0, len(letters), *(np.flatnonzero(np.diff(letters) > 1) + 1).tolist()}
    gutters = [gutter for gutter in reading.gutters if gutter[2] in breaks or UNSPACED.search(reading.text)]
    for (_, start, first), (stop, _, end) in pairwise([(0, 0, 0), *gutters, (line.length, 0, len(letters))]):
        if first < end:
            span = slice(letters[first], letters[end - 1] + 1)
            yield stretch(line, start, stop), Reading(reading.text[span], reading.confidences[span], reading.skipped)
