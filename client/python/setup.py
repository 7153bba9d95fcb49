"""Adds to the package the messages of proto/, and the C library if there is one."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py

# The sources, or PREFIX/share/isostep.
ROOT = Path(__file__).resolve().parents[2]


def find_library() -> Path | None:
    if named := os.environ.get("ISOSTEP_LIBRARY"):
        return Path(named)
    places = [ROOT / "build/release/lib", *sorted(ROOT.glob("../../lib*"))]
    return next((file for place in places for file in place.glob("libisostep.so.1")), None)


class Build(build_py):
    def run(self) -> None:
        super().run()
        package = Path(self.build_lib) / "isostep"
        protos = sorted((ROOT / "proto/isostep/v1").glob("*.proto"))
        outputs = [f"--{kind}_out={self.build_lib}" for kind in ("python", "pyi")]
        if not shutil.which("protoc"):
            raise SystemExit("protoc was not found. Debian has it in protobuf-compiler")
        subprocess.run(["protoc", f"-I{ROOT / 'proto'}", *outputs, *protos], check=True)
        (package / "v1/__init__.py").touch()
        if library := find_library():
            shutil.copy(library, package / "isostep.library")


class ForThisPlatform(Distribution):
    def has_ext_modules(self) -> bool:
        return find_library() is not None


# This folder may be read-only.
with tempfile.TemporaryDirectory() as scratch:
    places = {"build": {"build_base": scratch}, "egg_info": {"egg_base": scratch}}
    setup(cmdclass={"build_py": Build}, distclass=ForThisPlatform, options=places)
