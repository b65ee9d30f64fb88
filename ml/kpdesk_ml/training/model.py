"""A model in torch: made new or loaded from a folder, used as a tagger, and saved."""

import copy
import io
import warnings
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import torch
from torch import Tensor, nn

from kpdesk_ml import folders
from kpdesk_ml.choice import Calibration
from kpdesk_ml.errors import ModelError
from kpdesk_ml.manifest import Manifest
from kpdesk_ml.neural import NeuralTagger
from kpdesk_ml.passages import Inputs, Reader, lay_out, split_passages
from kpdesk_ml.preprocessing import Preprocessing
from kpdesk_ml.tags import SCHEMES
from kpdesk_ml.tokens import Floats
from kpdesk_ml.training.network import Network
from kpdesk_ml.training.parts import Batch
from kpdesk_ml.training.settings import NetworkSettings
from kpdesk_ml.vocabulary import Vocabulary

# The axes of each input whose lengths vary from batch to batch.
_AXES = {
    "vectors": {0: "distinct"},
    "pieces": {0: "distinct"},
    "words": {0: "passages", 1: "width"},
    "traits": {0: "passages", 1: "width"},
    "sentence": {0: "passages", 1: "width"},
    "numbers": {0: "sentences"},
    "letters": {0: "distinct"},
    "extras": {0: "passages", 1: "width"},
    "emissions": {0: "passages", 1: "width"},
}


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@dataclass(slots=True)
class Model:
    network: Network
    vocabulary: Vocabulary  # Its vectors are no part of the network, so words can be added at any time.
    calibration: Calibration = field(default_factory=Calibration)
    threshold: float = 0.4
    echoes: bool = False  # See `echo`.
    read: Reader = field(init=False)

    def __post_init__(self) -> None:
        self.read = Preprocessing.of(asdict(self.network.settings))

    @classmethod
    def new(cls, settings: NetworkSettings, vocabulary: Vocabulary, seed: int = 0) -> "Model":
        torch.manual_seed(seed)
        return cls(Network(settings, vocabulary.vectors.shape[1]).to(best_device()), vocabulary)

    @classmethod
    def load(cls, folder: Path) -> "Model":
        manifest = Manifest.read(folder)
        if manifest.kind != "neural":
            raise ModelError(f"The model in {folder} is not a network, so it cannot be trained further.")
        vocabulary = folders.read_vocabulary(folder, manifest)
        weights = folders.read_arrays(folder, manifest, folders.WEIGHTS)
        with folders.reading(folder):
            network = Network(NetworkSettings(**manifest.settings["network"]), vocabulary.vectors.shape[1])
            network.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})
            calibration = Calibration(**manifest.settings["calibration"])
        echoes = bool(manifest.settings.get("echo"))
        return cls(network.to(best_device()), vocabulary, calibration, manifest.threshold, echoes)

    def copy(self) -> "Model":
        return replace(self, network=copy.deepcopy(self.network).to(self.network.device))

    def tagger(self) -> NeuralTagger:
        """Tags in torch, with no export. Ask for a new one after more training."""
        return NeuralTagger(
            self._emissions,
            self.network.decoder.transitions().detach().cpu().numpy(),
            SCHEMES[self.network.settings.scheme],
            self.vocabulary,
            self.calibration,
            self.threshold,
            read=self.read,
            echoes=self.echoes,
        )

    def save(self, folder: Path, manifest: Manifest) -> Manifest:
        """Writes the folder. `manifest` tells the model's history, and the rest of it is filled in here."""
        network = copy.deepcopy(self.network).cpu().eval()
        weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
        settings = {
            "network": asdict(network.settings),
            "calibration": asdict(self.calibration),
            "transitions": network.decoder.transitions().tolist(),
            "echo": self.echoes,
        }
        files = {
            folders.WORDS: folders.pack_vocabulary(self.vocabulary),
            folders.WEIGHTS: folders.pack_arrays(weights),
            folders.GRAPH: _export(network, self.vocabulary),
        }
        manifest = replace(manifest, kind="neural", threshold=self.threshold, settings=settings)
        return folders.write_folder(folder, manifest, files)

    @torch.no_grad()
    def _emissions(self, inputs: Inputs) -> Floats:
        scores: Floats = self.network.eval()(Batch.of(inputs, self.network.device)).cpu().numpy()
        return scores


class _Positional(nn.Module):
    """The exporter names inputs by their position."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> Tensor:
        emissions: Tensor = self.network(Batch(*inputs))
        return emissions


def _export(network: Network, vocabulary: Vocabulary) -> bytes:
    sample = lay_out(split_passages("A title\nOne sentence. And a second one.") * 2, vocabulary)
    graph = io.BytesIO()
    with warnings.catch_warnings():
        # It warns of LSTM states fixed to one batch size, which ours are not, and of its own age. The newer
        # exporter needs another package and takes many times as long.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            _Positional(network).eval(),
            tuple(Batch.of(sample, network.device)),
            graph,  # type: ignore[arg-type]
            input_names=list(Batch._fields),
            output_names=["emissions"],
            dynamic_axes=_AXES,
            opset_version=17,
            dynamo=False,
        )
    return graph.getvalue()
