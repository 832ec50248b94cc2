"""Record every hook point of one tiny checkpoint of each family, and what editing each of them does, with PyTorch.

Usage: python tools/reference/make_hooks.py tests/reference

tests/reference/README.md describes the files that it writes to `hooks/`.
"""

from __future__ import annotations

import argparse
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
from make_models import Checkpoint, Input, Json, encode, is_vision_language, load, to_json
from safetensors.torch import save_file
from torch import Tensor, nn

SITES_WITH_HEADS = ("q", "k", "v", "scores", "pattern", "z")
SITES = ("resid_pre", *SITES_WITH_HEADS, "attn_out", "resid_mid", "mlp_hidden", "mlp_out", "resid_post")
# Of each activation, only these positions and the first columns are stored.
STORED_POSITIONS = [1, 3, -1]
STORED_COLUMNS = 8
EDITED_POSITION = 3


@dataclass(frozen=True)
class Modules:
    """Where one kind of attention has its sites. Each is `input` or `output`, and a module's name within the layer.

    With `sum`, the site is `resid_pre` plus that module's output, which transformers never computes by itself.
    """

    layer: str
    attention: str
    resid_pre: str
    attn_out: str
    resid_mid: str
    mlp_hidden: str
    mlp_out: str
    resid_post: str


def bert(body: str) -> Modules:
    return Modules(
        layer=body + ".encoder.layer.{}",
        attention="attention.self",
        resid_pre="input",
        attn_out="output attention.output.dense",
        resid_mid="output attention.output.LayerNorm",
        mlp_hidden="input output.dense",
        mlp_out="output output.dense",
        resid_post="output",
    )


def t5(stack: str, sublayer: int, attention: str, mlp_sublayer: int) -> Modules:
    return Modules(
        layer=stack + ".block.{}",
        attention=f"layer.{sublayer}.{attention}",
        resid_pre=f"input layer.{sublayer}",
        attn_out=f"output layer.{sublayer}.{attention}.o",
        resid_mid=f"output layer.{sublayer}",
        mlp_hidden=f"input layer.{mlp_sublayer}.DenseReluDense.wo",
        mlp_out=f"output layer.{mlp_sublayer}.DenseReluDense.wo",
        resid_post="output",
    )


def detr(stack: str, attention: str, resid_pre: str) -> Modules:
    return Modules(
        layer=f"model.{stack}.layers.{{}}",
        attention=attention,
        resid_pre=resid_pre,
        attn_out=f"output {attention}.o_proj",
        resid_mid=f"output {attention}_layer_norm",
        mlp_hidden="input mlp.fc2",
        mlp_out="output mlp.fc2",
        resid_post="output",
    )


def pre_norm(layer: str, attention: str, attn_out: str, mlp_norm: str, down_proj: str, mlp_out: str) -> Modules:
    return Modules(
        layer=layer,
        attention=attention,
        resid_pre="input",
        attn_out=f"output {attn_out}",
        resid_mid=f"input {mlp_norm}",
        mlp_hidden=f"input {down_proj}",
        mlp_out=f"output {mlp_out}",
        resid_post="output",
    )


def llama(layers: str) -> Modules:
    return pre_norm(layers + ".{}", "self_attn", "self_attn.o_proj", "post_attention_layernorm", "mlp.down_proj", "mlp")


FAMILIES: dict[str, dict[str, Modules]] = {
    "bert": {"self": bert("bert")},
    "roberta": {"self": bert("roberta")},
    "distilbert": {
        "self": Modules(
            layer="distilbert.transformer.layer.{}",
            attention="attention",
            resid_pre="input",
            attn_out="output attention.out_lin",
            resid_mid="output sa_layer_norm",
            mlp_hidden="input ffn.lin2",
            mlp_out="output ffn.lin2",
            resid_post="output",
        )
    },
    "gpt2": {"self": pre_norm("transformer.h.{}", "attn", "attn.c_proj", "ln_2", "mlp.c_proj", "mlp")},
    **{name: {"self": llama("model.layers")} for name in ("llama", "qwen2", "qwen3", "mistral")},
    "gpt-neox": {
        "self": Modules(
            layer="gpt_neox.layers.{}",
            attention="attention",
            resid_pre="input",
            attn_out="output attention.dense",
            resid_mid="sum attention",
            mlp_hidden="input mlp.dense_4h_to_h",
            mlp_out="output mlp",
            resid_post="output",
        )
    },
    "gemma3": {
        "self": pre_norm(
            layer="model.layers.{}",
            attention="self_attn",
            attn_out="post_attention_layernorm",
            mlp_norm="pre_feedforward_layernorm",
            down_proj="mlp.down_proj",
            mlp_out="post_feedforward_layernorm",
        )
    },
    "modernbert": {"self": pre_norm("model.layers.{}", "attn", "attn.Wo", "mlp_norm", "mlp.Wo", "mlp")},
    "idefics3": {
        "self": llama("model.text_model.layers"),
        "vision": pre_norm(
            "model.vision_model.encoder.layers.{}", "self_attn", "self_attn.out_proj", "layer_norm2", "mlp.fc2", "mlp"
        ),
    },
    "t5-gated": {
        "self": t5("encoder", 0, "SelfAttention", 1),
        "decoder": t5("decoder", 0, "SelfAttention", 2),
        "cross": t5("decoder", 1, "EncDecAttention", 2),
    },
    "vit": {"self": pre_norm("vit.layers.{}", "attention", "attention.o_proj", "layernorm_after", "mlp.fc2", "mlp")},
    "dinov2-registers": {
        "self": pre_norm("encoder.layer.{}", "attention", "layer_scale1", "norm2", "mlp.fc2", "layer_scale2")
    },
    "detr": {
        "self": detr("encoder", "self_attn", "input"),
        "decoder": detr("decoder", "self_attn", "input"),
        "cross": detr("decoder", "encoder_attn", "output self_attn_layer_norm"),
    },
}


def edited(value: Tensor, edit: Json, source: Tensor | None) -> Tensor:
    """`value` is `[positions, width]` or `[heads, positions, width]`. A masked score is -inf, and stays so."""
    is_visible = value.isfinite()
    if edit["value"] == "zero":
        new = torch.zeros_like(value)
    elif edit["value"] == "mean":
        total = value.masked_fill(~is_visible, 0).sum(-2, keepdim=True)
        new = (total / is_visible.sum(-2, keepdim=True)).expand_as(value)
    else:
        assert source is not None
        new = source
    position = edit.get("position", slice(None))
    part = (edit.get("head", slice(None)), position) if value.dim() == 3 else position
    result = value.clone()
    result[part] = new[part]
    return result.masked_fill(~is_visible, -math.inf)


class Pass:
    """One forward pass that keeps every site's value after the edits, under the name `<kind>.<site>.<layer>`."""

    def __init__(
        self, model: Any, family: dict[str, Modules], arguments: Json, edits: list[Json], source: Pass | None = None
    ) -> None:
        self.edits = edits
        self.source = source
        self.values: dict[str, Tensor] = {}
        self.attentions: dict[nn.Module, tuple[str, int]] = {}
        modules = dict(model.named_modules())
        with ExitStack() as hooks:
            for kind, names in family.items():
                layer = 0
                while (block := modules.get(names.layer.format(layer))) is not None:
                    self.attentions[block.get_submodule(names.attention)] = (kind, layer)
                    for site in SITES:
                        if site not in SITES_WITH_HEADS:
                            hooks.enter_context(self.hook(block, getattr(names, site), kind, site, layer))
                    layer += 1
            for source_file in {sys.modules[attention.__module__] for attention in self.attentions}:
                hooks.enter_context(patch.object(source_file, "eager_attention_forward", self.attend))
            self.output = model(**arguments)

    def hook(self, block: nn.Module, place: str, kind: str, site: str, layer: int) -> Any:
        """Writes in place, so that a block's own name for its residual stream sees the edit too."""

        def overwrite(values: Tensor | tuple[Tensor, ...]) -> None:
            batch = values[0] if isinstance(values, tuple) else values
            if side == "sum":
                resid_pre = self.values[f"{kind}.resid_pre.{layer}"]
                batch[0] = self.at(kind, site, layer, resid_pre + batch[0]) - resid_pre
            else:
                batch[0] = self.at(kind, site, layer, batch[0].clone())

        side, _, name = place.partition(" ")
        module = block.get_submodule(name)
        if side == "input":
            return module.register_forward_pre_hook(lambda _, inputs: overwrite(inputs))
        return module.register_forward_hook(lambda _, __, outputs: overwrite(outputs))

    def at(self, kind: str, site: str, layer: int, value: Tensor) -> Tensor:
        name = f"{kind}.{site}.{layer}"
        for edit in self.edits:
            if ("self", edit["site"], edit["layer"]) == (kind, site, layer):
                value = edited(value, edit, self.source.values[name] if self.source else None)
        self.values[name] = value
        return value

    def attend(
        self, module: nn.Module, q: Tensor, k: Tensor, v: Tensor, mask: Tensor | None, **options: Any
    ) -> tuple[Tensor, None]:
        kind, layer = self.attentions[module]
        q = self.at(kind, "q", layer, q[0])
        k = self.at(kind, "k", layer, k[0]).repeat_interleave(len(q) // k.shape[1], 0)
        v = self.at(kind, "v", layer, v[0]).repeat_interleave(len(q) // v.shape[1], 0)
        scores = q @ k.mT * options["scaling"]
        if options.get("position_bias") is not None:
            scores = scores + options["position_bias"][0]
        if mask is not None:
            scores = scores.masked_fill(mask[0] < 0, -math.inf)
        pattern = self.at(kind, "pattern", layer, self.at(kind, "scores", layer, scores).softmax(-1))
        z = self.at(kind, "z", layer, pattern @ v)
        return z.transpose(0, 1)[None].contiguous(), None


def edit_cases() -> Iterator[list[Json]]:
    """Each site with each value. The cases take turns at naming a head, a position, both or neither."""
    for site_number, site in enumerate(SITES):
        for value_number, value in enumerate(("zero", "mean", "source")):
            turn = site_number + value_number
            edit: Json = {"site": site, "layer": (site_number + 1) % 2 if value == "mean" else 1, "value": value}
            if site in SITES_WITH_HEADS and turn % 4 >= 2:
                edit["head"] = 1
            # A residual stream that is zero or the same everywhere would leave little to compare.
            if turn % 2 == 1 or site.startswith("resid"):
                edit["position"] = EDITED_POSITION
            yield [edit]
    yield [
        {"site": "z", "layer": 0, "head": 0, "position": 1, "value": "zero"},
        {"site": "z", "layer": 0, "head": 0, "position": EDITED_POSITION, "value": "mean"},
        {"site": "resid_post", "layer": 0, "position": 2, "value": "source"},
        {"site": "k", "layer": 1, "head": 1, "value": "source"},
    ]


def stored(value: Tensor) -> Tensor:
    return value[..., STORED_POSITIONS, :STORED_COLUMNS].contiguous()


def inputs(checkpoint: Checkpoint) -> tuple[Input, Input]:
    """An input, and another with as many tokens that patches come from."""
    if checkpoint.model.main_input_name == "pixel_values":
        return {"image": "photos/chelsea-224.png"}, {"image": "photos/astronaut-256.png"}
    if is_vision_language(checkpoint.model):
        question: Input = {"text": "<image>What is it?"}
        return question | {"image": "photos/chelsea-224.png"}, question | {"image": "photos/astronaut-256.png"}
    # The two must differ by `EDITED_POSITION`, and these models' tokenizers use up that many tokens on "The".
    if checkpoint.model.config.model_type in ("mistral", "gemma3_text"):
        return {"text": "a or the cat went to the street."}, {"text": "or a the cat went to the street."}
    target: Input = {"target": "He bought milk."} if checkpoint.model.config.is_encoder_decoder else {}
    text: Input = {"text": "The dog and the cat went to the street."}
    other: Input = {"text": "The cat and the dog went to the street."}
    return text | target, other | target


def record(name: str, base: Path) -> tuple[Json, dict[str, Tensor]]:
    checkpoint = load(f"tiny/{name}", base)
    given, source_given = inputs(checkpoint)

    def run(given: Input, edits: list[Json], source: Pass | None = None) -> Pass:
        arguments, _ = encode(checkpoint, given, base)
        return Pass(checkpoint.model, FAMILIES[name], arguments, edits, source)

    plain = run(given, [])
    source = run(source_given, [])
    tensors = {name: stored(value) for name, value in plain.values.items()}
    if "logits" in plain.output and plain.output.logits.dim() == 3 and "pred_boxes" not in plain.output:
        tensors["logits"] = plain.output.logits[0, STORED_POSITIONS].contiguous()
    last_site = next(name for name in reversed(plain.values) if ".resid_post." in name)
    cases = list(edit_cases())
    for number, edits in enumerate(cases):
        values = run(given, edits, source).values
        edited_site = "self.{site}.{layer}".format(**edits[0])
        if torch.equal(stored(values[last_site]), tensors[last_site]):
            raise ValueError(f"{name}: {edits} changes nothing that is stored")
        tensors[f"case.{number}.edited"] = stored(values[edited_site])
        tensors[f"case.{number}.last"] = stored(values[last_site])
    return {"input": given, "source": source_given, "lastSite": last_site, "cases": cases}, tensors


def write_families(folder_name: str, record_family: Callable[[str, Path], tuple[Json, dict[str, Tensor]]]) -> None:
    """Records each family into this folder of the reference data, whose own folder the command line names."""
    parser = argparse.ArgumentParser(description=f"Record the tiny checkpoints' {folder_name}.")
    parser.add_argument("reference", type=Path, help="the folder that holds tiny/ and photos/")
    parser.add_argument("names", nargs="*", help="the checkpoints to record, if not all")
    options = parser.parse_args()
    base = options.reference
    torch.set_grad_enabled(False)
    torch.set_num_threads(1)
    folder = base / folder_name
    folder.mkdir(exist_ok=True)
    for name in options.names or FAMILIES:
        summary, tensors = record_family(name, base)
        (folder / f"{name}.json").write_text(to_json(summary), encoding="utf-8")
        save_file(tensors, folder / f"{name}.safetensors")
        print(f"{name}: {len(tensors)} tensors", flush=True)


if __name__ == "__main__":
    write_families("hooks", record)
