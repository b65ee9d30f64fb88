"""Runs a saved network on onnxruntime."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from kpdesk_ml.choice import Calibration
from kpdesk_ml.folders import GRAPH, read_checked, read_vocabulary, reading
from kpdesk_ml.manifest import Manifest, damaged
from kpdesk_ml.neural import NeuralTagger
from kpdesk_ml.passages import Inputs
from kpdesk_ml.preprocessing import Preprocessing
from kpdesk_ml.tags import SCHEMES
from kpdesk_ml.tokens import Floats


def load_network(folder: Path, manifest: Manifest, threads: int) -> NeuralTagger:
    graph = read_checked(folder, manifest, GRAPH)
    # ONNX can take a tensor from any file that it names under this key. Our graphs never do.
    if b"location" in graph:
        raise damaged(folder, f"{GRAPH} refers to other files")
    vocabulary = read_vocabulary(folder, manifest)
    with reading(folder):
        session = _open_session(graph)
        names = [argument.name for argument in session.get_inputs()]

        def emissions(inputs: Inputs) -> Floats:
            scores: Floats = session.run(None, {name: getattr(inputs, name) for name in names})[0]
            return scores

        tagger = NeuralTagger(
            emissions,
            np.array(manifest.settings["transitions"], np.float32),
            SCHEMES[manifest.settings["network"]["scheme"]],
            vocabulary,
            Calibration(**{name: float(value) for name, value in manifest.settings["calibration"].items()}),
            manifest.threshold,
            threads,
            read=Preprocessing.of(manifest.settings["network"]),
            echoes=bool(manifest.settings.get("echo")),
        )
        tagger.tag(["A trial\nIt shows now, and not in the middle of a job, whether the parts fit."])
    return tagger


def _open_session(graph: bytes) -> Any:
    # onnxruntime's builds report usage to Microsoft unless this is set before they load.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # An LSTM's steps are too small to share out. Whole batches are.
    options.enable_mem_pattern = False  # It plans for one shape, and every batch has another.
    options.log_severity_level = 4
    options.add_session_config_entry("session.load_model_format", "ONNX")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
