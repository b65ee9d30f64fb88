"""What earlier releases stored, made from invented text. Add files for a new format; never rewrite these."""

import shutil
from pathlib import Path

import pytest

from kpdesk.terms.values import Status
from kpdesk.workspace import Workspace
from kpdesk_ml.loading import load_tagger
from kpdesk_ml.training.model import Model
from kpdesk_ml.work import complete

HERE = Path(__file__).parent
TEXT = "We built a rule editor in Oslo.\nNurses in Lima liked the dashboard."


def found(tagger):
    return [TEXT[span.start : span.end] for span in tagger.tag([TEXT])[0]]


@pytest.mark.parametrize("name", ["neural-1", "linear-1"])
def test_a_stored_model_still_tags(name):
    assert found(load_tagger(HERE / name)) == ["rule editor", "dashboard"]


def test_a_stored_network_still_loads_for_training():
    assert found(Model.load(HERE / "neural-1").tagger()) == ["rule editor", "dashboard"]


def test_a_stored_project_opens_whole(tmp_path):
    with Workspace.open(shutil.copy(HERE / "project-0001.kpdesk", tmp_path)) as workspace:
        complete(workspace.highlighting.count_terms())
        (labelled,) = workspace.review.labelled()
        phrases = [labelled.record.text[start:end] for start, end in labelled.spans]
        assert (phrases, labelled.curator) == (["order set (OS)", "alert fatigue", "developed"], "Ada")
        assert [
            (c.id, c.label, [s.text for s in c.synonyms], c.replaced_by) for c in workspace.ontology.own()
        ] == [
            (1, "order set", ["OS"], None),
            (2, "alert fatigue", ["alarm fatigue"], None),
            (3, "alarm fatigue", [], 2),
        ]
        assert workspace.ontology.get(*workspace.ontology.get(2).parents).label == "state"
        key = workspace.terms.key_for
        assert workspace.terms.standing(key("alerts")).status == Status.DEFERRED
        assert key("prompt") == key("reminder") and key("developed") != key("develop")
        assert workspace.colleagues.names() == ["Bo"]
        assert [label for _, label in workspace.export_owl(tmp_path / "o.owl").retired] == ["alarm fatigue"]

        workspace.redo()
        assert workspace.ontology.get(2).definition == "Invented."
        while workspace.undo():
            pass
        assert (workspace.review.count(), workspace.ontology.own()) == (0, [])
        assert workspace.accept_term("new") == 4
