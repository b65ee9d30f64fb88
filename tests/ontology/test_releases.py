import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from kpdesk.concepts import Synonym
from kpdesk.errors import UserError
from kpdesk.workspace.ontology import NeedsConfirmation
from kpdesk_ml.work import complete
from tests.ontology.files import DEPRECATED, EX, LABEL, PARENT, REPLACED_BY, SYNONYM, classes_in, clinic
from tests.owl import test_owl_api

MEDLINE = """PMID- 11
TI  - Alert fatigue on the ward.
AB  - A clinical decision support system (CDSS) caused alert fatigue. Warnings were ignored.

PMID- 12
TI  - Fewer alerts.
AB  - The clinical decision support system showed each alert once.
"""


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.owl"


@pytest.fixture
def curated(empty, tmp_path, out):
    """Exported once, with a merge and a retirement since."""
    (tmp_path / "pubmed.txt").write_text(MEDLINE)
    empty.import_file(tmp_path / "pubmed.txt")
    ontology = empty.ontology
    ontology.attach(clinic(tmp_path))
    phrases = ["alert", "warning", "alert fatigue", "clinical decision support system", "pager"]
    alert, warning, *_, pager = empty.terms.accept_phrases(phrases)
    ontology.set_parents({alert: [EX + "Message", EX + "Thing"], pager: [warning]})
    ontology.set_synonyms(EX + "Message", [Synonym("memo")])
    empty.export_owl(out)
    ontology.merge([warning], alert)
    ontology.retire([pager])
    return empty


def test_the_report_says_what_happened_since_the_last_export(curated, out):
    iri = curated.ontology.settings.iri
    added = curated.ontology.add("order set")
    curated.ontology.retire([curated.ontology.add("never exported")])
    report = curated.export_owl(out)
    assert (report.added, report.changed) == ([(added, "order set")], [(1, "alert")])
    assert report.retired == [(2, "warning"), (5, "pager")]
    classes = classes_in(out)
    assert iri(added + 1) not in classes
    merged = classes[iri(2)]
    assert (merged[LABEL], merged[DEPRECATED], merged[REPLACED_BY]) == (
        {"obsolete warning"},
        {"true"},
        {iri(1)},
    )
    assert (classes[iri(1)][SYNONYM], classes[iri(5)][PARENT]) == ({"warning"}, set())
    again = curated.export_owl(out)
    assert (again.added, again.changed, again.retired) == ([], [], [])


def test_separate_processes_export_the_same_bytes(curated, tmp_path):
    script = """import sys; from kpdesk.workspace import Workspace
with Workspace.open(sys.argv[1]) as workspace:
    for suffix in ("owl", "ttl", "tsv"): workspace.export_owl(f"{sys.argv[2]}.{suffix}")"""
    for seed in "12":
        command = [sys.executable, "-c", script, curated.path, tmp_path / seed]
        subprocess.run(command, env={**os.environ, "PYTHONHASHSEED": seed}, check=True)
    for suffix in ("owl", "ttl", "tsv"):
        first, second = ((tmp_path / f"{seed}.{suffix}").read_bytes() for seed in "12")
        assert first == second
        assert b"PMID:12" in first


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a Java development kit")
def test_hermit_finds_an_export_with_a_merge_and_a_retirement_consistent(curated, out):
    curated.export_owl(out)
    inspect = Path(test_owl_api.__file__).with_name("Inspect.java")
    result = subprocess.run(
        ["java", "-cp", test_owl_api.HERMIT, inspect, out], capture_output=True, text=True
    )
    assert result.stdout.startswith("classes=7 "), result.stderr
    assert result.stdout.strip().endswith("consistent=true violations=[]")


def test_the_project_and_the_attached_ontology_are_never_overwritten(curated, tmp_path):
    attached = tmp_path / "clinic.ttl"
    os.link(attached, tmp_path / "alias.owl")
    shutil.copy(curated.path, tmp_path / "renamed-project.owl")
    for target in (curated.path, attached, tmp_path / "alias.owl", tmp_path / "renamed-project.owl"):
        before = target.read_bytes()
        for export in (curated.releases.export, curated.releases.export_terms):
            with pytest.raises(UserError) as refusal:
                complete(export(target, overwrite=True))
            assert not isinstance(refusal.value, NeedsConfirmation)
        assert target.read_bytes() == before


def test_an_edited_file_is_replaced_only_when_confirmed(curated, out):
    out.write_bytes(edited := out.read_bytes() + b"<!-- mine -->")
    with pytest.raises(NeedsConfirmation):
        curated.export_owl(out)
    assert out.read_bytes() == edited
    assert curated.export_owl(out, overwrite=True).retired
    assert b"mine" not in out.read_bytes()


def test_a_file_that_is_saved_during_the_export_is_kept(curated, out):
    steps = curated.releases.export(out)
    next(steps)
    out.write_text("saved just now")
    with pytest.raises(NeedsConfirmation):
        complete(steps)
    assert out.read_text() == "saved just now"


@pytest.mark.parametrize("failing", ["kpdesk_owl.writing.write", "pathlib.Path.replace"])
def test_a_failed_export_leaves_the_file_and_marks_nothing(curated, out, monkeypatch, failing):
    def fail(source, target):
        if target == out or not isinstance(source, Path):
            raise OSError(28, "No space left on device")
        os.replace(source, target)  # noqa: PTH105

    before, added = out.read_bytes(), curated.ontology.add("order set")
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(failing, fail)
        curated.export_owl(out)
    assert out.read_bytes() == before
    assert not list(out.parent.glob(".kpdesk-*"))
    report = curated.export_owl(out)
    assert (report.added, len(report.retired)) == ([(added, "order set")], 2)


def test_no_cell_of_the_terms_table_is_a_formula(empty, tmp_path):
    phrases = ["=cmd alert", "+dose alert", "@home alert"]
    (tmp_path / "pubmed.txt").write_text(f"PMID- 7\nTI  - Odd.\nAB  - We saw {' and '.join(phrases)} here.\n")
    empty.terms.accept_phrases(phrases)
    empty.import_file(tmp_path / "pubmed.txt")
    complete(empty.releases.export_terms(tmp_path / "terms.csv"))
    with (tmp_path / "terms.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(("=", "+", "-", "@"))]
    assert {(f"'{phrase}", "PMID:7") for phrase in phrases} <= {(row[0], row[-1]) for row in rows}
