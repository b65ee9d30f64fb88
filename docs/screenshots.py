"""Regenerates the manual's screenshots from the sample: python docs/screenshots.py"""

import os
import tempfile
from pathlib import Path

IMAGES = Path(__file__).with_name("images")
TERMS = 14


def main() -> None:
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication, QDialog

    from kpdesk.ui import app, theme

    window = app.start(None)
    window.showNormal()
    window.resize(1280, 760)

    def settle() -> None:
        QTest.qWait(300)
        while window.desk and (window.desk.session.tasks or window.desk.session.is_catching_up):
            QTest.qWait(300)

    def save(name: str, widget=window) -> None:
        settle()
        widget.grab().save(str(IMAGES / f"{name}.png"), quality=0)

    def dialog() -> QDialog:
        settle()
        return [child for child in window.findChildren(QDialog) if child.isVisible()][-1]

    window.open_sample()
    settle()
    desk, workspace = window.desk, window.desk.session.workspace
    desk.dismiss()
    review = desk.current
    workspace.accept_term("electronic health record")
    review.records.select(1)
    for name in ("accept", "accept", "keep", "accept", "reject"):
        review.keys[name].trigger()
    save("review")
    theme.apply("dark")
    save("review-dark")
    theme.apply("light")

    terms = desk.show_view("terms")
    for _ in range(4):
        terms.keys["accept"].trigger()
    save("terms")
    terms.multi_word.click()
    for _ in range(TERMS):
        terms.keys["accept"].trigger()

    ontology = desk.show_view("ontology")
    settle()
    ontology.propose.trigger()
    QTest.keyClick(dialog(), "\r")
    ontology.show_concept(workspace.accept_term("clinical decision support system"))
    QTest.qWait(2000)
    save("ontology")

    window.export("owl")
    QTest.keyClick(dialog(), "\r")
    save("export", dialog())
    dialog().close()

    desk.show_view("review")
    for _ in range(workspace.review.count()):
        review.keys["finish"].trigger()
    window.improve()
    save("wizard", dialog())
    window.close()
    QApplication.processEvents()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"KPDESK_HOME": home, "QT_QPA_PLATFORM": "offscreen", "QT_SCALE_FACTOR": "1.25"}
        main()
