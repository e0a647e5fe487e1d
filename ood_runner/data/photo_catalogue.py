"""The public photo benchmarks: their domains, published sizes, folder names and downloads."""

from dataclasses import dataclass, field, replace

from ood_runner.data.downloads import Download

DRIVE = "https://drive.google.com/uc?id="
MIRROR = "https://huggingface.co/datasets/PTeterwak/DomainBed_OOP/resolve/main/all/"
CAMERA_TRAPS = "https://storage.googleapis.com/public-datasets-lila/caltechcameratraps/"
DOMAIN_NET = "http://csr.bu.edu/ftp/visda/2019/multi-source/"
DOMAIN_NET_SHA256 = {
    "groundtruth/clipart.zip": "f8f248a3e8bbc9868c523ae24e6601b4c2ad102afc60c0efeb4f3255df22354d",
    "infograph.zip": "891e14f476317e97b6f06d6498c11d0a5b8d0c8b57210765ed9beb072da611fa",
    "groundtruth/painting.zip": "fa47e6d405503ea0286cabd767f176bd30e988b63ddd7b9db16cf030c9770015",
    "quickdraw.zip": "9f37df2a8c3733703dbb35ad9964202a65f675ca30137756457537536b485d84",
    "real.zip": "d7fe010b430c5b510f85d657d38c4a1924822695fabea4fef57bd00dba251d63",
    "sketch.zip": "23a7dbae7016b343e934399beaa8a68728fb5e570ebe2c71df9b75cf91c499fc",
}


@dataclass(frozen=True)
class PhotoSet:
    folders: tuple[str, ...]  # names it goes by under OOD_DATA; downloads go to the first
    domains: dict[str, int | None]  # with the published number of images, where that is sure
    downloads: tuple[Download, ...]
    default_pair: tuple[str, str]  # the second is also the default target of generalization
    aliases: dict[str, str] = field(default_factory=dict)  # a domain's other folder name
    truncated_ok: bool = False  # DomainBed reads these sets' cut-off JPEGs as far as they go
    classes: tuple[str, ...] = ()  # the only ones to read; none means all


CATALOGUE = {
    "office31": PhotoSet(
        ("office31", "domain_adaptation_images"),
        {"amazon": 2817, "dslr": 498, "webcam": 795},
        (
            Download(
                "domain_adaptation_images.tar.gz",
                [
                    (
                        f"{DRIVE}0B4IapRTv9pJ1WGZVd1VDMmhwdlE&resourcekey=0-gNMHVtZfRAyO_t2_WrOunA",
                        "md5:1b536d114869a5a8aa4580b89e9758fb",
                    ),
                    ("https://github.com/syorami/DDC-transfer-learning/archive/9090f7f.zip", None),
                ],
            ),
        ),
        ("amazon", "dslr"),
    ),
    "office_home": PhotoSet(
        ("office_home", "OfficeHomeDataset_10072016"),
        {"art": 2427, "clipart": 4365, "product": 4439, "real_world": 4357},
        (
            Download(
                "OfficeHomeDataset_10072016.zip",
                [
                    (DRIVE + file, "md5:b1c14819770c4448fd5b6d931031c91c")
                    for file in (
                        "0B81rNlvomiwed0V1YUxQdC1uOTg&resourcekey=0-2SNWq0CDAuWOBRRBL7ZZsw",
                        "1uY0pj7oFsjMxRwaD3Sxy0jgel0fsYXLC",
                    )
                ],
            ),
        ),
        ("clipart", "art"),
    ),
    "visda": PhotoSet(
        ("visda", "visda17", "visda2017"),
        {"synthetic": None, "real": None},
        tuple(
            Download(name, [(f"http://csr.bu.edu/ftp/visda17/clf/{name}", None)])
            for name in ("train.tar", "validation.tar")
        ),
        ("synthetic", "real"),
        aliases={"synthetic": "train", "real": "validation"},
    ),
    "pacs": PhotoSet(
        ("PACS", "kfold"),
        {"art_painting": 2048, "cartoon": 2344, "photo": 1670, "sketch": 3929},
        (
            Download(
                "PACS.tar.gz",
                [
                    (f"{MIRROR}PACS.tar.gz", None),
                    (
                        "https://github.com/MachineLearning2020/Homework3-PACS/archive/d586a6c.zip",
                        None,
                    ),
                ],
            ),
        ),
        ("photo", "sketch"),
    ),
    "vlcs": PhotoSet(
        ("VLCS",),
        {"caltech101": 1415, "labelme": 2656, "sun09": 3282, "voc2007": 3376},
        (
            Download(
                "VLCS.tar.gz",
                [
                    (f"{MIRROR}VLCS.tar.gz", None),
                    (
                        f"{DRIVE}1skwblH1_okBwxWxmRsp9_qi15hyPpxg8",
                        "md5:8870171eba660927d9668f4e515928e4",
                    ),
                ],
            ),
        ),
        ("caltech101", "voc2007"),
        truncated_ok=True,
    ),
    "terra_incognita": PhotoSet(
        ("terra_incognita",),
        dict.fromkeys(("location_100", "location_38", "location_43", "location_46")),
        tuple(
            Download(name, [(CAMERA_TRAPS + name, None)])
            for name in ("eccv_18_all_images_sm.tar.gz", "eccv_18_annotations.tar.gz")
        ),
        ("location_38", "location_100"),
        truncated_ok=True,
    ),
    "domain_net": PhotoSet(
        ("domain_net",),
        dict.fromkeys(("clipart", "infograph", "painting", "quickdraw", "real", "sketch")),
        tuple(
            Download(path.split("/")[-1], [(DOMAIN_NET + path, f"sha256:{checksum}")])
            for path, checksum in DOMAIN_NET_SHA256.items()
        ),
        ("real", "clipart"),
        truncated_ok=True,
    ),
}
CATALOGUE["mini_domain_net"] = replace(
    CATALOGUE["domain_net"], classes=("dog", "golf_club", "spreadsheet", "squirrel", "tree")
)
