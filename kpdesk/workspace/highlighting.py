"""Keeps what is computed from the records up to date: first the suggestions, then the term counts."""

from collections.abc import Generator
from itertools import islice
from pathlib import Path

from kpdesk import models
from kpdesk.store import records, suggestions
from kpdesk.terms import index
from kpdesk.terms.counting import Census
from kpdesk.terms.index import TermIndex
from kpdesk.terms.phrases import parse
from kpdesk.terms.values import SPLIT, Status
from kpdesk.workspace.project import NO_INDEX, Project
from kpdesk_ml.manifest import Manifest
from kpdesk_ml.spans import Step

FLOOR = 0.15  # Suggestions are stored down to here, so that the slider never needs the model.

_FIRST_BATCH, _BATCH = 16, 256


class Highlighting:
    def __init__(self, project: Project) -> None:
        self._project, self._database = project, project.database

    @property
    def model_id(self) -> str | None:
        """None for the bundled model."""
        model_id: str | None = self._database.setting("model")
        return model_id

    @property
    def model_folder(self) -> Path:
        return models.folder_of(self.model_id)

    def use_model(self, model_id: str | None) -> None:
        """Switches models. `highlight` then replaces the suggestions; decisions are untouched."""
        manifest = Manifest.read(models.folder_of(model_id))
        with self._project.edit(f"Use the model “{manifest.name}”", {"view": "models"}) as edit:
            edit.set("model", model_id)

    @property
    def model_threshold(self) -> float:
        """The default threshold of the model that last highlighted. It is known even if the model is gone."""
        return float(self._database.memo("model threshold", 0.5))

    @property
    def threshold(self) -> float:
        """Where the curator's confidence slider stands."""
        return float(self._database.memo("threshold", 0) or self.model_threshold)

    @threshold.setter
    def threshold(self, value: float) -> None:
        self._database.remember("threshold", value)

    def pending(self) -> int:
        """How many records the project's model has yet to highlight."""
        done = suggestions.done_count(self._database, Manifest.read(self.model_folder).id)
        return records.last_id(self._database) - done

    def highlight(self, threads: int | None = None) -> Generator[Step, None, int]:
        """Highlights what is pending, the record that the curator is reading first. It can stop anywhere."""
        from kpdesk_ml.loading import load_tagger

        model_id, folder = self.model_id, self.model_folder
        stamp = Manifest.read(folder).id
        pending = suggestions.pending(self._database, stamp)
        waiting = set(pending)
        if not waiting:
            return 0
        tagger = load_tagger(folder, threads)
        if tagger.threshold != self.model_threshold:
            self._database.remember("model threshold", tagger.threshold)
            self.threshold = 0
        total, size = records.last_id(self._database), _FIRST_BATCH
        queue = (id for id in pending if id in waiting)
        while waiting and self.model_id == model_id:
            reading = self._database.memo("record", 1)
            batch = [id for id in range(reading, reading + _FIRST_BATCH) if id in waiting]
            waiting.difference_update(batch)
            batch += islice(queue, size - len(batch))
            waiting.difference_update(batch)
            texts = records.texts_of(self._database, batch)
            suggestions.put(self._database, stamp, texts, tagger.tag(list(texts.values()), FLOOR))
            size = _BATCH
            yield Step("Highlighting", total - len(waiting), total)
        self._project.refresh()
        return len(pending) - len(waiting)

    def _stamp(self) -> list[int]:
        return [index.VERSION, records.last_id(self._database), self._database.memo("highlighted", 0)]

    def _is_counted(self) -> bool:
        is_current: bool = self._database.memo("counted", {}).get("stamp") == self._stamp()
        return is_current and self._project.index is not NO_INDEX

    def _uncounted(self) -> list[str]:
        """Labels and synonyms that nobody has looked for in the records."""
        known = self._project.index
        return [
            claim.label
            for key, standing in self._project.lexicon.decided()
            if standing.status >= Status.SYNONYM and key not in known.rows and key not in known.absent
            for claim in self._project.lexicon.claims(key)
            if not key.startswith(SPLIT)
        ]

    def needs_counting(self) -> bool:
        return bool(records.last_id(self._database) or self._project.index.keys) and (
            not self._is_counted() or bool(self._uncounted())
        )

    def count_terms(self) -> Generator[Step, None, None]:
        """Brings the term index up to date, if it is not."""
        self._project.refresh()
        if not self.needs_counting():
            return
        stamp, last = self._stamp(), records.last_id(self._database)
        census, counted = Census(), []
        lexicon = self._project.lexicon
        decided = [key for key, standing in lexicon.decided() if standing.status >= Status.SYNONYM]
        claims = [claim for key in decided for claim in lexicon.claims(key)]
        wanted = {parse(claim.label): claim.label for claim in claims}
        if self._is_counted():  # Only new labels are missing.
            counted = list(self._project.index.all_variants())
            sought = {parse(label): label for label in self._uncounted()}
        else:
            sought, threshold = wanted, self.model_threshold
            for after in range(0, last, records.PAGE):
                page = range(after + 1, min(after + records.PAGE, last) + 1)
                texts = records.texts_of(self._database, page)
                for id, spans in suggestions.of(self._database, list(texts)).items():
                    census.note_suggestions(texts[id], [span for span in spans if span[2] >= threshold])
                yield Step("Counting terms", after // 3, last)
        for phrase, label in sought.items():
            census.look_for(phrase, label)
        for id, text in records.texts(self._database, last):
            census.count(id, text)
            if id % records.PAGE == 0:
                yield Step("Counting terms", (last + 2 * id) // 3, last)
        variants = {variant.phrase: variant for variant in (*census.variants(), *counted)}
        data = TermIndex.build(list(variants.values()), [*decided, *(p.key for p in wanted)]).to_bytes()
        with self._database.writing():
            self._database.put("caches", [{"name": f"terms {index.VERSION}", "data": data}])
            self._database.remember("counted", {"stamp": stamp, "number": self._database.count_up("counts")})
        self._project.refresh()
