import subprocess
import sys

from tests.support.examples import ROOT


def test_tour_completes_without_writing_to_home(home):
    stdout = subprocess.check_output([sys.executable, ROOT / "docs/tour/tour.py"], text=True)
    assert (
        '"data":{"id":7,"title":"Field Notes, Volume 7","status":"available","shelf":"S3"}'
        in stdout
    )
    assert '"data":25' in stdout
    assert "tools/list -> books_book_" in stdout
    assert list(home.iterdir()) == []
