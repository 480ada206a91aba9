"""A build backend for pip that needs no download. It packs src/mysolver, or points at it."""

import zipfile
from pathlib import Path


def _wheel(folder, files):
    files["mysolver-1.dist-info/METADATA"] = "Metadata-Version: 2.1\nName: mysolver\nVersion: 1\n"
    files["mysolver-1.dist-info/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    files["mysolver-1.dist-info/entry_points.txt"] = "[console_scripts]\nmysolver = mysolver:main\n"
    files["mysolver-1.dist-info/RECORD"] = "".join(f"{name},,\n" for name in [*files, "mysolver-1.dist-info/RECORD"])
    with zipfile.ZipFile(Path(folder, "mysolver-1-py3-none-any.whl"), "w") as wheel:
        for name, text in files.items():
            wheel.writestr(name, text)
    return "mysolver-1-py3-none-any.whl"


def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    return _wheel(wheel_directory, {f"mysolver/{path.name}": path.read_text() for path in Path("src").glob("*/*.py")})


def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    return _wheel(wheel_directory, {"mysolver.pth": f"{Path('src').resolve()}\n"})
