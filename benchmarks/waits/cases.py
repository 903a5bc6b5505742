"""What is waited for, and the two inputs."""

import io
import zipfile
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from PIL import ExifTags, Image, ImageOps

from benchmarks.inputs import DATA


class Wait(StrEnum):
    START = "start"
    OPEN = "open the photo"
    OPEN_HEIC = "open a HEIC"
    SEGMENT = "segment, `best`"
    SEGMENT_COURSE = "segment, `course` with HAC"
    VIEW = "outlines as PNG"
    GUESS = "guess the subject"
    CLICK = "smart click"
    BOX = "box"
    TIDY = "fill holes, drop specks, grow"
    UNDO = "undo"
    CUT_OUT = "cut-out as PNG"
    COMPOSITE = "composite as JPEG"
    ARRANGE = "begin a composition"
    EXPORT = "composition as JPEG"
    FOLDER = "cut out a folder"
    LAB = "photo in the lab"
    QUANTIZE = "16 colours as GIF"
    IMPORT = "import a dataset"
    SWEEP = "score `course` on it"
    SCORE = "score one photo"
    NOC = "NoC@90"
    RESULTS = "results"
    PACK = "write-up pack"
    DELETE = "delete the dataset"


class Case(NamedTuple):
    name: str
    photo: Path
    heic: Path
    folder: Path  # of four photos
    dataset: Path
    clicked_dataset: Path
    middle: tuple[int, int]


def make_cases(folder):
    small, large = DATA / "formats/jpg_progressive_cat.jpg", _phone_photo(folder / "phone.jpg")
    heics = DATA / "formats/heic_rgba_10bit.heif", DATA / "formats/heic_iphone8_rotated.heic"
    pets = _zipped(folder / "pets.zip", "pets", copies=1)
    many = _zipped(folder / "many.zip", "grabcut50", copies=30)
    cats = _zipped(folder / "cats.zip", "cats", copies=1)
    return [
        Case("small", small, heics[0], _copies(small, folder / "small"), pets, pets, (160, 120)),
        Case("large", large, heics[1], _copies(large, folder / "large"), many, cats, (1512, 2016)),
    ]


def _phone_photo(path):
    """As an iPhone saves one: 12 MP, in Display P3, on its side."""
    upright = ImageOps.fit(Image.open(DATA / "cats/imgs/cat_march.jpg"), (3024, 4032))
    profile = Image.open(DATA / "formats/mpo_iphone14.mpo").info["icc_profile"]
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = 6
    upright.rotate(90, expand=True).save(path, quality=95, icc_profile=profile, exif=tags)
    return path


def _copies(photo, folder):
    folder.mkdir()
    for number in range(4):
        (folder / f"{number}.jpg").write_bytes(photo.read_bytes())
    return folder


def _zipped(path, name, copies):
    pictures = [file for file in (DATA / name).glob("*/*.*") if file.suffix != ".mat"]
    with zipfile.ZipFile(path, "w") as archive:
        for file in pictures:
            content = file.read_bytes()
            if file.suffix == ".bmp":  # or they would make up most of the zip
                packed = io.BytesIO()
                Image.open(file).save(packed, "PNG" if file.parent.name == "masks" else "JPEG")
                content = packed.getvalue()
            for copy in range(copies):
                archive.writestr(f"{file.parent.name}/{copy}-{file.name}", content)
    return path
