"""Figures in plain words, the same in the wizard and on the command line."""

from kpdesk.wording import counted
from kpdesk_ml.judging import FOLDS, LEAST_RECORDS, Comparison, Verdict

AMPLE = 100  # Labelled records. See the learning curve in docs/training.md.
_FEW_KEYPHRASES = 200

ON_THE_TRIAL = (
    "So that the test is fair, the new figures come from a trial copy that had not learnt from the records "
    "it was tested on. The new model itself learnt from them too."
)
CHANGES = {  # By the fields of `Comparison`.
    "gained": "Now finds",
    "lost": "Now misses",
    "mended": "Stops suggesting",
    "spoilt": "Now wrongly suggests",
}

_HEADLINES = {
    Verdict.BETTER: "The new model is better",
    Verdict.PROBABLY_BETTER: "The new model is probably better",
    Verdict.UNCLEAR: "The new model is not clearly better",
    Verdict.WORSE: "The new model is worse",
    Verdict.TOO_FEW: "Too few records to tell which model is better",
}


def points(share: float) -> int:
    return round(100 * share)


def headline(comparison: Comparison | None) -> str:
    return _HEADLINES[comparison.verdict if comparison else Verdict.TOO_FEW]


def would_cross_validation_help(comparison: Comparison | None, unseen: int) -> bool:
    is_open = comparison is None or comparison.verdict not in (Verdict.BETTER, Verdict.WORSE)
    return is_open and unseen >= LEAST_RECORDS and unseen > (comparison.records if comparison else 0)


def uncertainty(comparison: Comparison | None, unseen: int) -> str:
    """What the comparison shows, and how far it can be trusted. A point is a hundredth of F1."""
    if not unseen:
        return "The current model had learnt from all of these records already, so none can test it fairly."
    if comparison is None or comparison.verdict == Verdict.TOO_FEW:
        tested = f"Only {counted(comparison.records, 'record')}" if comparison else "No record"
        text = f"{tested} could be set aside for a test, and a fair one needs {LEAST_RECORDS}."
        if unseen < LEAST_RECORDS:
            text += f" Label at least {counted(LEAST_RECORDS - unseen, 'more record')} that the current model"
            text += " has not learnt from."
        return text
    _, low, high = map(points, comparison.gain)
    gain = points(comparison.new.hard.f1.value) - points(comparison.old.hard.f1.value)  # As in the table.
    records = counted(comparison.records, "record")
    change = (
        f"{'rose' if gain > 0 else 'fell'} by {counted(abs(gain), 'point')}" if gain else "hardly changed"
    )
    if comparison.verdict in (Verdict.BETTER, Verdict.WORSE):
        least, most = sorted((abs(low), abs(high)))
        spread = (
            f"{'gain' if low >= 0 else 'loss'} is very likely between {least} and {counted(most, 'point')}"
        )
    else:
        spread = f"change could be anything from a loss of {-low} to a gain of {counted(high, 'point')}"
    return f"On {records} set aside for the test, F1 {change}. On other records like them, the {spread}."


def on_amount(records: int, keyphrases: int, unseen: int) -> str:
    """How much more reviewing would help."""
    if not records:
        return "Review some records and finish each with Ctrl+Enter. About 25 are a good start."
    if not keyphrases:
        return "None of them has a keyphrase, so there is nothing to learn yet."
    if not unseen:
        return "The current model has learnt from all of these already. Finish some more records first."
    enough = FOLDS * LEAST_RECORDS + 1
    if records < enough:
        more = counted(enough - records, "more record")
        return f"Enough to try, but too few for a reliable test. Finishing {more} would help a lot."
    if keyphrases < _FEW_KEYPHRASES:
        held = counted(keyphrases, "keyphrase")
        return f"They hold only {held}. Finish more records: about {_FEW_KEYPHRASES} are a good start."
    if records < AMPLE:
        goal = AMPLE // 2 if records < 0.4 * AMPLE else AMPLE
        return f"Enough to learn from. It should do better still once you reach {goal}."
    return "Plenty to learn from. More records still help, but each one adds less."


def on_the_test(held_out: int, unseen: int) -> str:
    if held_out >= LEAST_RECORDS:
        return f"Up to {held_out:,} of them will be set aside to test the new model against the current one."
    if unseen >= LEAST_RECORDS:
        return "Too few can be set aside for a quick test of the new model. You will be offered a slower one."
    return (
        f"To test a new model, you need at least {LEAST_RECORDS} records that the current one has not learnt."
    )
