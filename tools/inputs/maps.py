"""Attention maps, as NumPy, safetensors, JSON and tables."""

import json

import numpy as np
import pandas as pd
import torch
from catalogue import Array, Catalogue, Tokens, write_json
from safetensors.torch import save_file
from transformers import BertConfig, BertModel

WORDS = ["[CLS]", "the", "cat", "sat", "[SEP]"]
MARKUP = ["<s>", "<b>x</b>", "=1+1", "Ġthe", "▁the"]
SCRIPTS = ["注意", "مرحبا", "🙂", "café", "👩‍🔬"]
PUNCTUATION = ["cat", ",", '"', "cat", " sat"]


def table(values: Array, rows: Tokens, columns: Tokens | None = None) -> pd.DataFrame:
    return pd.DataFrame(values, index=list(rows), columns=list(columns or rows))


def bert_attentions(mask: list[list[int]], layers: int, heads: int) -> Array:
    """`torch.stack(outputs.attentions)` of an untrained BERT: [layers, batch, heads, q, k]."""
    config = BertConfig(
        vocab_size=50,
        hidden_size=4 * heads,
        intermediate_size=16,
        num_hidden_layers=layers,
        num_attention_heads=heads,
        initializer_range=0.35,
        attn_implementation="eager",
    )
    attention_mask = torch.tensor(mask)
    ids = torch.randint(1, config.vocab_size, attention_mask.shape)
    with torch.no_grad():
        outputs = BertModel(config).eval()(ids, attention_mask, output_attentions=True)
    return np.asarray(torch.stack(outputs.attentions))


def npy_maps(out: Catalogue) -> None:
    arrays = {
        "query_key.npy": out.attention(5, 5),
        "heads_query_key.npy": out.attention(3, 5, 5),
        "layers_heads_query_key.npy": out.attention(2, 3, 5, 5),
        "float16.npy": out.attention(2, 3, 5, 5).astype(np.float16),
        "float64.npy": out.attention(2, 3, 5, 5).astype(np.float64),
        "big_endian.npy": out.attention(2, 3, 5, 5).astype(">f4"),
        "fortran_order.npy": np.asfortranarray(out.attention(2, 3, 5, 5)),
        "causal.npy": out.attention(2, 3, 5, 5, causal=True),
        "vit_class_token_and_4x4_patches.npy": out.attention(2, 3, 17, 17),
    }
    for name, values in arrays.items():
        np.save(out.map(name, values), values)

    stacked = bert_attentions([[1] * 5], layers=2, heads=3)
    np.save(out.map("transformers_stacked.npy", stacked[:, 0]), stacked)
    stacked = bert_attentions([[1] * 5, [1, 1, 1, 0, 0]], layers=4, heads=3)
    np.save(out.map("transformers_batch_of_2.npy", stacked[:, 0], batch=2), stacked)


def unnormalised_maps(out: Catalogue) -> None:
    dropped = torch.dropout(torch.from_numpy(out.attention(2, 3, 5, 5)), 0.2, train=True).numpy()
    np.save(out.map("dropout.npy", dropped, warning="some rows sum to more than 1"), dropped)

    logits = out.rng.normal(scale=3, size=(2, 3, 5, 5)).astype(np.float32)
    np.save(out.map("logits.npy", logits, warning="negative values: scores, not weights"), logits)

    padded = np.pad(out.attention(2, 3, 4, 4), [(0, 0), (0, 0), (0, 1), (0, 1)])
    tokens = ["[CLS]", "hello", "there", "[SEP]", "[PAD]"]
    path = out.map("padding_row.npz", padded, tokens, warning="a row is all zeros")
    np.savez(path, attention=padded, tokens=tokens)


def archive_maps(out: Catalogue) -> None:
    values = out.attention(2, 3, 5, 5)
    np.savez(out.map("savez_tokens.npz", values, MARKUP), attention=values, tokens=MARKUP)

    values = out.attention(2, 3, 5, 5)
    path = out.map("savez_compressed_tokens.npz", values, SCRIPTS)
    np.savez_compressed(path, tokens=SCRIPTS, attention=values)

    # Sorting names as text puts layer 10 before layer 2, so check the layers that would move.
    moved = [1, 2, 10, 11]
    values = out.attention(12, 3, 5, 5)
    np.savez(out.map("savez_array_per_layer.npz", values, checked_layers=moved), *values)

    values = out.attention(12, 3, 5, 5)
    path = out.map("savez_compressed_array_per_layer.npz", values, WORDS, checked_layers=moved)
    np.savez_compressed(path, *values[:, np.newaxis], tokens=WORDS)  # Each keeps its batch axis.

    for name, dtype, shape, tokens, layers in [
        ("float32.safetensors", torch.float32, (12, 3, 5, 5), WORDS, moved),
        ("bfloat16.safetensors", torch.bfloat16, (2, 3, 5, 5), SCRIPTS, None),
    ]:
        stored = torch.from_numpy(out.attention(*shape)).to(dtype)
        save_file(
            {f"layer_{index}": layer.clone() for index, layer in enumerate(stored)},
            out.map(name, stored.float().numpy(), tokens, checked_layers=layers),
            metadata={"tokens": json.dumps(tokens)},
        )


def json_maps(out: Catalogue) -> None:
    values = out.attention(2, 3, 5, 5)
    path = out.map("tokens_attention.json", values, MARKUP)
    write_json(path, {"tokens": MARKUP, "attention": values.tolist()}, ensure_ascii=False, indent=2)

    values = out.attention(3, 5, 5)
    path = out.map("escaped_tokens.json", values, SCRIPTS)
    write_json(path, {"tokens": SCRIPTS, "attention": values.tolist()})

    values = out.attention(2, 3, 5, 5)
    write_json(out.map("bare_list.json", values), values.tolist())

    queries = ["▁Le", "▁chat", "▁dort", "</s>"]
    keys = ["▁The", "▁cat", "▁is", "▁a", "sleep", "</s>"]
    values = out.attention(2, 3, 4, 6)
    write_json(
        out.map("cross_attention.json", values, queries, key_tokens=keys),
        {"queryTokens": queries, "keyTokens": keys, "attention": values.tolist()},
    )


def text_maps(out: Catalogue) -> None:
    for name, tokens, separator in [
        ("pandas_punctuation.csv", PUNCTUATION, ","),
        ("pandas_markup.csv", MARKUP, ","),
        ("pandas_number_tokens.csv", ["12", "7", "007", "3.50", "1e3"], ","),
        ("pandas_tabs.tsv", SCRIPTS, "\t"),
    ]:
        values = out.attention(5, 5)
        table(values, tokens).to_csv(out.map(name, values, tokens), sep=separator)

    queries = ["猫", "が", "寝る"]
    keys = ["the", "cat", "is", "asleep", "."]
    values = out.attention(3, 5)
    path = out.map("pandas_cross_attention.csv", values, queries, key_tokens=keys)
    table(values, queries, keys).to_csv(path)

    values = out.attention(5, 5)
    np.savetxt(out.map("savetxt_default.txt", values), values)
    values = out.attention(5, 5)
    np.savetxt(out.map("savetxt_commas.csv", values), values, delimiter=",")

    tokens = ["Die", "Größe", ",", "zählt", ";"]
    values = out.attention(5, 5).astype(np.float64).round(4)
    table(values, tokens).to_csv(
        out.map("excel_semicolons.csv", values, tokens),
        sep=";",
        decimal=",",
        encoding="utf-8-sig",
        lineterminator="\r\n",
    )

    values = out.attention(5, 5)
    text = "Attention in layer 3 head 7\n" + table(values, WORDS).to_csv()
    out.map("title_line.csv", values, WORDS).write_text(text, encoding="utf-8")


def write_maps(out: Catalogue) -> None:
    npy_maps(out)
    unnormalised_maps(out)
    archive_maps(out)
    json_maps(out)
    text_maps(out)
