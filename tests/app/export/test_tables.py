import pandas as pd
import pytest


@pytest.mark.parametrize("name", ["area_results.csv", "quality.csv", "stimulus_fixations.csv"])
def test_typed_names_stay_text(export, hostile, name):
    texts = pd.read_csv(export("tables") / name).select_dtypes(exclude="number").to_numpy().ravel()
    assert f"'{hostile}" in texts
    assert not any(text.startswith("=") for text in texts)


def test_each_participants_viewings_are_numbered(export):
    fixations = pd.read_csv(export("tables") / "stimulus_fixations.csv", index_col="participant")
    assert fixations.loc["Zoë 1", "viewing"].tolist() == [1, 1, 2, 2]
    assert fixations.loc["Zoe1", "viewing"].tolist() == [1, 1]
