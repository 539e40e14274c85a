import re
import shutil

import pytest
from PIL import Image

from app.study.kinds import Kind
from app.study.study import Study


@pytest.fixture
def design_of(tmp_path, images):
    """Understands a typed design.csv, beside the three images and a tall one."""
    stimuli = shutil.copytree(images, tmp_path / "study/stimuli")
    (stimuli / "pages").mkdir()
    Image.new("RGB", (1440, 6000)).save(stimuli / "pages/Cafe\N{COMBINING ACUTE ACCENT}.png")
    (stimuli / "clip.MP4").touch()

    def understand(text):
        (tmp_path / "study/design.csv").write_text(text)
        return Study(tmp_path / "study").design

    return understand


def test_the_kind_and_the_ending_follow_from_the_other_cells(design_of):
    design = design_of(
        "stimulus,stimulus_2,text,choices,keep\n"
        ",,Welcome\n1 wide.png\n1 wide.png,2 tall.jpg\npages/Café.png\nclip.MP4\n,,Why?,a|b\n,,Buy it,,Video\n"
    )
    assert [trial.kind for trial in design.trials] == list(Kind)
    endings = [(trial.seconds, trial.keys) for trial in design.trials]
    assert endings == [(None, ("any",)), (5, ()), (5, ()), (None, ("any",)), (None, ()), (None, ()), (None, ())]


@pytest.mark.parametrize("name", ["PAGES\\café.PNG", "stimuli/pages/Café.png", "./pages/Café.png"])
def test_a_file_is_found_however_another_system_spells_it(design_of, name):
    (trial,) = design_of(f"stimulus\n{name}\n").trials
    assert trial.files[0].is_file() and trial.name == "Café.png"


@pytest.mark.parametrize(
    ("header", "row", "cause"),
    [
        ("stimulus", "gone.png", "needs “gone.png”"),
        ("stimulus", "../design.csv", "not in the folder"),
        ("kind,text", "movie,Hi", "“movie” in the column kind"),
        ("stimulus,text", "1 wide.png,A caption", "column text, which the kind “image” does not use"),
        ("stimulus,seconds", "1 wide.png,soon", "“soon” where a number should be"),
        ("stimulus,seconds", '1 wide.png,"1,500"', "thousands or decimals"),
        ("stimulus,seconds", "1 wide.png,0", "from 0.01 to 86,400"),
        ("stimulus,keys", "1 wide.png,escape", "key “escape”"),
        ("stimulus,pdf_page", "1 wide.png,2", "not a PDF"),
        ("kind,stimulus", "Side-by-side,1 wide.png", "two to four images"),
        ("text,choices", "Why?,Yes/No", "choices with \\| between"),
        ("text,choices", "Why?,a|a", "same choice twice"),
        ("text,scale,choices", "Why?,4,a|b|c", "spread evenly"),
        ("text,scale", "Why?,4.5", "whole number"),
        ("text,block", ",A", "no stimulus and no text"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(design_of, header, row, cause):
    design = design_of(f"{header}\n{row}\n")
    assert not design.trials
    assert re.match(f"Trial 1 .*{cause}", design.faults[0])


def test_own_columns_make_the_condition_unless_there_is_one(design_of):
    (trial,) = design_of("text,emotion,size\nHi,happy,large\n").trials
    assert (trial.condition, trial.columns) == ("happy, large", {"emotion": "happy", "size": "large"})
    (trial,) = design_of("text,emotion,Condition\nHi,happy,B\n").trials
    assert (trial.condition, trial.columns) == ("B", {"emotion": "happy"})
