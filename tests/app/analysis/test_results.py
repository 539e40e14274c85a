import cProfile
import pstats
from dataclasses import replace

from app.analysis.results import Choices, Results
from app.analysis.rules import Rules
from app.export.tables import TABLES


def test_ten_times_the_stimuli_and_areas_take_ten_times_the_calls(record, results_of, tmp_path):
    def count_calls(stimuli):
        study = tmp_path / str(stimuli)
        shown = {100 * number: (f"{number}.png", 96, 54, f"{number}.png") for number in range(stimuli)}
        record(study / "1", points=[(400, 400)] * 5 * stimuli, shown=shown)
        rows = [f"{number}.png,Logo,{corner}\n" for number in range(stimuli) for corner in ("0,0", "40,40")]
        (study / "areas.csv").write_text("stimulus,area,x_px,y_px\n" + "".join(rows))
        with cProfile.Profile() as profile:
            results = results_of(study)
            assert len(TABLES["area_results.csv"](results).rows) == stimuli
            assert results.notes() == []
        return pstats.Stats(profile).total_calls

    count_calls(1)  # It imports what is loaded on first use.
    assert count_calls(200) < 10.5 * count_calls(20)


def encode_tables(results):
    return {name: make(results).encode() for name, make in TABLES.items()}


def test_results_that_reuse_what_was_worked_out_equal_those_made_afresh(plant_study):
    results = plant_study(people=8, pictures=2).results()
    before = encode_tables(results)
    some = results.analysed[1::2]
    first, *others = results.areas
    areas = [replace(first, shapes_px=[first.shapes_px[0] + 200]), *others]
    choices = Choices(Rules(max_loss_percent=5))

    reused = results.with_recordings(some).with_choices(choices).with_areas(areas)
    afresh = Results(some).with_choices(choices).with_areas(areas)
    assert reused.left_out
    assert encode_tables(reused) == encode_tables(afresh) != before
