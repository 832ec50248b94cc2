"""The viewer's scripts, styles and fonts, which a kernel sends once for all its widgets."""

import gzip
import hashlib
from pathlib import Path

import anywidget
import traitlets

FOLDER = Path(__file__).parent / "viewer"


class Assets(anywidget.AnyWidget):
    """A widget that is never displayed, and only carries the files.

    They are its state and not a message, because Jupyter sends state again when the page is reloaded.
    """

    _esm = "export default {};"
    files = traitlets.Dict(traitlets.Bytes(), help="Gzipped, by their paths on the site.").tag(sync=True)
    digest = traitlets.Unicode(help="Kernels with the same files share one viewer on a page.").tag(sync=True)


_shared: Assets | None = None


def shared_assets() -> Assets:
    """Gives the kernel's one `Assets` widget, and makes it if there is none."""
    global _shared
    # Widget.close_all() closes this one too.
    if _shared is None or _shared.comm is None:
        paths = sorted(path for path in FOLDER.rglob("*") if path.is_file())
        if not paths:
            raise RuntimeError("This copy of attention_atlas has no viewer. Install it with pip, without --editable.")
        files = {path.relative_to(FOLDER).as_posix(): gzip.compress(path.read_bytes(), 6, mtime=0) for path in paths}
        _shared = Assets(files=files, digest=hashlib.sha256(b"".join(files.values())).hexdigest())
    return _shared
