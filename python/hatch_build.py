"""Puts the site's viewer in the package, which then needs no network."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

VIEWER = "attention_atlas/viewer"
# What the viewer runs on, and what it copies into an exported page.
FILES = [
    "viewer.css",
    "fonts/inter.woff2",
    "fonts/jetbrains-mono.woff2",
    "js/standalone.js",
    "wasm/viewer.js",
    "wasm/viewer_bg.wasm",
]
LICENCES = ["LICENSE-APACHE", "LICENSE-MIT", "fonts/inter-LICENSE.txt", "fonts/jetbrains-mono-LICENSE.txt"]


def built_site(checkout: Path) -> Path:
    """Gives the site that ATLAS_SITE names, or else builds one."""
    if named := os.environ.get("ATLAS_SITE"):
        # pip builds in python/, so a relative path could not mean the caller's folder.
        return checkout / named
    if not (checkout / "xtask").is_dir() or not shutil.which("cargo"):
        raise RuntimeError("Building the viewer needs Rust and the whole checkout. Or set ATLAS_SITE to a built site.")
    subprocess.run(["cargo", "xtask", "dist"], cwd=checkout, check=True)
    return checkout / "dist"


class ViewerHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        if (root / "src" / VIEWER).is_dir():
            return  # A source archive carries the viewer already.
        site = built_site(root.parent)
        package = "src/attention_atlas" if self.target_name == "sdist" else "attention_atlas"
        for folder, paths in [("viewer", FILES), ("licences", LICENCES)]:
            for path in paths:
                if not (site / path).is_file():
                    raise RuntimeError(f"{site} has no {path}. Build the site with `cargo xtask dist`.")
                build_data["force_include"][str(site / path)] = f"{package}/{folder}/{path}"
