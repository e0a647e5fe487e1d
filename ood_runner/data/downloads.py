"""Finding public data sets under OOD_DATA, and downloading those that are absent."""

import os
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from ood_runner import terminal
from ood_runner.data.cache import cache_root
from ood_runner.errors import UserError
from ood_runner.files import atomic, digest


@dataclass(frozen=True)
class Download:
    """One file and the routes to it, as (URL, checksum or None), tried in order."""

    name: str
    routes: Sequence[tuple[str, str | None]]


def data_root() -> Path:
    return Path(os.environ.get("OOD_DATA") or user_data_path("ood-runner")).expanduser()


def offline() -> bool:
    return os.environ.get("OOD_OFFLINE", "0") not in ("", "0")


def fetch(download: Download, folder: str = "") -> Path:
    """The file's path under OOD_DATA. A file already in place is taken as it is."""
    path = data_root() / folder / download.name
    if path.is_file():
        return path
    reason = "OOD_OFFLINE is set"
    for url, checksum in () if offline() else download.routes:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with _lock(path):
                if not path.is_file():
                    with atomic(path) as partial:
                        _transfer(url, partial, download.name)
                        _verify(partial, checksum)
            return path
        except Exception as error:  # requests and gdown each have their own families of errors
            reason = f"{type(error).__name__}: {' '.join(str(error).split())[:160]}"
    raise UserError(
        f"{download.name} is missing and was not downloaded ({reason}). Get it from "
        f"{download.routes[0][0]} and put it at {path}, or set OOD_DATA to where the data is."
    )


def unpacked(folder: str, downloads: Sequence[Download]) -> Path:
    """Unpack archives into OOD_DATA/folder, or into the cache where OOD_DATA is read-only."""
    in_cache = cache_root() / "unpacked" / digest(str(data_root().resolve())) / folder
    if in_cache.is_dir():
        return in_cache
    try:
        archives = [fetch(download) for download in downloads]
    except UserError as error:
        raise UserError(f"{error} Unpacked files go in {data_root() / folder}.") from error
    destination = data_root() / folder if os.access(data_root(), os.W_OK) else in_cache
    destination.parent.mkdir(parents=True, exist_ok=True)
    with _lock(destination):
        if not destination.is_dir():
            with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".partial-") as scratch:
                staging = Path(scratch) / folder
                for archive in terminal.track(archives, f"Unpacking {folder}"):
                    _extract(archive, staging)
                staging.rename(destination)
    return destination


def _lock(path: Path) -> FileLock:
    return FileLock(path.with_name(f".{path.name}.lock"))


def _extract(archive: Path, folder: Path) -> None:
    try:
        # The format is read from the content: two routes to one set may pack it differently.
        if zipfile.is_zipfile(archive):
            shutil.unpack_archive(archive, folder, "zip")
        else:
            shutil.unpack_archive(archive, folder, "tar", filter="data")
    except (shutil.ReadError, tarfile.TarError, zipfile.BadZipFile, EOFError) as error:
        raise damaged(archive) from error


def damaged(path: Path) -> UserError:
    return UserError(f"{path} is damaged or only partly downloaded. Delete it and run again.")


def _verify(path: Path, checksum: str | None) -> None:
    import pooch

    if checksum:
        algorithm, expected = checksum.split(":")
        if pooch.file_hash(str(path), algorithm) != expected:
            raise ValueError(f"the download's {algorithm} checksum is not {expected}")


def _transfer(url: str, path: Path, name: str) -> None:
    with ExitStack() as stack:
        if url.startswith("https://drive.google.com/"):
            import gdown

            stack.enter_context(terminal.progress(f"Downloading {name}"))
            gdown.download(url, str(path), quiet=True, use_cookies=False)
        else:
            import pooch

            bar = _DownloadBar(stack, name)
            pooch.HTTPDownloader(progressbar=bar, chunk_size=1 << 20)(url, str(path), None)


class _DownloadBar:
    """Our progress bar behind the interface of tqdm, which pooch expects."""

    def __init__(self, stack: ExitStack, name: str) -> None:
        self.total = 0
        self.stack, self.name = stack, name
        self.advance: Callable[[int], None] | None = None

    def update(self, size: int) -> None:
        if self.advance is None:
            bar = terminal.progress(f"Downloading {self.name} (kB)", self.total >> 10 or None)
            self.advance = self.stack.enter_context(bar)
        self.advance(size >> 10)

    def reset(self) -> None:
        self.advance = lambda _: None

    def close(self) -> None:
        self.stack.close()
