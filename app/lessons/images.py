"""The images that a lesson names. Each is read once, so that nothing else in its folder can ever be served."""

import hashlib
import re
from base64 import b64encode
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

from PIL import ExifTags, Image

MOST_BYTES = 10_000_000
TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}
_PIXELS = {"": 1, "px": 1, "pt": 96 / 72, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_SVG = "{http://www.w3.org/2000/svg}svg"


@dataclass(frozen=True)
class Picture:
    name: str
    content: bytes
    width: int
    height: int


def _svg_size(content: bytes) -> tuple[float, float]:
    root = ElementTree.fromstring(content)
    if root.tag != _SVG:
        raise ValueError(root.tag)
    width, height = (
        re.fullmatch(rf"([\d.]+)({'|'.join(_PIXELS)})", root.get(side, "")) for side in ("width", "height")
    )
    if width and height:
        return float(width[1]) * _PIXELS[width[2]], float(height[1]) * _PIXELS[height[2]]
    _, _, across, down = map(float, root.get("viewBox", "0 0 300 150").replace(",", " ").split())
    return 640, 640 * down / across


def _inert(svg: bytes, width: int, height: int) -> bytes:
    """An SVG opened by itself runs its scripts, and a static host sends no policy against it. As an image it cannot."""
    outer = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">'
    inner = f'<image width="{width}" height="{height}" href="data:image/svg+xml;base64,{b64encode(svg).decode()}"/>'
    return f"{outer}{inner}</svg>".encode()


def _raster_size(content: bytes) -> tuple[float, float]:
    with Image.open(BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP")) as image:
        on_its_side = image.format == "JPEG" and image.getexif().get(ExifTags.Base.Orientation, 1) > 4
        return (image.height, image.width) if on_its_side else image.size


def read_image(path: Path, folder: Path) -> Picture:
    """Raises `ValueError`, with the reason."""
    suffix = path.suffix.lower()
    if suffix not in TYPES:
        raise ValueError(f"its name must end in one of {', '.join(TYPES)}.")
    try:
        if not path.resolve().is_relative_to(folder.resolve()):
            raise ValueError("it is outside the lesson's folder. Copy it there.")
        if not path.is_file():
            raise ValueError("there is no such file.")
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except (OSError, RuntimeError):
        raise ValueError("it cannot be opened.") from None
    if len(content) > MOST_BYTES:
        raise ValueError(f"it is larger than {MOST_BYTES // 10**6} MB, the limit for an image.")
    try:
        width, height = map(round, _svg_size(content) if suffix == ".svg" else _raster_size(content))
    except (OSError, ValueError, ArithmeticError, SyntaxError, LookupError, Image.DecompressionBombError):
        raise ValueError("it is not an image that a browser can show.") from None
    content = _inert(content, width, height) if suffix == ".svg" else content
    return Picture(hashlib.sha256(content).hexdigest()[:16] + suffix, content, width, height)
