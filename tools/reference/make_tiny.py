"""Writes tiny random-weight checkpoints of each family, saved in each of the ways that real ones are.

Weights and configurations are left exactly as `save_pretrained` writes them. Older spellings are in make_variants.py.

Usage: python tools/reference/make_tiny.py tests/reference/tiny
"""

from __future__ import annotations

import argparse
import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from tiny_chat import CHAT_TEMPLATES
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

SEED = 0
VOCABULARY = 400
TEXT = (Path(__file__).parents[2] / "LICENSE-APACHE").read_text(encoding="utf-8").splitlines()
TEXT += ["The animal didn't cross the street. He bought milk. Naïve café 猫が座った。 القطة جلست"]
BERT_SPECIALS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
ROBERTA_SPECIALS = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]

# Heads of width 10 and 9 start at addresses that are not multiples of four numbers.
BERT = {"hidden_size": 30, "num_attention_heads": 3, "num_hidden_layers": 3, "intermediate_size": 50}
ROBERTA = {**BERT, "max_position_embeddings": 514, "type_vocab_size": 1, "layer_norm_eps": 1e-5}
DISTILBERT = {"dim": 32, "n_heads": 4, "n_layers": 2, "hidden_dim": 48, "max_position_embeddings": 128}
GPT2 = {"n_embd": 27, "n_head": 3, "n_layer": 3, "n_positions": 512, "bos_token_id": 0, "eos_token_id": 0}
LLAMA = {"hidden_size": 36, "num_attention_heads": 6, "num_key_value_heads": 2, "num_hidden_layers": 3}
LLAMA |= {"intermediate_size": 50, "max_position_embeddings": 512, "bos_token_id": 0, "eos_token_id": 0}
LLAMA_3_ROTARY = {"rope_type": "llama3", "rope_theta": 500.0, "factor": 4.0, "original_max_position_embeddings": 32}
LLAMA_3_ROTARY |= {"low_freq_factor": 1.0, "high_freq_factor": 4.0}
NEOX: dict[str, Any] = {"hidden_size": 36, "num_attention_heads": 3, "num_hidden_layers": 3, "intermediate_size": 50}
NEOX |= {"max_position_embeddings": 512, "eos_token_id": 0}
NEOX |= {"rope_parameters": {"rope_type": "default", "rope_theta": 300.0, "partial_rotary_factor": 0.5}}
QWEN_WINDOWS = {"use_sliding_window": True, "sliding_window": 5, "max_window_layers": 1}
YARN = {"rope_type": "yarn", "rope_theta": 50.0, "factor": 4.0, "original_max_position_embeddings": 128}
SLIDING, FULL = "sliding_attention", "full_attention"
GEMMA: dict[str, Any] = LLAMA | {"head_dim": 10, "query_pre_attn_scalar": 7, "sliding_window": 4}
GEMMA |= {"layer_types": [SLIDING, SLIDING, FULL], "pad_token_id": 0, "eos_token_id": 1, "bos_token_id": 2}
GEMMA_ROTARY = {FULL: {"rope_type": "linear", "factor": 8.0, "rope_theta": 900.0}}
GEMMA_ROTARY |= {SLIDING: {"rope_type": "default", "rope_theta": 40.0}}
MODERNBERT = BERT | {"num_hidden_layers": 4, "local_attention": 6, "max_position_embeddings": 512}
MODERNBERT |= {"pad_token_id": 0, "bos_token_id": 2, "cls_token_id": 2, "eos_token_id": 3, "sep_token_id": 3}
IDEFICS_SPECIALS = ["<|endoftext|>", "<|end|>", "<image>", "<fake_token_around_image>", "<global-img>"]
IDEFICS_SPECIALS += ["<end_of_utterance>"]
IDEFICS_VISION = {"hidden_size": 15, "num_attention_heads": 3, "num_hidden_layers": 2, "intermediate_size": 20}
IDEFICS_VISION |= {"patch_size": 8, "image_size": 48}
IDEFICS = {"text_config": LLAMA | {"model_type": "llama", "vocab_size": VOCABULARY}, "vision_config": IDEFICS_VISION}
IDEFICS |= {"scale_factor": 2, "image_token_id": 2}
T5 = {"d_model": 20, "d_kv": 6, "num_heads": 3, "d_ff": 30, "num_layers": 2, "decoder_start_token_id": 0}
VIT = {"hidden_size": 30, "num_attention_heads": 3, "num_hidden_layers": 3, "patch_size": 8, "image_size": 40}
RESNET = {"embedding_size": 6, "hidden_sizes": [8, 12, 16, 24], "depths": [1, 2, 1, 1], "out_features": ["stage4"]}
CLASSIFYING_RESNET = {"embedding_size": 6, "hidden_sizes": [16, 20, 28, 36], "depths": [1, 2, 1, 1]}
DETR = {"d_model": 24, "encoder_layers": 2, "decoder_layers": 3, "encoder_ffn_dim": 30, "decoder_ffn_dim": 34}
DETR |= {"encoder_attention_heads": 3, "decoder_attention_heads": 2, "num_queries": 7}
IMAGENET = {"image_mean": [0.485, 0.456, 0.406], "image_std": [0.229, 0.224, 0.225]}
CLASSES = {"id2label": {0: "negative", 1: "neutral", 2: "positive"}}


def write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, indent=2) + "\n", encoding="utf-8")


def word_pieces(folder: Path, lower_case: bool = True) -> int:
    """vocab.txt alone, as many fine-tuned BERTs have. Each writer returns the size of its vocabulary."""
    tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=lower_case)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    trainer = trainers.WordPieceTrainer(vocab_size=VOCABULARY, special_tokens=BERT_SPECIALS, show_progress=False)
    tokenizer.train_from_iterator(TEXT, trainer)
    tokenizer.model.save(str(folder))
    write_json(folder / "tokenizer_config.json", {"do_lower_case": lower_case})
    return int(tokenizer.get_vocab_size())


def cased_word_pieces(folder: Path) -> int:
    return word_pieces(folder, lower_case=False)


def byte_pairs(folder: Path, specials: list[str]) -> int:
    """vocab.json and merges.txt alone."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=VOCABULARY, special_tokens=specials, initial_alphabet=alphabet, show_progress=False
    )
    tokenizer.train_from_iterator(TEXT, trainer)
    tokenizer.model.save(str(folder))
    return int(tokenizer.get_vocab_size())


def roberta_pairs(folder: Path) -> int:
    size = byte_pairs(folder, ROBERTA_SPECIALS)
    mask = {"content": "<mask>", "lstrip": True, "special": True, "normalized": False}
    write_json(folder / "tokenizer_config.json", {"added_tokens_decoder": {"4": mask}})
    return size


def gpt2_pairs(folder: Path) -> int:
    return byte_pairs(folder, ["<|endoftext|>"])


def unigrams(folder: Path, specials: list[str] = ROBERTA_SPECIALS, start: str = "<s> ") -> int:
    """tokenizer.json, asking for padding and truncation that a reader must ignore."""
    tokenizer = Tokenizer(models.Unigram())
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()])
    tokenizer.decoder = decoders.Metaspace()
    trainer = trainers.UnigramTrainer(
        vocab_size=VOCABULARY, special_tokens=specials, unk_token="<unk>", show_progress=False
    )
    tokenizer.train_from_iterator(TEXT, trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        single=f"{start}$A </s>",
        pair=f"{start}$A </s> </s> $B </s>",
        special_tokens=[(token, index) for index, token in enumerate(specials)],
    )
    tokenizer.enable_truncation(8)
    tokenizer.enable_padding(length=100, pad_id=1, pad_token="<pad>")
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    return int(tokenizer.get_vocab_size())


def t5_unigrams(folder: Path) -> int:
    return unigrams(folder, ["<pad>", "</s>", "<unk>"], start="")


def llama_pairs(folder: Path) -> int:
    """tokenizer.json, with byte-level pairs."""
    size = gpt2_pairs(folder)
    files = [folder / "vocab.json", folder / "merges.txt"]
    tokenizer = Tokenizer(models.BPE.from_file(*map(str, files)))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(["<|endoftext|>"])
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    for file in files:
        file.unlink()
    return size


def saved_pairs(folder: Path, class_name: str, specials: list[str], **settings: Any) -> Any:
    """One of transformers' byte-level tokenizers, which brings its own normalizer and pre-tokenizer."""
    byte_pairs(folder, specials)
    files = [folder / "vocab.json", folder / "merges.txt"]
    vocabulary, merges = models.BPE.read_file(*map(str, files))
    for file in files:
        file.unlink()
    return getattr(transformers, class_name)(vocabulary, merges, extra_special_tokens=specials, **settings)


def neox_pairs(folder: Path) -> int:
    tokenizer = saved_pairs(folder, "GPTNeoXTokenizer", ["<|endoftext|>", "<|padding|>"])
    tokenizer.save_pretrained(folder)
    return len(tokenizer)


def qwen_pairs(template: str) -> Callable[[Path], int]:
    def write(folder: Path) -> int:
        specials = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
        tokenizer = saved_pairs(folder, "Qwen2Tokenizer", specials, eos_token="<|im_end|>")
        tokenizer.chat_template = CHAT_TEMPLATES[template]
        tokenizer.save_pretrained(folder)
        return len(tokenizer)

    return write


def sentencepiece_pairs(class_name: str, specials: list[str], template: str) -> Callable[[Path], int]:
    """Pairs that spell a space as ▁, and fall back to bytes. Every text begins with the start token."""

    def write(folder: Path) -> int:
        trained = Tokenizer(models.BPE())
        trained.pre_tokenizer = pre_tokenizers.Metaspace()
        first_tokens = specials + [f"<0x{byte:02X}>" for byte in range(256)]
        trainer = trainers.BpeTrainer(vocab_size=VOCABULARY + 80, special_tokens=first_tokens, show_progress=False)
        trained.train_from_iterator(TEXT[:-1], trainer)
        model = json.loads(trained.to_str())["model"]
        merges = [tuple(pair) for pair in model["merges"]]
        tokenizer = getattr(transformers, class_name)(
            model["vocab"], merges, extra_special_tokens=specials, add_bos_token=True
        )
        tokenizer.chat_template = CHAT_TEMPLATES[template]
        tokenizer.save_pretrained(folder)
        return len(tokenizer)

    return write


def idefics_processor(folder: Path) -> None:
    tokenizer = saved_pairs(folder, "GPT2Tokenizer", IDEFICS_SPECIALS, eos_token="<|end|>")
    images = transformers.Idefics3ImageProcessorPil(size={"longest_edge": 191}, max_image_size={"longest_edge": 48})
    whole = transformers.Idefics3Processor(images, tokenizer, image_seq_len=9, chat_template=CHAT_TEMPLATES["parts"])
    whole.save_pretrained(folder)


def modernbert_pieces(folder: Path) -> int:
    """tokenizer.json, since ModernBERT has no tokenizer class of its own."""
    size = word_pieces(folder)
    pipeline = transformers.BertTokenizer.from_pretrained(folder).backend_tokenizer
    (folder / "vocab.txt").unlink()
    roles = {f"{token[1:-1].lower()}_token": token for token in BERT_SPECIALS}
    transformers.PreTrainedTokenizerFast(tokenizer_object=pipeline, **roles).save_pretrained(folder)
    return size


def processor(kind: str, **settings: Any) -> Callable[[Path], None]:
    settings["image_processor_type"] = f"{kind}ImageProcessor"
    return lambda folder: write_json(folder / "preprocessor_config.json", settings)


@dataclass(frozen=True)
class Recipe:
    model_class: str
    config: dict[str, Any]
    write_input_files: Callable[[Path], int | None]
    dtype: torch.dtype = torch.float16
    shard_size: str = "1GB"
    # Parameters that get numbers of their own, although the configuration ties them to the word embeddings.
    untied: tuple[str, ...] = ()
    # The same, but with a copy of the numbers that they were tied to.
    copied: tuple[str, ...] = ()


SHORT = {"max_position_embeddings": 64}
RECIPES = {
    "bert": Recipe("BertForMaskedLM", BERT, word_pieces, torch.float32),
    "bert-classifier": Recipe("BertForSequenceClassification", BERT | SHORT | CLASSES, cased_word_pieces),
    "bert-tagger": Recipe("BertForTokenClassification", BERT | SHORT | CLASSES | {"hidden_act": "relu"}, word_pieces),
    "bert-decoder": Recipe(
        "BertLMHeadModel", BERT | SHORT | {"is_decoder": True, "tie_word_embeddings": False}, word_pieces
    ),
    "distilbert": Recipe("DistilBertForMaskedLM", DISTILBERT, word_pieces, torch.bfloat16),
    "distilbert-classifier": Recipe(
        "DistilBertForSequenceClassification", DISTILBERT | CLASSES, word_pieces, shard_size="30KB"
    ),
    "roberta": Recipe("RobertaForMaskedLM", ROBERTA, roberta_pairs),
    "roberta-classifier": Recipe("RobertaForSequenceClassification", ROBERTA | SHORT | CLASSES, roberta_pairs),
    "xlm-roberta": Recipe("XLMRobertaForMaskedLM", ROBERTA | {"max_position_embeddings": 130}, unigrams),
    "gpt2": Recipe("GPT2LMHeadModel", GPT2, gpt2_pairs, torch.float32),
    "gpt2-untied": Recipe(
        "GPT2LMHeadModel",
        GPT2
        | {"n_positions": 64, "n_inner": 40, "activation_function": "silu"}
        | {"tie_word_embeddings": False, "scale_attn_by_inverse_layer_idx": True},
        gpt2_pairs,
    ),
    "gpt2-classifier": Recipe("GPT2ForSequenceClassification", GPT2 | CLASSES | {"n_positions": 64}, gpt2_pairs),
    "llama": Recipe("LlamaForCausalLM", LLAMA | {"tie_word_embeddings": True}, llama_pairs, torch.bfloat16),
    "llama-3": Recipe(
        "LlamaForCausalLM",
        LLAMA | {"head_dim": 10, "attention_bias": True, "mlp_bias": True, "rope_parameters": LLAMA_3_ROTARY},
        llama_pairs,
    ),
    "gpt-neox": Recipe("GPTNeoXForCausalLM", NEOX, neox_pairs),
    "qwen2": Recipe("Qwen2ForCausalLM", LLAMA | QWEN_WINDOWS, qwen_pairs("default-system"), torch.bfloat16),
    "qwen3": Recipe(
        "Qwen3ForCausalLM",
        LLAMA | {"head_dim": 10, "tie_word_embeddings": True, "rope_parameters": YARN},
        qwen_pairs("reasoning"),
        torch.bfloat16,
    ),
    "mistral": Recipe(
        "MistralForCausalLM",
        LLAMA | {"sliding_window": 6, "bos_token_id": 1, "eos_token_id": 2},
        sentencepiece_pairs("LlamaTokenizer", ["<unk>", "<s>", "</s>"], "alternating"),
    ),
    "gemma3": Recipe(
        "Gemma3ForCausalLM",
        GEMMA | {"rope_parameters": GEMMA_ROTARY},
        sentencepiece_pairs("GemmaTokenizer", ["<pad>", "<eos>", "<bos>", "<unk>", "<mask>", "<turn>"], "trimming"),
        torch.bfloat16,
    ),
    "modernbert": Recipe("ModernBertForMaskedLM", MODERNBERT, modernbert_pieces),
    "modernbert-classifier": Recipe(
        "ModernBertForSequenceClassification",
        MODERNBERT
        | CLASSES
        | {"classifier_pooling": "mean", "classifier_activation": "silu", "num_hidden_layers": 2}
        | dict.fromkeys(["norm_bias", "attention_bias", "mlp_bias", "classifier_bias"], True),
        modernbert_pieces,
    ),
    "idefics3": Recipe("Idefics3ForConditionalGeneration", IDEFICS, idefics_processor, torch.bfloat16),
    "t5": Recipe("T5ForConditionalGeneration", T5, t5_unigrams),
    "t5-gated": Recipe(
        "T5ForConditionalGeneration",
        T5 | {"feed_forward_proj": "gated-gelu", "num_decoder_layers": 3, "tie_word_embeddings": False},
        t5_unigrams,
        untied=("lm_head.weight",),
    ),
    "vit": Recipe("ViTForImageClassification", VIT | CLASSES | {"intermediate_size": 50}, processor("ViT", size=40)),
    "dinov2": Recipe(
        "Dinov2Model",
        VIT | {"image_size": 72, "mlp_ratio": 2},
        processor("Bit", size={"shortest_edge": 57}, crop_size={"height": 32, "width": 48}, **IMAGENET),
    ),
    "dinov2-registers": Recipe(
        "Dinov2WithRegistersModel",
        VIT | {"image_size": 72, "mlp_ratio": 2, "num_register_tokens": 3},
        processor("Bit", size={"shortest_edge": 44}, do_center_crop=False, resample=1, **IMAGENET),
    ),
    "detr": Recipe(
        "DetrForObjectDetection",
        DETR | CLASSES | {"backbone_config": transformers.ResNetConfig(**RESNET)},
        processor("Detr", size={"shortest_edge": 150, "longest_edge": 211}, **IMAGENET),
    ),
    "resnet": Recipe(
        "ResNetForImageClassification",
        CLASSIFYING_RESNET | {"num_labels": 10},
        processor("ConvNext", size={"shortest_edge": 100}, crop_pct=0.9, **IMAGENET),
    ),
    "resnet-basic": Recipe(
        "ResNetForImageClassification",
        CLASSES | {"layer_type": "basic", "embedding_size": 6, "hidden_sizes": [6, 9, 12], "depths": [1, 2, 1]},
        processor("ConvNext", size=45),
    ),
}


def randomise(model: Any) -> None:
    """Fresh models have zero biases, unit gains and nearly uniform attention, all of which would hide mistakes."""
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            is_gain = parameter.dim() == 1 and name.endswith("weight")
            # Gemma's norms multiply by 1 + weight.
            parameter.normal_(1.0 if is_gain and model.config.model_type != "gemma3_text" else 0.0, 0.25)
            if parameter.dim() == 4:
                parameter *= 5 / parameter[0].numel() ** 0.5
        # DETR keeps its frozen batch norms in buffers.
        for name, buffer in model.named_buffers():
            if name.endswith(("running_var", "weight")):
                buffer.uniform_(0.5, 1.5)
            elif name.endswith(("running_mean", "bias")):
                buffer.normal_(0.0, 0.25)


def write_checkpoint(recipe: Recipe, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    model_class = getattr(transformers, recipe.model_class)
    torch.manual_seed(SEED)
    words = recipe.write_input_files(folder)
    model = model_class(model_class.config_class(**recipe.config | ({"vocab_size": words} if words else {})))
    randomise(model)
    model.to(recipe.dtype)
    for name in recipe.untied + recipe.copied:
        tied = model.get_parameter(name).detach()
        own = 0.25 * torch.randn_like(tied) if name in recipe.untied else tied.clone()
        module, _, attribute = name.rpartition(".")
        setattr(model.get_submodule(module), attribute, torch.nn.Parameter(own))
    model.save_pretrained(folder, max_shard_size=recipe.shard_size)


def main() -> None:
    parser = argparse.ArgumentParser(description="Write tiny random-weight checkpoints.")
    parser.add_argument("out", type=Path, help="folder to write to")
    parser.add_argument("names", nargs="*", help="the checkpoints to write, if not all")
    options = parser.parse_args()
    for name in options.names or RECIPES:
        write_checkpoint(RECIPES[name], options.out / name)


if __name__ == "__main__":
    main()
