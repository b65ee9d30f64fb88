import pytest

from kpdesk_ml.tokens import tokenize
from kpdesk_ml.training.methods.catalogue import METHODS
from tests.ml.corpus import TOOLS, invent
from tests.recipes.tiny import shrink

NOUNS = [word for tool in TOOLS for word in tokenize(tool).words if word != "-"]


@pytest.fixture(autouse=True)
def tiny_recipes(monkeypatch):
    import torch

    torch.set_num_threads(1)
    for name, method in METHODS.items():
        monkeypatch.setitem(METHODS, name, shrink(method))


@pytest.fixture(scope="session")
def pipeline(tmp_path_factory):
    """A spaCy pipeline that knows the invented corpus by rule."""
    import spacy

    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"POS": "X", "TAG": "XX"})
    for words, pos, tag in [
        ([*NOUNS, "nurses", "people", "days", "ward", "clinics", "alerts", "part"], "NOUN", "NN"),
        (["slow", "north"], "ADJ", "JJ"),
        (["built", "liked", "was", "took"], "VERB", "VBD"),
        (["in", "on"], "ADP", "IN"),
    ]:
        ruler.add([[{"LOWER": {"IN": words}}]], {"POS": pos, "TAG": tag})
    entities = nlp.add_pipe("entity_ruler", name="ner")
    entities.add_patterns([{"label": "ENTITY", "pattern": "dashboard"}, {"label": "DATE", "pattern": "days"}])
    folder = tmp_path_factory.mktemp("pipeline")
    nlp.to_disk(folder)
    return str(folder)


@pytest.fixture(scope="session")
def parse(pipeline):
    from kpdesk_ml.training.methods.parses import load_parser, to_parse

    nlp = load_parser(pipeline)
    return lambda text: to_parse(nlp(text))


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """An untrained BERT whose window is shorter than the invented abstracts."""
    transformers = pytest.importorskip("transformers", reason="the encoder extra is not installed")
    import torch

    words = sorted(
        {word for example in invent(60) for word in tokenize(example.text.lower()).words} - {"dashboard"}
    )
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "dash", "##board", *words]
    folder = tmp_path_factory.mktemp("encoder")
    (folder / "vocab.txt").write_text("\n".join(words))
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 16}
    config = transformers.BertConfig(vocab_size=len(words), max_position_embeddings=32, **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)
