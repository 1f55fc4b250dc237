"""A TensorFlow Lite network on one CPU core, without the layers whose results nobody reads."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import flatbuffers
import numpy as np
from ai_edge_litert.interpreter import Interpreter
from ai_edge_litert.schema_py_generated import ModelT
from numpy.typing import NDArray


class Network:
    """Call it with an image to get the named outputs, without their batch axis."""

    def __init__(self, weights: bytes, outputs: Sequence[str]) -> None:
        self._interpreter = Interpreter(model_content=_pruned(weights, tuple(outputs)), num_threads=1)
        with _without_stderr():  # LiteRT announces its delegate there, and has no setting against it
            self._interpreter.allocate_tensors()
        self._input = self._interpreter.get_input_details()[0]["index"]
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]

    def __call__(self, image: NDArray[np.float32]) -> list[NDArray[np.float32]]:
        self._interpreter.set_tensor(self._input, image[None])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(output)[0] for output in self._outputs]


@cache  # it takes as long as 25 frames, and a folder of videos asks once for each
def _pruned(weights: bytes, outputs: tuple[str, ...]) -> bytes:
    """The interpreter runs every layer it is given, and BlazePose's silhouette is a quarter of the work."""
    model = ModelT.InitFromPackedBuf(weights, 0)
    graph = model.subgraphs[0]
    index_of = {graph.tensors[index].name.decode(): index for index in graph.outputs}
    if list(index_of) == list(outputs):
        return weights
    graph.outputs = [index_of[name] for name in outputs]
    needed, kept = set(graph.outputs), []
    for layer in reversed(graph.operators):
        if needed.intersection(layer.outputs):
            needed.update(layer.inputs)
            kept.append(layer)
    graph.operators = kept[::-1]
    builder = flatbuffers.Builder(len(weights))
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())


@contextmanager
def _without_stderr() -> Iterator[None]:
    stderr = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
