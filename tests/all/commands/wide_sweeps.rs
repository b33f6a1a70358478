//! A sweep too wide to hold gives the same figures as one that is held whole, which the library's always are.

use craftodds::{Options, Results};

use crate::support::*;

/// 1,500 results with 1,400 values each.
fn wide() -> String {
    custom("x = 2 * d700 + 1401 * (d2 - 1) - k") + "inputs = { k = 1 }\nvary = { k = '1..1500' }"
}

#[test]
fn outlines_give_the_same_figures_as_whole_distributions() {
    let (folder, questions) = (Folder::with("a.toml", wide()), ["p25(x)", "P(x > 9)"]);
    for (flag, options) in [("--exact", Options::exact()), ("--trials 9000", simulating(9_000))] {
        let whole = Results::find(&[load(&wide())], &questions, &options).unwrap();
        let printed =
            folder.run(&format!("run a.toml {flag} --ask 'p25(x)' --ask 'P(x > 9)' --format csv --wide")).ok();
        let mut table = csv::Reader::from_reader(printed.as_bytes());
        for (row, cell) in table.deserialize::<std::collections::HashMap<String, String>>().zip(&whole.cells) {
            let (row, odds) = (row.unwrap(), cell.odds.as_ref().unwrap());
            let x = &odds.metric("x").unwrap().all;
            let expected = [x.mean(), x.percentile(0.5), x.percentile(0.9), odds.answers[0].estimate()];
            for (column, expected) in ["mean(x)", "median(x)", "p90(x)", "p25(x)"].into_iter().zip(expected) {
                assert_eq!(row[column].parse::<f64>().unwrap(), expected.unwrap().value, "{column} of {}", cell.label);
            }
        }
    }
}

#[test]
fn every_value_of_a_wide_sweep_is_still_written() {
    let printed = Folder::with("a.toml", wide()).run("run a.toml --exact --format csv").ok();
    assert_eq!(printed.lines().filter(|line| line.contains(",x,all,chance,")).count(), 1_500 * 1_400);
}
