"""Time Remora's encoder beside ONNX Runtime on one model, one thread each.

    compare.py [MODEL]

The sides take turns, and each ratio is taken within a turn, so a busy machine slows both alike.
Needs Go, onnxruntime, onnx and transformers with torch.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
DEFAULT = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SENTENCE = "Why did we move the staging database to another port, and who decided it last week? "
WARM_ROUNDS, COLD_ROUNDS = 60, 9


def export(name, folder):
    """Write the tokenizer, and the model as it is and as ONNX Runtime quantises it."""
    import torch
    from huggingface_hub import hf_hub_download
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModel

    class States(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.model = AutoModel.from_pretrained(name, attn_implementation="eager")

        def forward(self, ids):
            return self.model(input_ids=ids).last_hidden_state

    torch.onnx.export(States().eval(), (torch.ones(1, 8, dtype=torch.long),), folder / "float32.onnx",
                      input_names=["ids"], dynamic_axes={"ids": {1: "tokens"}}, opset_version=17, dynamo=False)
    quantize_dynamic(folder / "float32.onnx", folder / "int8.onnx")
    return hf_hub_download(name, "tokenizer.json")


def spread(values):
    low, middle, high = statistics.quantiles(values, n=4)
    return f"{middle:.2f} ({low:.2f}-{high:.2f})"


def report(title, times):
    ours = times.pop("remora")
    print(f"{title}: remora {spread(ours)} ms")
    for side, theirs in times.items():
        print(f"  {side}: {spread(theirs)} ms, {spread([t / o for t, o in zip(theirs, ours)])} times as long")


def warm(sides, texts):
    running = {side: subprocess.Popen(command("warm"), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
               for side, command in sides.items()}
    for tokens, text in texts:
        times = {side: [] for side in sides}
        for _ in range(WARM_ROUNDS):
            for side, process in running.items():
                for _ in range(3):  # the first two refill the processor's caches
                    print(json.dumps(text), file=process.stdin, flush=True)
                    took = float(process.stdout.readline())
                times[side].append(took)
        report(f"warm, {tokens} tokens", times)
    for process in running.values():
        process.communicate()


def cold(sides, text):
    whole, inside = {side: [] for side in sides}, {side: [] for side in sides}
    for _ in range(COLD_ROUNDS):
        for side, command in sides.items():
            start = time.perf_counter()
            with subprocess.Popen([*command("first"), text], stdout=subprocess.PIPE) as process:
                line = process.stdout.readline()
                whole[side].append((time.perf_counter() - start) * 1000)
            inside[side].append(sum(map(float, line.split())))
    report("process start to first vector", whole)
    report("opening the model to first vector", inside)


def main():
    from tokenizers import Tokenizer

    name = sys.argv[1] if len(sys.argv) > 1 else DEFAULT
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        remora, vocabulary = folder / "encoder", export(name, folder)
        subprocess.run(["go", "build", "-o", remora, "."], cwd=HERE, check=True, env={**os.environ, "CGO_ENABLED": "0"})
        subprocess.run([remora, "install", name], check=True)
        sides = {"remora": lambda mode: [remora, mode, name]}
        for kind in "float32", "int8":
            model = folder / f"{kind}.onnx"
            sides[f"onnx {kind}"] = lambda mode, m=model: [sys.executable, HERE / "onnx_side.py", mode, m, vocabulary]
        tokenizer = Tokenizer.from_file(vocabulary)
        tokenizer.no_padding()
        texts = [(len(tokenizer.encode(SENTENCE * n).ids), SENTENCE * n) for n in (1, 3, 6)]
        print("medians (quartiles)")
        warm(sides, texts)
        cold(sides, SENTENCE)


if __name__ == "__main__":
    main()
