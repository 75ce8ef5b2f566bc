"""What the paged formats share in showing a page."""

import io

from PIL import Image, ImageOps

# As shares of the page's width: the margin that trimming leaves, and the most that it takes from a side.
_MARGIN = 0.045
_MOST_TRIMMED = 0.22


def as_png(image: Image.Image) -> bytes:
    stream = io.BytesIO()
    # A person is waiting, and the default level takes three times as long for little gain.
    image.save(stream, "PNG", compress_level=2)
    return stream.getvalue()


def trimmed(image: Image.Image) -> Image.Image:
    """Without wide margins of pure white. Small books are often typeset in the middle of a large sheet."""
    if not (ink := ImageOps.invert(image.convert("L")).getbbox()):
        return image
    width, height = image.size
    blanks = (min(ink[0], width - ink[2]), ink[1], height - ink[3])
    side, top, bottom = (int(max(min(blank - _MARGIN * width, _MOST_TRIMMED * width), 0)) for blank in blanks)
    return image.crop((side, top, width - side, height - bottom)) if side else image
