"""Files that must be refused, each with what its message must mention."""

import hashlib
import io

import numpy as np
import torch
from catalogue import Array, Catalogue, write_json
from maps import WORDS
from safetensors.torch import save as safetensors_bytes

CUT_SHORT = (
    r"truncat|incomplete|cut (off|short)|too (short|small)|shorter than|ends (early|before|after)"
    r"|unexpected end|(only|needs?|expected|missing)\b.*\b(bytes|values|numbers)"
)
NOT_A_NUMBER = r"\bnans?\b|not a (finite )?number|(non-?|not )finite"
UNEVEN_ROWS = (
    r"ragged|jagged|uneven|rectangular|(different|same|unequal|equal) (length|number|size)"
    r"|\brow\b.*\b(has|have|expected|length|shorter|longer)\b"
)


def count_mismatch(tokens: int, size: int) -> str:
    """A pattern for a message that speaks of the labels and gives both counts, in any order."""
    counts = [rf"(?<!\d){count}(?!\d)" for count in (tokens, size)]
    return "".join(rf"(?=[\s\S]*{part})" for part in ["(token|label)", *counts])


def npy_bytes(values: Array) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, values)
    return buffer.getvalue()


def write_refusals(out: Catalogue) -> None:
    values = out.attention(2, 3, 5, 5)

    path = out.refused("interrupted_copy.npy", "the data is cut short", CUT_SHORT)
    path.write_bytes(npy_bytes(values)[:-250])

    path = out.refused(
        "bold_header.npy",
        "the header claims far more data than the file holds",
        CUT_SHORT + r"|too (large|big)|larger than|header (claims|says|declares|promises)",
    )
    with path.open("wb") as file:
        header = {"descr": "<f4", "fortran_order": False, "shape": (48, 64, 32768, 32768)}
        np.lib.format.write_array_header_1_0(file, header)
        file.write(values.tobytes())

    path = out.refused(
        "saved_dict.npy",
        "pickled Python objects",
        r"pickl|python object|object (array|dtype)|dtype.{0,3}object",
    )
    np.save(path, np.array({"tokens": WORDS, "attention": values}))

    path = out.refused("attentions.pt", "a PyTorch pickle", r"pickl|torch")
    torch.save(tuple(torch.from_numpy(values[:, np.newaxis])), path)

    # A softmax over a fully masked row gives NaN.
    spoiled = values.copy()
    spoiled[1, 2, 3] = np.nan
    np.save(out.refused("masked_row.npy", "NaN values", NOT_A_NUMBER), spoiled)
    path = out.refused("masked_row.json", "NaN values", NOT_A_NUMBER)
    write_json(path, {"tokens": WORDS, "attention": spoiled.tolist()})

    path = out.refused("no_specials.json", "4 tokens for a 5x5 matrix", count_mismatch(4, 5))
    write_json(path, {"tokens": WORDS[1:], "attention": values.tolist()})

    rows = values[0, 0].tolist()
    rows[2].pop()
    write_json(out.refused("hand_edited.json", "rows of different lengths", UNEVEN_ROWS), rows)

    path = out.refused("untitled.csv", "the file is empty", r"empty|\b(0|zero) bytes|no (data|content)")
    path.write_bytes(b"")

    real = safetensors_bytes({"weight": torch.from_numpy(values)})
    path = out.refused("model.safetensors", "a Git LFS pointer, not the file", r"\blfs\b|large file storage")
    path.write_bytes(
        b"version https://git-lfs.github.com/spec/v1\n"
        + f"oid sha256:{hashlib.sha256(real).hexdigest()}\nsize {len(real)}\n".encode()
    )
