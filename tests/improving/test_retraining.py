import pytest

from kpdesk import models
from kpdesk.errors import UserError
from kpdesk.formats.labels import write_labels
from kpdesk.improving.plans import Plan, Retraining, improve
from kpdesk.records import LabelledRecord, Record
from kpdesk_ml.judging import Verdict
from kpdesk_ml.manifest import fingerprint
from kpdesk_ml.work import complete
from tests.ml.corpus import PLACES, TINY, invent

EXAMPLES = invent(36, seed=1, label=PLACES)


@pytest.fixture
def labels(tmp_path):
    records = [LabelledRecord(Record(*example.text.split("\n")), example.spans) for example in EXAMPLES]
    write_labels(records, tmp_path / "labels.jsonl", "jsonl")
    return tmp_path / "labels.jsonl"


def test_a_retrained_model_is_tested_on_enough_records_that_it_has_not_learnt(sample, labels):
    outcome = complete(improve(sample.path, Plan("Anew", None, Retraining(TINY, "bundled"), (labels,))))
    manifest = models.look_up(outcome.model_id).manifest
    unlearnt = [example for example in EXAMPLES if fingerprint(example.text) not in manifest.fingerprints]
    assert outcome.comparison.records == len(unlearnt) and outcome.comparison.verdict == Verdict.BETTER
    assert f"{sample.review.count()} labelled by the model" in manifest.data
    assert sample.highlighting.model_id is None


def test_a_file_that_has_gone_stops_the_training_and_adds_no_model(empty, labels):
    plan = Plan("Anew", None, Retraining(TINY), (labels, labels.with_name("gone.jsonl")))
    with pytest.raises(UserError, match=r"gone\.jsonl"):
        complete(improve(empty.path, plan))
    assert len(models.library()) == 1
