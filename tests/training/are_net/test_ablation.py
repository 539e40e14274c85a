import numpy as np
import pytest

from training.are_net.ablation import Ablation
from training.are_net.tables import print_ablation

NETWORKS = "Single Eye", "AR-Net", "ARE-Net"


def test_the_papers_order_holds_only_where_each_network_beats_the_one_before(cells, capsys):
    tests = {"in order": (7, 6, 5), "reversed": (5, 6, 7), "last two swapped": (7, 5, 6), "level": (7, 6, 6)}
    errors_deg = {
        test: {network: [error_deg] for network, error_deg in zip(NETWORKS, errors, strict=True)}
        for test, errors in tests.items()
    }
    print_ablation(Ablation(errors_deg, by_choice={}, one_eye_deg=[np.zeros((2, 4))]))
    assert cells(capsys.readouterr().out, "The paper's order holds", str) == ["yes", "no", "no", "no"]


@pytest.mark.slow
def test_the_ablation_judges_the_order_of_the_networks_that_it_trains(gaze_train, cells, rendered_set, tmp_path):
    tiny_run = "--width", 4, "--steps", 2, "--seeds", 1, "--people", 2
    output = gaze_train("evaluate", "ablation", rendered_set, "--out", tmp_path, *tiny_run)

    def clean_error_deg(network):
        mean, _ = cells(output, network, str)[0].split(" ± ")
        return float(mean)

    single_eye, ar_net, are_net = (clean_error_deg(network) for network in NETWORKS)
    verdict, _ = cells(output, "The paper's order holds", str)
    assert verdict == ("yes" if are_net < ar_net < single_eye else "no")
