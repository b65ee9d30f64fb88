"""HESDK (Wu et al., section 3.2): noun phrases that an SVM picks, merged with a tagger's, then filtered."""

from collections.abc import Iterable, Mapping, Sequence

from sklearn.feature_extraction import FeatureHasher
from sklearn.svm import LinearSVC

from kpdesk_ml.preprocessing import is_content
from kpdesk_ml.spans import Example
from kpdesk_ml.tokens import tokenize
from kpdesk_ml.training.methods.features import Rarity
from kpdesk_ml.training.methods.parses import Parse

Offsets = tuple[int, int]

_MOST_WORDS = 15
_SVM_C = 0.5


def pick_phrases(
    training: Sequence[Example], texts: Sequence[str], parses: Mapping[str, Parse], rarity: Rarity
) -> list[list[Offsets]]:
    """The noun phrases of each text that look like those labelled in `training`."""
    known = [
        (features, span in example.spans)
        for example in training
        for span, features in _describe(parses[example.text], rarity).items()
    ]
    asked = [_describe(parses[text], rarity) for text in texts]
    answers = [labelled for _, labelled in known]
    if len(set(answers)) < 2 or not any(asked):
        return [list(phrases) if any(answers) else [] for phrases in asked]
    hasher = FeatureHasher(2**18, alternate_sign=False)
    table = hasher.transform([features for features, _ in known])
    svm = LinearSVC(C=_SVM_C, random_state=0).fit(table, answers)
    picked = iter(svm.predict(hasher.transform([f for phrases in asked for f in phrases.values()])))
    return [[span for span in phrases if next(picked)] for phrases in asked]


def merge(text: str, tagged: Iterable[Offsets], picked: Iterable[Offsets]) -> list[Offsets]:
    """Both kinds of span, which may overlap, less those that a rule rejects."""
    return sorted(span for span in {*tagged, *picked} if _is_plausible(text[span[0] : span[1]]))


def _describe(parse: Parse, rarity: Rarity) -> dict[Offsets, dict[str, float]]:
    tf_idf, described = rarity.tf_idf(parse), {}
    for phrase in parse.noun_phrases():
        words = [word.text.lower() for word in phrase if word.text != "-"] or ["-"]
        scores, rarities = [tf_idf[word] for word in words], list(map(rarity, words))
        length = sum(value**2 for value in rarities) ** 0.5 or 1
        described[phrase[0].start, phrase[-1].end] = {
            **{f"word={word}": value / length for word, value in zip(words, rarities, strict=True)},
            f"head={words[-1]}": 1,
            f"words={min(len(words), 5)}": 1,
            "mean": sum(scores) / len(scores),
            "highest": max(scores),
            "rarest": max(rarities) / rarity(""),
        }
    return described


def _is_plausible(phrase: str) -> bool:
    words = tokenize(phrase).words
    return (
        len(phrase) > 1
        and len(words) <= _MOST_WORDS
        and any(map(str.isalpha, phrase))
        and all(is_content(word) or word.isupper() or word in "()[]" for word in (words[0], words[-1]))
        and all(phrase.count(left) == phrase.count(right) for left, right in ("()", "[]"))
    )
