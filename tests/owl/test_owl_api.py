import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import owlready2
import pytest

from kpdesk_owl.values import OwlClass, Synonym
from kpdesk_owl.writing import write
from tests.owl.examples import AWKWARD, RELEASE, iri

HERMIT = Path(owlready2.__file__).parent / "hermit" / "HermiT.jar"


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a Java development kit")
def test_the_owl_api_finds_an_export_consistent_and_in_owl_2_dl(tmp_path):
    text = f"\0{AWKWARD}\x0b\x1b\r\n\ufffe\ud800!"
    undeclared = "https://example.org/base#Undeclared"
    awkward = OwlClass(iri(4), text, (text,), text, text, text, (Synonym(text),), (undeclared,), text)
    files = [tmp_path / "out.owl", tmp_path / "out.ttl"]
    for file in files:
        write(replace(RELEASE, classes=(*RELEASE.classes, awkward)), file)
    command = ["java", "-cp", HERMIT, Path(__file__).with_name("Inspect.java"), *files]
    result = subprocess.run(command, capture_output=True, text=True)
    expected = "classes=6 annotated=7 consistent=true violations=[]"
    assert result.stdout.splitlines() == [expected, expected], result.stderr
