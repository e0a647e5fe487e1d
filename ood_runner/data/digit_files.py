"""MNIST and USPS, read from their public downloads."""

import bz2
import gzip
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image
from safetensors.numpy import load_file, save

from ood_runner.data.cache import cached
from ood_runner.data.downloads import Download, damaged, data_root, fetch
from ood_runner.models.inputs import ImageInputs

MNIST_URL = "https://ossci-datasets.s3.amazonaws.com/mnist/"
MNIST_MD5 = {
    "train-images-idx3-ubyte.gz": "f68b3c2dcbeaaa9fbdd348bbdeb94873",
    "train-labels-idx1-ubyte.gz": "d53e105ee54ea40749a09fcbcd1e9432",
    "t10k-images-idx3-ubyte.gz": "9fb629c4189551a2d022fa330f9573f3",
    "t10k-labels-idx1-ubyte.gz": "ec29112dd5afa0611ce80d1b7f02629c",
}
USPS_URL = "https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/multiclass/"
USPS_MD5 = {
    "usps.bz2": "ec16c51db3855ca6c91edd34d0e9b197",
    "usps.t.bz2": "8ea070ee2aca1ac39742fdd1ef5ed118",
}

Digits = tuple[np.ndarray, np.ndarray]  # uint8 images (N, 1, size, size), and labels


def mnist(size: int, parts: tuple[str, ...] = ("train",)) -> Digits:
    names = [name for name in MNIST_MD5 if name.startswith(parts)]
    paths = [_fetch(MNIST_URL, name, MNIST_MD5[name], "MNIST/raw") for name in names]

    def read() -> Digits:
        arrays = [_parse(path, _read_idx) for path in paths]
        return np.concatenate(arrays[::2]), np.concatenate(arrays[1::2])

    return _resized(paths, size, read)


def usps(size: int) -> Digits:
    """Both published parts: the training part alone has too few 5s and 8s for OSTAR's samples."""
    paths = [_fetch(USPS_URL, name, md5, "USPS") for name, md5 in USPS_MD5.items()]

    def read() -> Digits:
        rows = np.concatenate([_parse(path, _read_libsvm) for path in paths])
        images = np.round((rows[:, 1:] + 1) * 127.5).astype(np.uint8).reshape(-1, 16, 16)
        return images, rows[:, 0] - 1

    return _resized(paths, size, read)


def present(*names: str) -> bool:
    files = {
        "mnist": [f"MNIST/raw/{f}" for f in MNIST_MD5],
        "usps": [f"USPS/{f}" for f in USPS_MD5],
    }
    return all((data_root() / file).is_file() for name in names for file in files[name])


def _fetch(url: str, name: str, md5: str, folder: str) -> Path:
    return fetch(Download(name, [(url + name, f"md5:{md5}")]), folder)


def _parse(path: Path, reader: Callable[[Path], np.ndarray]) -> np.ndarray:
    try:
        return reader(path)
    except (OSError, EOFError, ValueError, IndexError, zlib.error) as error:
        raise damaged(path) from error


def _read_idx(path: Path) -> np.ndarray:
    content = gzip.decompress(path.read_bytes())
    shape = np.frombuffer(content, ">u4", count=content[3], offset=4)
    return np.frombuffer(content, np.uint8, offset=4 + shape.nbytes).reshape(shape)


def _read_libsvm(path: Path) -> np.ndarray:
    """Rows of a label and 256 pixels."""
    from sklearn.datasets import load_svmlight_file

    with bz2.open(path) as file:
        pixels, labels = load_svmlight_file(file, n_features=256, zero_based=False)
    return np.column_stack([labels, pixels.toarray()])


def _resized(paths: list[Path], size: int, read: Callable[[], Digits]) -> Digits:
    def write(entry: Path) -> None:
        images, labels = read()
        inputs = ImageInputs(size, channels=1)
        resized = np.stack([inputs.encode(Image.fromarray(image)).numpy() for image in images])
        entry.write_bytes(save({"images": resized, "labels": labels.astype(np.int64)}))

    files = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
    arrays = cached("digits.safetensors", (files, size), write, load_file)
    return arrays["images"], arrays["labels"]
