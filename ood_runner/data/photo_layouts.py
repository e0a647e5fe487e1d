"""Finding a benchmark's images in the layouts that its copies come in."""

import json
from pathlib import Path
from typing import NamedTuple

from ood_runner.data.downloads import data_root, unpacked
from ood_runner.data.images import list_images
from ood_runner.data.photo_catalogue import PhotoSet
from ood_runner.errors import UserError

DEEPEST_WRAPPING = 3  # folders that an archive may put above the domains
CAMERA_TRAP_CLASSES = "bird bobcat cat coyote dog empty opossum rabbit raccoon squirrel"


class Listing(NamedTuple):
    folder: Path
    classes: dict[str, str]  # by the image's path under the folder, in order


def plain(name: str) -> str:
    """A name without the letter case and separators in which copies differ."""
    return "".join(filter(str.isalnum, name.casefold()))


def local_folder(photos: PhotoSet) -> Path | None:
    """The set's folder under OOD_DATA, if there is one."""
    present = {plain(path.name): path for path in _subfolders(data_root())}
    return next((present[plain(name)] for name in photos.folders if plain(name) in present), None)


def list_domain(photos: PhotoSet, domain: str) -> Listing:
    root = local_folder(photos) or unpacked(photos.folders[0], photos.downloads)
    if folder := _find(root, {plain(domain), plain(photos.aliases.get(domain, domain))}):
        folder = folder / "images" if (folder / "images").is_dir() else folder
        classes = photos.classes or [path.name for path in _subfolders(folder)]
        images = {f"{name}/{file}": name for name in classes for file in list_images(folder / name)}
        listing = Listing(folder, images)
    elif annotations := _find(root, {plain("eccv_18_annotation_files")}):
        listing = _camera_traps(annotations, domain.removeprefix("location_"))
    else:
        listing = Listing(root, {})
    if not listing.classes:
        raise UserError(
            f"{root} has no images of the domain '{domain}': the data set is incomplete. Add "
            f"them as {root / domain}/<class>/<image>, or remove {root} to download it again."
        )
    return listing


def _subfolders(folder: Path) -> list[Path]:
    visible = (path for path in folder.glob("*") if not path.name.startswith((".", "__MACOSX")))
    return sorted(path for path in visible if path.is_dir())


def _find(root: Path, names: set[str]) -> Path | None:
    """The shallowest folder with one of these names that holds more than loose images."""
    level = [root]
    for _ in range(DEEPEST_WRAPPING + 1):
        level = [child for folder in level for child in _subfolders(folder)]
        for folder in level:
            if plain(folder.name) in names and (_subfolders(folder) or any(folder.glob("*.json"))):
                return folder
    return None


def _camera_traps(annotations: Path, location: str) -> Listing:
    """TerraIncognita as downloaded: one flat folder, and COCO files with locations and classes."""
    classes: dict[str, str] = {}
    for path in sorted(annotations.glob("*.json")):
        coco = json.loads(path.read_text(encoding="utf-8"))
        names = {category["id"]: category["name"] for category in coco["categories"]}
        here = {i["id"]: i["file_name"] for i in coco["images"] if str(i["location"]) == location}
        for annotation in coco["annotations"]:
            name = names[annotation["category_id"]]
            if annotation["image_id"] in here and name in CAMERA_TRAP_CLASSES.split():
                classes.setdefault(here[annotation["image_id"]], name)
    return Listing(annotations.parent / "eccv_18_all_images_sm", dict(sorted(classes.items())))
