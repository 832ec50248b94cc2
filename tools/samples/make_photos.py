"""Cuts the lessons' sample photos from scikit-image's: python make_photos.py FOLDER_OF_PNGS www/samples"""

import sys
from pathlib import Path
from typing import NamedTuple

from PIL import Image


class Crop(NamedTuple):
    """The square to keep of a file, in its pixels."""

    file: str
    left: int
    top: int
    side: int


SIDE = 48
CROPS = {
    "cat": Crop("chelsea.png", 75, 0, 300),
    "coffee": Crop("coffee.png", 90, 0, 400),
    "astronaut": Crop("astronaut.png", 90, 10, 270),
    "rocket": Crop("rocket.png", 170, 110, 310),
}


def main(source: Path, target: Path) -> None:
    for name, (file, left, top, side) in CROPS.items():
        square = Image.open(source / file).convert("RGB").crop((left, top, left + side, top + side))
        square.resize((SIDE, SIDE), Image.Resampling.LANCZOS).save(target / f"{name}.ppm")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
