import json
from dataclasses import replace

import pytest

from models.network import load_network
from training.evaluate.cases import read_cases
from training.evaluate.reported import compare_reports, dimming
from training.evaluate.tables import print_cases
from training.evaluate.variants import WHOLE, variants

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def simulated_case_output(gaze_train, footage, tmp_path_factory):
    """The tables for one case, whose frames are named 1.png, 2.png and so on, past 10.png."""
    case = tmp_path_factory.mktemp("cases") / "simulated"
    case.mkdir()
    for name in ("calibration", "calibration.csv", "test"):
        (case / name).symlink_to(footage / name)
    (case / "truth.csv").symlink_to(footage / "test.csv")
    assert (case / "test/2.png").exists() and (case / "test/10.png").exists()
    screen = {"width_px": 1920, "height_px": 1080, "width_mm": 527, "height_mm": 296}
    (case / "screen.json").write_text(json.dumps(screen))
    return gaze_train("evaluate", "cases", case.parent, "--ablate")


def test_frames_are_counted_in_the_order_of_their_numbers(simulated_case_output, cells):
    error_percent, _ = cells(simulated_case_output, WHOLE)
    assert error_percent < 2


def test_every_ablation_gets_a_row(simulated_case_output, cells):
    errors_percent = {name: cells(simulated_case_output, name)[0] for name in variants(ablate=True)}
    assert len(errors_percent) == 11
    assert errors_percent["Without the network's gaze and features"] > errors_percent[WHOLE]


def test_real_webcam_cases_are_tracked_and_the_corrections_earn_their_place(real_data, cells, capsys):
    cases = list(read_cases(real_data / "cases"))
    network = load_network()
    ablations = variants(ablate=True)
    compared = {
        WHOLE: ablations[WHOLE],
        "Corrected": ablations["Without adapting the network"],
        "Plain": replace(ablations["Without either correction"], adapts_network=False),
    }
    scores = {name: [case.score(variant, network) for case in cases] for name, variant in compared.items()}
    print_cases([case.name for case in cases], scores)
    output = capsys.readouterr().out

    error_percent = cells(output, WHOLE)[-1]
    assert error_percent < 9
    # Adapting the network does some of the corrections' work, so each is judged against the step before it.
    assert cells(output, "Corrected")[-1] < 0.95 * cells(output, "Plain")[-1]
    assert error_percent < 0.95 * cells(output, "Corrected")[-1]
    least_confident, _, most_confident = cells(output, "By confidence")
    assert most_confident < least_confident


def test_a_real_sitting_in_dim_light_is_reported_as_worse_and_near_its_real_error(real_data, network, tmp_path):
    (tmp_path / "case").symlink_to(real_data / "cases/dim-1")
    [clear] = read_cases(tmp_path)
    [dimmed] = read_cases(tmp_path, dimming())
    found = compare_reports(clear, dimmed, network)
    assert found.dimmed_real > 1.2 * found.real
    assert found.dimmed_reported > 1.1 * found.reported
    assert found.dimmed_reported == pytest.approx(found.dimmed_real, rel=0.4)
