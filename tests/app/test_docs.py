import re
from pathlib import Path

from tests import sounds

DOCS = Path(__file__).parents[2] / "docs"


def test_the_python_example_runs(tmp_path, monkeypatch, capsys, spoken):
    monkeypatch.chdir(tmp_path)
    path = sounds.write_wav(tmp_path / "sounds" / "1.wav", spoken)
    [example] = re.findall(r"```python\n(.+?)```", (DOCS / "api.md").read_text(), re.DOTALL)
    exec(example)
    assert re.match(rf"{re.escape(str(path))} [\d.]+ [\d.]+ Speech\n", capsys.readouterr().out)


def test_links_between_pages_lead_somewhere():
    for page in (DOCS.parent / "README.md", *DOCS.glob("*.md")):
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
