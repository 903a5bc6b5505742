"""Make the home page's example, with no click: `python -m tools.showcase`."""

import numpy as np
from PIL import Image

import grabcat
from grabcat.imaging.pixels import Size
from grabcat.imaging.resize import cover
from grabcat.runtime.assets import ASSETS

SIDE = 360

photo = grabcat.read_image(ASSETS / "data/samples/coffee.png")
canvas = f"{SIDE}x{SIDE}"
pictures = {
    "before": cover(photo, Size(SIDE, SIDE)),
    "product": grabcat.cut_out(photo, look="product", canvas=canvas, shadow=True),
    "sticker": grabcat.cut_out(photo, look="sticker", canvas=canvas, margin=0.06),
}
for name, pixels in pictures.items():
    Image.fromarray(np.asarray(pixels)).save(ASSETS / f"static/showcase/{name}.webp", quality=85)
