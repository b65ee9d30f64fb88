import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from kpdesk.errors import UserError
from kpdesk.models import MissingModel
from kpdesk.store import files, schema
from kpdesk.workspace import Workspace, backups
from kpdesk_ml.work import complete
from tests.projects import add, fill, shown


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def refused(path, message):
    before = path.read_bytes()
    with pytest.raises(UserError, match=message):
        Workspace.open(path, create=True)
    assert path.read_bytes() == before
    assert [other.name for other in path.parent.glob(f"{path.name}*")] == [path.name]


def test_the_migrations_build_the_schema(empty):
    def is_ours(name, *_):
        return not (name or "").startswith("search")

    context = MigrationContext.configure(empty._database.connection, opts={"include_name": is_ours})
    assert context.get_current_revision() == schema.REVISION
    assert compare_metadata(context, schema.metadata) == []


def test_a_closed_project_is_one_file_that_can_be_copied(sample, tmp_path):
    sample.accept_term("alert fatigue")
    sample.close()
    assert [path.name for path in tmp_path.iterdir()] == ["project.kpdesk"]
    with Workspace.open(shutil.copy(sample.path, tmp_path / "100% é #1.kpdesk")) as copy:
        assert (copy.review.count(), copy.ontology.count(), copy.highlighting.pending()) == (12, 1, 0)


@pytest.mark.parametrize("content", [b"", b"PMID- 1\nTI  - Not a project\n"])
def test_a_foreign_file_is_refused_untouched(tmp_path, content):
    (tmp_path / "x.kpdesk").write_bytes(content)
    refused(tmp_path / "x.kpdesk", "not a kpdesk project")


def test_another_programs_database_is_refused_untouched(tmp_path):
    execute(tmp_path / "x.kpdesk", "CREATE TABLE records (id)")
    refused(tmp_path / "x.kpdesk", "not a kpdesk project")


def test_a_project_from_a_newer_version_is_refused_untouched(empty):
    empty.close()
    execute(empty.path, "UPDATE alembic_version SET version_num = '9999'")
    refused(empty.path, "newer version")


def test_a_cut_project_is_called_damaged(sample):
    sample.close()
    sample.path.write_bytes(sample.path.read_bytes()[:30_000])
    refused(sample.path, "damaged.*backup")


def test_a_project_is_never_created_over_a_file_or_in_a_missing_folder(empty, tmp_path):
    with pytest.raises(UserError, match="exists already"):
        Workspace.create(empty.path)
    with pytest.raises(UserError, match="does not exist"):
        Workspace.create(tmp_path / "nowhere" / "x.kpdesk")


def test_a_full_disk_loses_only_the_action_that_it_refused(sample):
    sample.accept_term("alert fatigue")
    connection = sample._database.connection
    connection.exec_driver_sql("PRAGMA max_page_count = 1")  # SQLite then fails as it does on a full disk.
    phrases = [f"invented term {number}" for number in range(3000)]
    with pytest.raises(UserError, match="disk is full"):
        sample.terms.accept_phrases(phrases)
    assert sample.ontology.count() == 1
    connection.exec_driver_sql("PRAGMA max_page_count = 1000000")
    sample.terms.accept_phrases(phrases)
    assert sample.ontology.count() == 3001


def test_a_project_whose_model_is_missing_opens_and_says_what_to_do(sample):
    sample._database.put("settings", [{"name": "model", "value": "0123abcd"}])
    with Workspace.open(sample.path) as reopened:
        assert reopened.review.page(1).highlights
        with pytest.raises(MissingModel, match="switch to the bundled model"):
            complete(reopened.highlighting.highlight())


def test_two_workspaces_lose_no_update_and_repeat_no_id(empty):
    fill(empty, ["Alerts and order sets."], ["alerts", "order sets"])
    with Workspace.open(empty.path) as other:
        assert shown(other, 1)[0] == ("Alerts", "suggested")
        heard = []
        other.subscribe(heard.append)
        first = empty.accept_term("alert")
        assert other.accept_term("Alerts") == first
        assert other.accept_term("order set") == first + 1
        assert heard[0].everything
        empty.ontology.describe(first, definition="A message.")
        other.ontology.rename(first, "warning")
        empty.refresh()
        assert (empty.ontology.get(first).label, empty.ontology.get(first).definition) == (
            "warning",
            "A message.",
        )


def test_backups_roll_and_a_damaged_project_displaces_none(sample):
    assert sample.needs_backup()
    made = [sample.back_up() for _ in range(files.BACKUPS_KEPT + 2)]
    assert not sample.needs_backup()
    assert files.backups(sample.path) == made[:1:-1]
    sample.close()
    ((page,),) = execute(sample.path, "SELECT rootpage FROM sqlite_schema WHERE name = 'records'")
    with sample.path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    with pytest.raises(UserError, match="damaged"):
        files.back_up(sample.path)
    assert files.backups(sample.path) == made[:1:-1]


@pytest.mark.parametrize("is_readable", [True, False])
def test_a_restored_project_reuses_no_id_and_replaces_nothing(sample, is_readable):
    sample.accept_term("alert fatigue")
    sample.back_up()
    later = sample.accept_term("order set")
    sample.close()
    if not is_readable:
        sample.path.write_bytes(b"ruined")
    before = sample.path.read_bytes()
    with Workspace.open(backups.restore(sample.path, backups.list_backups(sample.path)[0])) as restored:
        assert [concept.label for concept in restored.ontology.own()] == ["alert fatigue"]
        assert restored.accept_term("reminder") > later
        assert restored.review.find("fatigue")
    assert sample.path.read_bytes() == before


@pytest.mark.parametrize("ending", ["", "raise RuntimeError('cut short')"])
def test_a_migration_follows_a_backup_and_is_all_or_nothing(empty, tmp_path, monkeypatch, ending):
    add(empty, {"title": "A title", "abstract": "An abstract."})
    empty.close()
    folder = shutil.copytree(files._MIGRATIONS, tmp_path / "migrations")
    (folder / "versions" / "later.py").write_text(
        f"from alembic import op\nrevision, down_revision = 'later', '{schema.REVISION}'\n"
        f"def upgrade():\n    op.execute('CREATE TABLE novelty (x)')\n    {ending}\n"
    )
    monkeypatch.setattr(files, "_MIGRATIONS", folder)
    monkeypatch.setattr(files, "REVISION", "later")
    if ending:
        with pytest.raises(RuntimeError):
            Workspace.open(empty.path)
    else:
        Workspace.open(empty.path).close()
    assert bool(execute(empty.path, "SELECT 1 FROM sqlite_schema WHERE name = 'novelty'")) == (not ending)
    (backup,) = files.backups(empty.path)
    assert execute(backup, "SELECT version_num, title FROM alembic_version, records") == [
        (schema.REVISION, "A title")
    ]


def test_opening_a_project_again_does_not_let_another_process_take_its_log_away(tmp_path):
    path = tmp_path / "twice.kpdesk"
    code = "import sqlite3, sys; c = sqlite3.connect(sys.argv[1]); print(*c.execute(sys.argv[2])); c.close()"
    count = [sys.executable, "-c", code, path, "SELECT count(*) FROM concepts"]
    with Workspace.create(path) as workspace:
        Workspace.open(path).close()
        subprocess.check_output(count)
        workspace.terms.accept_phrases(["alert fatigue"])
        assert subprocess.check_output(count, text=True).strip() == "(1,)"


def test_a_file_dialog_that_looks_into_the_project_costs_no_decision(empty):
    code = "import sqlite3, sys; c = sqlite3.connect(sys.argv[1]); print(*c.execute(sys.argv[2])); c.close()"
    count = [sys.executable, "-c", code, empty.path, "SELECT count(*) FROM concepts"]
    for path in empty.path.parent.iterdir():
        path.open("rb").close()
    subprocess.check_output(count)
    empty.accept_term("alert fatigue")
    assert subprocess.check_output(count, text=True).strip() == "(1,)"
