import pandas as pd

TWO_RECTANGLES = """stimulus,area,x_px,y_px
home.png,Ads,10,10
home.png,Ads,30,30
home.png,Ads,60,12
home.png,Ads,90,50
"""


def test_an_export_says_whom_it_left_out_and_writes_the_rest(command, record, tmp_path):
    in_first, between, in_second = (400, 400), (1000, 450), (1500, 800)
    points = [in_first] * 25 + [between] * 25 + [in_second] * 25
    record(tmp_path / "study/Monday/1", "Ann", points, shown={0: ("home.png", 96, 54, "a.png")})
    (record(tmp_path / "study/2", "Bo") / "recording.json").unlink()
    (tmp_path / "study/areas.csv").write_text(TWO_RECTANGLES)

    done = command("export", tmp_path / "study", "--format", "tables", "--out", tmp_path / "out")
    assert done.returncode == 0
    assert "Left out 2." in done.stderr
    assert done.stderr == (tmp_path / "out/notes on tables.txt").read_text("utf-8")
    table = pd.read_csv(tmp_path / "out/area_results.csv")
    assert table[["participant", "area", "visits"]].to_numpy().tolist() == [["Ann", "Ads", 2]]


def test_areas_are_refused_for_a_format_that_holds_none(command, tmp_path):
    done = command("export", tmp_path, "--format", "csv", "--areas", "areas.csv", "--out", tmp_path / "out")
    assert done.returncode == 1
    assert "The csv format holds no areas" in done.stderr
