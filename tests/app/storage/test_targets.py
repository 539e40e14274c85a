import pytest

from app.sources.frame import Frame
from app.storage.targets import read_targets, target_at
from calibration.layout import CALIBRATION_TARGETS
from models.errors import UserError


@pytest.fixture
def read(tmp_path, screen):
    def write_and_read(text):
        (tmp_path / "targets.csv").write_bytes(text.encode())
        return {frame: tuple(point) for frame, point in read_targets(tmp_path / "targets.csv", screen).items()}

    return write_and_read


@pytest.mark.parametrize(
    "text",
    [
        "frame,x_px,y_px\n0,100.5,200\n2,1800,900\n",
        "\ufeffFrame;X_PX;Y_PX\r\n0;100,5;200\r\n;;\r\n2;1800;900\r\n",
        "Pilot, session 2\n\nframe\tx (px)\ty (px)\n0\t100.5\t200\n1\t\t\n2.0\t1800\t900",
        'y_px, note, frame, x_px\n900, "a, b", 2, 1.8e3\n200, , 0, "100,5"\n',
    ],
)
def test_files_as_people_save_them_read_alike(read, text):
    assert read(text) == {0: (100.5, 200), 2: (1800, 900)}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("", "lists no targets"),
        ("0,left,5", "Line 2 .* “left”"),
        ("#REF!,5,5", "Line 2 .* “#REF!”"),
        ("0,5,", "Line 2 .* lacks"),
        ("-1,5,5", "counted from 0"),
        ("0,3000,5", "off a 1920×1080 screen"),
        ("0,5,5\n0,6,6", "Line 3 .* second"),
        ('0,"1,200",5', "thousands or decimals"),
        ("0,100,5,200", "more cells"),
        ("0,0.1,0.9", "in pixels"),
    ],
)
def test_a_wrong_or_ambiguous_file_names_the_cause(read, rows, message):
    with pytest.raises(UserError, match=message):
        read("frame,x_px,y_px\n" + rows)


@pytest.mark.parametrize(
    ("size", "message"),
    [((100, 100), "like per cent"), ((960, 540), "scaled screen"), ((1366, 768), "another resolution")],
)
def test_targets_in_another_unit_are_refused(read, size, message):
    rows = [f"{frame},{x},{y}" for frame, (x, y) in enumerate((CALIBRATION_TARGETS * size).round())]
    with pytest.raises(UserError, match=message):
        read("\n".join(["frame,x_px,y_px", *rows]))


def test_timed_targets_hold_until_the_next_row_in_whatever_order_the_rows_are(tmp_path, screen):
    path = tmp_path / "log.csv"
    path.write_text("Time (ms);X px;Y px\n3000;1800;1000\n500;100;90\n1500;;\n1500;960;540\n2000;;\n")
    targets = read_targets(path, screen)
    found = [target_at(targets, Frame(0, time_ms, None)) for time_ms in (499, 500, 1499, 1500, 2500, 3999, 4000)]
    assert [None if each is None else each[0] for each in found] == [None, 100, 100, 960, None, 1800, None]
    with pytest.raises(UserError, match="Images have no times"):
        target_at(targets, Frame(0, 600, None, still=True))
