"""Opt-in: a real llama-server with a small model, and the real `datasets`. docs/testing.md has the commands."""

import json
import os
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

import pytest

import specforge_action as api

pytestmark = pytest.mark.skipif(not os.environ.get("SPECFORGE_REAL"), reason="set SPECFORGE_REAL=1 to download a model")
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
KEY = "a-key-for-this-test"


def convert_to_gguf(target):
    import gguf
    import numpy as np
    from huggingface_hub import snapshot_download
    from safetensors import deserialize

    source = Path(snapshot_download(MODEL, allow_patterns=["*.json", "model.safetensors"]))
    config, tokenizer = (json.loads((source / name).read_text()) for name in ("config.json", "tokenizer.json"))
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    vocabulary, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in deserialize((source / "model.safetensors").read_bytes()):
        # bfloat16 is the top half of a float32.
        weights = (
            (np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16).view(np.float32).reshape(tensor["shape"])
        )
        if count := heads.get(name.split(".")[-2]):  # llama.cpp interleaves the two rotary halves
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        writer.add_tensor(
            names.get_name(name, (".weight",)), weights.astype(np.float16) if weights.ndim > 1 else weights
        )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture
def llama_server(tmp_path):
    convert_to_gguf(tmp_path / "model.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["llama-server", "-m", tmp_path / "model.gguf", "--host", "127.0.0.1", "--port", str(port), "-c", "4096"]
    with subprocess.Popen([*command, "-t", "1", "--api-key", KEY], stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(120):
                try:
                    urllib.request.urlopen(f"http://127.0.0.1:{port}/health").close()
                    break
                except OSError:
                    time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def test_a_real_chat_server(llama_server, cli, monkeypatch, capsys):
    chosen = ["--suite", "fresh-v1", "--difficulty", "easy", "--n", 6, "--json"]
    asking = [
        "run",
        "llm",
        "--endpoint",
        llama_server,
        "--model",
        MODEL,
        *chosen,
        "--max-tokens",
        200,
        "--temperature",
        0,
    ]
    assert "the key was refused" in cli(*asking).err
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    report = cli(*asking, "--attempts", 2, "-o", "replies.json").report
    assert report["solver"]["tokens"]["completion_tokens"] > 0
    assert cli("score", "replies.json", *chosen).report["per_task"] == report["per_task"]
    with capsys.disabled():
        print(f"\n{api.summarise(report)}\n{Path('replies.json').read_text()[:900]}")


def test_datasets_loads_a_pack(cli, tmp_path):
    import datasets

    cli("export", "--format", "pack", "--suite", "fresh-v1", "--n", 200, "--require-proofs", "-o", "pack")
    loaded = datasets.load_dataset("pack", cache_dir=str(tmp_path / "cache"))
    assert (set(loaded), sum(loaded.num_rows.values())) == ({"train", "validation", "test"}, 200)
    batch = loaded["test"][:]
    assert set(api.reward(prompts=batch["prompt"], completions=batch["answer"], **batch)) == {1}
