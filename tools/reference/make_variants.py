"""Records what transformers makes of checkpoints with other settings, other heads and other tokenizer files.

Usage: python tools/reference/make_variants.py tests/reference

tests/reference/README.md describes variants.json, and the parts and results that this writes.
"""

from __future__ import annotations

import argparse
import json
import shutil
import tempfile
from pathlib import Path
from typing import Any, NotRequired, TypedDict

import peft
import torch
import transformers
from make_tiny import CLASSES, SEED, TEXT, VIT, VOCABULARY, Recipe, write_checkpoint
from PIL import Image
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

Json = dict[str, Any]

TOP_K = 3
DECIMALS = 8
WORDS = {"vocab_size": VOCABULARY}
ENCODER = WORDS | {"hidden_size": 6, "num_attention_heads": 2, "num_hidden_layers": 1, "intermediate_size": 6}
ENCODER |= {"max_position_embeddings": 64}
DISTILBERT = WORDS | {"dim": 6, "n_heads": 2, "n_layers": 1, "hidden_dim": 6, "max_position_embeddings": 64}
GPT2 = WORDS | {"n_embd": 6, "n_head": 2, "n_layer": 1, "n_positions": 64, "bos_token_id": 0, "eos_token_id": 0}
LLAMA = ENCODER | {"head_dim": 4, "tie_word_embeddings": True, "bos_token_id": 0, "eos_token_id": 0}
NEOX = ENCODER | {"hidden_size": 16, "eos_token_id": 0}
QWEN = LLAMA | {"num_key_value_heads": 1}
MODERNBERT = ENCODER | {"hidden_size": 8, "pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 3}
MODERNBERT |= {"cls_token_id": 2, "sep_token_id": 3}
T5 = WORDS | {"d_model": 6, "d_kv": 3, "num_heads": 2, "d_ff": 6, "num_layers": 1, "decoder_start_token_id": 0}
T5_TABLES = ("encoder.embed_tokens.weight", "decoder.embed_tokens.weight", "lm_head.weight")
NARROW_VIT = VIT | {"hidden_size": 6, "num_hidden_layers": 2, "intermediate_size": 6, "head_dim": 5}


def weights(model_class: str, config: Json, untied: tuple[str, ...] = (), copied: tuple[str, ...] = ()) -> Recipe:
    """A model with no tokenizer, to be laid over a tiny checkpoint that has one."""
    return Recipe(model_class, config, lambda _folder: None, untied=untied, copied=copied)


WEIGHTS = {
    "bert-own-head": weights(
        "BertForMaskedLM", ENCODER, untied=("cls.predictions.decoder.weight", "cls.predictions.decoder.bias")
    ),
    "distilbert-own-head": weights("DistilBertForMaskedLM", DISTILBERT, untied=("vocab_projector.weight",)),
    "roberta-own-head": weights("RobertaForMaskedLM", ENCODER, untied=("lm_head.decoder.weight",)),
    "gpt2-own-head": weights("GPT2LMHeadModel", GPT2, untied=("lm_head.weight",)),
    "gpt2-copied-head": weights("GPT2LMHeadModel", GPT2, copied=("lm_head.weight",)),
    "llama-own-head": weights("LlamaForCausalLM", LLAMA, untied=("lm_head.weight",)),
    "llama-classifier": weights("LlamaForSequenceClassification", LLAMA | CLASSES | {"pad_token_id": 0}),
    "llama-tagger": weights("LlamaForTokenClassification", LLAMA | CLASSES),
    "llama-answers": weights("LlamaForQuestionAnswering", LLAMA),
    "neox-tied": weights("GPTNeoXForCausalLM", NEOX | {"tie_word_embeddings": True, "attention_bias": False}),
    "neox-classifier": weights("GPTNeoXForSequenceClassification", NEOX | CLASSES),
    "neox-tagger": weights("GPTNeoXForTokenClassification", NEOX | CLASSES),
    "qwen3-biases": weights("Qwen3ForSequenceClassification", QWEN | CLASSES | {"attention_bias": True}),
    "modernbert-tagger": weights("ModernBertForTokenClassification", MODERNBERT | CLASSES),
    "t5-own-tables": weights("T5ForConditionalGeneration", T5, untied=T5_TABLES),
    "t5-headless": weights("T5Model", T5),
    "t5-classifier": weights("T5ForSequenceClassification", T5 | CLASSES),
    "t5-tagger": weights("T5ForTokenClassification", T5 | CLASSES),
    "t5-answers": weights("T5ForQuestionAnswering", T5),
    "vit-head-dim": weights("ViTForImageClassification", NARROW_VIT | CLASSES),
}


class Variant(TypedDict):
    name: str
    folders: list[str]
    edits: NotRequired[dict[str, Json]]
    input: Json
    ignored: NotRequired[bool]


def write_sentencepiece_pairs(folder: Path) -> None:
    """A tokenizer.json as Llama 2 has it, in which a normalizer puts in the spaces."""
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>", fuse_unk=True, byte_fallback=True))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    specials = ["<unk>", "<s>", "</s>"]
    tokenizer.train_from_iterator(
        TEXT, trainers.BpeTrainer(vocab_size=200, special_tokens=specials, show_progress=False)
    )
    tokenizer.pre_tokenizer = None
    tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    tokenizer.decoder = decoders.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(single="<s> $A", special_tokens=[("<s>", 1)])
    folder.mkdir(exist_ok=True)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def write_parts(reference: Path) -> None:
    parts = reference / "variants"
    for name, recipe in WEIGHTS.items():
        write_checkpoint(recipe, parts / name)
    for name in ("bert", "gpt2", "roberta"):
        tokenizer = transformers.AutoTokenizer.from_pretrained(reference / "tiny" / name)
        tokenizer.save_pretrained(parts / f"{name}-tokenizer")
    write_sentencepiece_pairs(parts / "llama-tokenizer")

    torch.manual_seed(SEED)
    base = transformers.LlamaForCausalLM(transformers.LlamaConfig(**LLAMA))
    peft.get_peft_model(base, peft.LoraConfig(r=2, target_modules=["q_proj"])).save_pretrained(parts / "adapter")
    # peft's model card is no part of the checkpoint.
    (parts / "adapter" / "README.md").unlink()


def merged(value: Any, patch: Any) -> Any:
    """A JSON merge patch (RFC 7396): objects are merged, and null removes a field."""
    if not isinstance(patch, dict):
        return patch
    fields = dict(value) if isinstance(value, dict) else {}
    for name, change in patch.items():
        if change is None:
            fields.pop(name, None)
        else:
            fields[name] = merged(fields.get(name), change)
    return fields


def assemble(reference: Path, folders: list[str], edits: dict[str, Json], target: Path) -> None:
    for folder in folders:
        shutil.copytree(reference / folder, target, dirs_exist_ok=True)
    for name, patch in edits.items():
        path = target / name
        before = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        path.write_text(json.dumps(merged(before, patch)), encoding="utf-8")


def load(folder: Path) -> Any:
    class_name = transformers.AutoConfig.from_pretrained(folder).architectures[0]
    model, report = getattr(transformers, class_name).from_pretrained(
        folder, attn_implementation="eager", dtype=torch.float32, output_loading_info=True
    )
    if report["missing_keys"]:
        raise ValueError(f"randomly initialised weights: {report['missing_keys']}")
    return model.eval()


def prepare(model: Any, folder: Path, given: Json, reference: Path) -> tuple[Json, int | None]:
    """The model's arguments, and the id of its mask token."""
    if "image" in given:
        processor = transformers.AutoImageProcessor.from_pretrained(folder, backend="pil")
        with Image.open(reference / given["image"]) as image:
            arguments = dict(processor(images=image.convert("RGB"), return_tensors="pt"))
        return arguments | ({"interpolate_pos_encoding": True} if model.config.model_type == "vit" else {}), None
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    arguments = dict(tokenizer(given["text"], given.get("textPair"), return_tensors="pt"))
    if model.config.model_type != "bert":
        arguments.pop("token_type_ids", None)
    if "generate" in given:
        ids = model.generate(**arguments, max_new_tokens=given["generate"]["tokens"])
        ends = torch.tensor(model.generation_config.eos_token_id)
        arguments = {"input_ids": ids[:, :-1] if torch.isin(ids[0, -1], ends) else ids}
    if "target" in given:
        arguments["decoder_input_ids"] = model._shift_right(tokenizer(given["target"], return_tensors="pt").input_ids)
    return arguments, tokenizer.mask_token_id


def likeliest(output: Any, ids: list[int], mask_id: int | None) -> list[tuple[int, float]]:
    """At the mask, or at the last position, or over the classes. Empty if the model has no such head."""
    if "logits" not in output:
        return []
    logits = output.logits[0]
    if "pred_boxes" in output:
        scores, labels = logits.softmax(-1)[:, :-1].max(-1)
        probabilities, queries = scores.topk(TOP_K)
        return list(zip(labels[queries].tolist(), rounded(probabilities), strict=True))
    if logits.dim() == 2:
        logits = logits[ids.index(mask_id) if mask_id in ids else -1]
    probabilities, classes = logits.softmax(-1).topk(TOP_K)
    return list(zip(classes.tolist(), rounded(probabilities), strict=True))


def rounded(values: torch.Tensor) -> list[float]:
    return [round(value, DECIMALS) for value in values.tolist()]


def record(reference: Path, variant: Variant, edits: dict[str, Json]) -> Json:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        assemble(reference, variant["folders"], edits, folder)
        model = load(folder)
        arguments, mask_id = prepare(model, folder, variant["input"], reference)
        with torch.no_grad():
            output = model(**arguments, output_attentions=True)
    fields = {"attentions": "self", "encoder_attentions": "self", "decoder_attentions": "decoder"}
    fields |= {"cross_attentions": "cross"}
    last_heads = {kind: output[field][-1][0, -1] for field, kind in fields.items() if output.get(field)}
    ids = arguments["input_ids"][0].tolist() if "input_ids" in arguments else []
    rows = {kind: rounded(head[len(head) // 2]) for kind, head in last_heads.items()}
    return {"ids": ids, "top": likeliest(output, ids, mask_id), "rows": rows}


def main() -> None:
    parser = argparse.ArgumentParser(description="Record transformers' results for variants of the tiny checkpoints.")
    parser.add_argument("reference", type=Path, help="the folder that holds variants.json and tiny/")
    reference = parser.parse_args().reference
    torch.set_num_threads(1)
    write_parts(reference)

    variants: list[Variant] = json.loads((reference / "variants.json").read_text(encoding="utf-8"))
    lines = []
    for variant in variants:
        edits = variant.get("edits", {})
        result = record(reference, variant, edits)
        # An edit that changed nothing would test nothing, unless its point is that transformers ignores it.
        if edits and (result == record(reference, variant, {})) != variant.get("ignored", False):
            raise ValueError(f"{variant['name']}: “ignored” does not say what transformers does with the edits")
        lines.append(f"  {json.dumps(variant['name'])}: {json.dumps(result, separators=(',', ':'))}")
    (reference / "variants" / "expected.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
