"""ONNX Runtime's side of compare.py; it answers as main.go does.

    onnx_side.py first MODEL.onnx tokenizer.json TEXT
    onnx_side.py warm MODEL.onnx tokenizer.json
"""

import json
import sys
import time

import numpy
import onnxruntime
from tokenizers import Tokenizer

mode, model, vocabulary = sys.argv[1:4]
opened = time.perf_counter()
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = options.inter_op_num_threads = 1
session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
tokenizer = Tokenizer.from_file(vocabulary)
tokenizer.no_padding()


def time_query(text):
    start = time.perf_counter()
    vector = session.run(None, {"ids": numpy.array([tokenizer.encode(text).ids])})[0][0].mean(axis=0)
    vector /= numpy.linalg.norm(vector)
    return (time.perf_counter() - start) * 1000


if mode == "first":
    print((time.perf_counter() - opened) * 1000, time_query(sys.argv[4]), flush=True)
else:
    for line in sys.stdin:
        print(time_query(json.loads(line)), flush=True)
