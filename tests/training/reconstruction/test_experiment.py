import json

import pytest

BASELINES = "knn", "svr", "llr", "llr-tri", "alr"


@pytest.mark.slow
def test_on_real_people_the_regularised_method_beats_every_baseline(gaze_train, real_data, tmp_path):
    output = gaze_train("evaluate", "reconstruction", real_data / "ut-multiview", "--json", "--plots", tmp_path)
    table = json.loads(output)
    for features, lead_over_llr in (("30-D", 0.12), ("64-D", 0.17)):
        errors_deg = table[features]
        assert errors_deg["metric-regularized"] < min(errors_deg[name] for name in BASELINES)
        assert errors_deg["metric-regularized"] < (1 - lead_over_llr) * errors_deg["llr"]
        assert errors_deg["llr"] < 1.18  # The lead does not come from a poor baseline.
    assert {path.name for path in tmp_path.glob("*.png")} == {"affinities.png", "lambda.png"}
