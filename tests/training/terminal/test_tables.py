import math

from training.terminal.tables import mean_and_spread, print_table


def test_a_table_is_markdown_with_two_decimals_and_a_blank_for_nan(capsys):
    print_table("Error", ["a", "b", "c"], {"Ours": [1.234, math.nan, mean_and_spread([1, 3])]})
    assert capsys.readouterr().out.splitlines() == [
        "| Error | a | b | c |",
        "| --- | --- | --- | --- |",
        "| Ours | 1.23 |  | 2.00 ± 1.00 |",
        "",
    ]
