"""Images whose format, depth, colours or orientation a reader could get wrong."""

from collections.abc import Sequence

import numpy as np
from catalogue import Array, Catalogue, Colour
from PIL import ExifTags, Image

# Top left, top right, bottom left, bottom right.
COLOURS: list[Colour] = [(220, 40, 40), (40, 180, 60), (40, 70, 220), (240, 210, 50)]


def quadrants(size: tuple[int, int], colours: Sequence[Colour] | Sequence[int], dtype: type = np.uint8) -> Image.Image:
    """Four flat blocks, so that any rotation or flip changes a checked pixel."""
    width, height = size
    blocks: Array = np.array([colours[:2], colours[2:]], dtype=dtype)
    return Image.fromarray(blocks.repeat(height // 2, axis=0).repeat(width // 2, axis=1))


def write_images(out: Catalogue) -> None:
    wide = (96, 64)
    tall = (64, 112)
    # These are how far a decoded channel may be from its true value.
    exact = 1
    lossy = 8
    landscape = quadrants(wide, COLOURS)
    portrait = quadrants(tall, COLOURS)

    landscape.save(out.image("landscape.jpg", wide, COLOURS, lossy), quality=90)
    portrait.save(out.image("portrait.png", tall, COLOURS, exact))
    landscape.save(out.image("lossy.webp", wide, COLOURS, lossy), quality=90)
    landscape.quantize(4).save(out.image("palette.png", wide, COLOURS, exact))
    # With no embedded profile, decoders may differ in how they turn ink into light.
    landscape.convert("CMYK").save(out.image("cmyk.jpg", wide, COLOURS, 60), quality=90)

    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    path = out.image("exif_orientation_6.jpg", tall, COLOURS, lossy)
    portrait.transpose(Image.Transpose.ROTATE_90).save(path, exif=exif, quality=90)

    greys = [20, 90, 160, 230]
    shown: list[Colour] = [(grey,) * 3 for grey in greys]
    quadrants(wide, greys).save(out.image("greyscale.png", wide, shown, exact))
    # The low byte differs from the high one, so that reading the wrong byte shows.
    deep = quadrants(wide, [grey * 256 + 128 for grey in greys], np.uint16)
    deep.save(out.image("greyscale_16_bit.png", wide, shown, exact))

    rgba = [(*colour, alpha) for colour, alpha in zip(COLOURS, [255, 128, 0, 64], strict=True)]
    # Transparent pixels are shown over white.
    shown = [tuple(round(255 + (c - 255) * alpha / 255) for c in rgb) for *rgb, alpha in rgba]
    quadrants(wide, rgba).save(out.image("transparent.png", wide, shown, 2))
