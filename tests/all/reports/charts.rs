//! What the charts show, read back from their SVG.

use crate::support::*;

const BLUE: &str = "#0072B2";
const AMBER: &str = "#E69F00";

/// The length of a tick mark.
const TICK: f64 = 4.0;

struct Drawing<'a>(roxmltree::Document<'a>);

fn number(node: roxmltree::Node, name: &str) -> f64 {
    node.attribute(name).unwrap().parse().unwrap()
}

fn corners(node: roxmltree::Node) -> Vec<(f64, f64)> {
    let corner = |pair: &str| pair.split_once(',').map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).unwrap();
    node.attribute("points").unwrap().split_whitespace().map(corner).collect()
}

impl<'a> Drawing<'a> {
    fn of(svg: &'a str) -> Self {
        Self(roxmltree::Document::parse(svg).unwrap())
    }

    fn all(&self, tag: &'static str) -> impl Iterator<Item = roxmltree::Node<'_, 'a>> {
        self.0.descendants().filter(move |node| node.has_tag_name(tag))
    }

    fn text(&self, words: &str) -> roxmltree::Node<'_, 'a> {
        self.all("text").find(|text| text.text().unwrap().trim() == words).unwrap_or_else(|| panic!("no {words:?}"))
    }

    fn words(&self) -> String {
        self.all("text").map(|text| text.text().unwrap().trim()).collect::<Vec<_>>().join(" ")
    }

    /// The words on the line of this y, from the left.
    fn line_at(&self, y: f64) -> Vec<&str> {
        let mut texts: Vec<_> = self.all("text").filter(|text| number(*text, "y") == y).collect();
        texts.sort_by(|a, b| number(*a, "x").total_cmp(&number(*b, "x")));
        texts.iter().map(|text| text.text().unwrap().trim()).collect()
    }

    fn bars(&self, colour: &'static str) -> impl Iterator<Item = roxmltree::Node<'_, 'a>> {
        self.all("rect").filter(move |rect| rect.attribute("fill") == Some(colour))
    }

    fn curves(&self) -> usize {
        self.all("polyline").filter(|line| line.attribute("stroke-width") == Some("2")).count()
    }

    /// Where each tick mark starts that has this width and height.
    fn ticks(&self, size: (f64, f64)) -> Vec<(f64, f64)> {
        let lines = self.all("polyline").map(corners);
        lines.filter(|ends| (ends[1].0 - ends[0].0, ends[1].1 - ends[0].1) == size).map(|ends| ends[0]).collect()
    }
}

fn charts_in(folder: &Folder, name: &str) -> Vec<String> {
    files_in(&folder.path(name)).into_keys().filter(|name| name.ends_with(".svg")).collect()
}

#[test]
fn every_column_has_its_value_below_its_chance_above_and_a_tick_over_it() {
    let folder = Folder::reporting(&[&(custom("x = count(4d6 >= 5)") + "metrics.x = 'potency'")]);
    let svg = folder.read("out/a/potency.svg");
    let chart = Drawing::of(&svg);
    let top_tick = chart.ticks((TICK, 0.0)).iter().map(|(_, y)| *y).fold(f64::INFINITY, f64::min);
    assert_eq!(chart.bars(BLUE).count(), 5);
    for (bar, value) in chart.bars(BLUE).zip(0..) {
        let middle = number(bar, "x") + number(bar, "width") / 2.0;
        let label = value.to_string();
        let figure = format!("{:.0}%", 100.0 * hits(4, 1.0 / 3.0, value));
        let is_over = |words: &str| {
            chart
                .all("text")
                .any(|text| text.text().unwrap().trim() == words && (number(text, "x") - middle).abs() <= 1.0)
        };
        assert!(is_over(&label) && is_over(&figure) && number(bar, "y") >= top_tick, "{label}: {figure}");
    }
    assert!(chart.text("Chance").attribute("transform").unwrap().starts_with("rotate(270"));
}

#[test]
fn values_that_are_unevenly_spaced_each_have_their_label() {
    let game = custom("x = match d12 { 1..5 => 0, 6..8 => 4, 9..11 => 5, _ => 300 }") + "metrics.x = 'time'";
    let svg = Folder::reporting(&[&game]).read("out/a/time.svg");
    let chart = Drawing::of(&svg);
    assert_eq!(chart.line_at(number(chart.text("42%"), "y")), ["0", "42%"]);
    assert_eq!(chart.line_at(number(chart.text("8%"), "y")), ["300", "8%"]);
}

#[test]
fn no_game_lies_past_the_last_tick_or_shares_a_colour() {
    let folder = Folder::with_our_scenarios();
    folder.run("report scenarios/novice-to-master --out out --exact").ok();
    let svg = folder.read("out/risk-and-time.svg");
    let chart = Drawing::of(&svg);
    let ticks = chart.ticks((0.0, TICK));
    let places =
        chart.all("circle").map(|disc| number(disc, "cx")).chain(chart.all("polygon").map(|shape| corners(shape)[0].0));
    let places: Vec<f64> = places.collect();
    assert!(places.len() == 5 && places.iter().all(|x| (ticks[0].0..ticks[ticks.len() - 1].0).contains(x)));
    assert_says(
        &chart.words(),
        &["Shadowrun", "Exalted", "Asmythe", "Mythmaster", "Burning Wheel", "One item of each"],
    );

    let svg = folder.read("out/growth.svg");
    let growth = Drawing::of(&svg);
    let lines = growth.all("polyline").filter(|line| line.attribute("stroke-width") == Some("2"));
    let channels =
        |line: roxmltree::Node| u32::from_str_radix(&line.attribute("stroke").unwrap()[1..], 16).unwrap().to_be_bytes();
    let colours: Vec<[u8; 4]> = lines.map(channels).collect();
    let blues = colours.iter().filter(|[_, red, green, blue]| blue > red && blue > green).count();
    assert_eq!((colours.len(), blues), (5, 1));
}

fn crafters(sides: [i32; 3]) -> String {
    let names = ["Novice", "Adept", "Master"].into_iter().zip(sides);
    let variants: String = names.map(|(name, sides)| variant(name, &format!("sides = {sides}"))).collect();
    custom("x = d(sides)") + "metrics.x = 'potency'" + &variants
}

#[test]
fn curves_that_would_hide_each_other_are_drawn_once() {
    let folder = Folder::reporting(&[&crafters([6, 6, 6]), &crafters([4, 8, 8]), &crafters([998, 999, 1000])]);
    for (scenario, curves, legend) in
        [("a", 1, "The same for all"), ("b", 2, "Adept and Master (the same)"), ("c", 1, "Nearly the same for all")]
    {
        let svg = folder.read(&format!("out/{scenario}/overlaid-1.svg"));
        let chart = Drawing::of(&svg);
        assert!(chart.curves() == curves && chart.words().contains(legend), "{}", chart.words());
    }
}

#[test]
fn a_legend_reads_in_the_scenarios_order() {
    let svg = Folder::reporting(&[&crafters([4, 6, 8])]).read("out/a/overlaid-1.svg");
    let chart = Drawing::of(&svg);
    assert_eq!(chart.line_at(number(chart.text("Novice"), "y")), ["Novice", "Adept", "Master"]);
}

#[test]
fn curves_that_there_is_no_room_for_are_owned_up_to() {
    let variants: String = (1..=8).map(|size| variant(&format!("No. {size}"), &format!("size = {size}"))).collect();
    let game = custom("if d100 > size * n { end lost }") + "vary.n = '1..9'" + &variants;
    assert_says(
        &Drawing::of(&Folder::reporting(&[&game]).read("out/a/sweep-1.svg")).words(),
        &["only 6 of the 8 curves"],
    );
}

#[test]
fn two_bars_a_flat_line_and_a_copy_are_not_drawn() {
    let two_bars = custom("x = d2\nif d6 == 1 { end lost }") + "metrics.x = 'potency'";
    let copy = custom("x = count(3d6 >= 5); y = 50 * x") + "metrics = { x = 'time', y = 'cost' }";
    let flat = custom("x = 1000 + n") + "metrics.x = 'time'\nvary.n = '1..9'";
    let folder = Folder::reporting(&[&two_bars, &copy, &flat]);
    assert_eq!(charts_in(&folder, "out"), ["b/time.svg"]);
}

#[test]
fn rows_with_the_same_prices_share_their_charts() {
    let rows = "[tables.triggers]\necho = { like = 'contact', drams = 1 }\namber = { like = 'contact', drams = 1 }";
    let folder = Folder::with("a.toml", format!("{FIREBALL}{rows}"));
    folder.run("balance a.toml --chart a.svg").ok();
    let words = Drawing::of(&folder.read("a.svg")).words();
    assert_says(&words, &["Echo and Amber, each priced in drain", "Echo and Amber, each priced in drams"]);
    assert_eq!(words.matches("priced in").count(), 2);
}

#[test]
fn the_bar_of_success_is_the_headlines() {
    let game = custom("x = d20\nif x > 17 { end masterwork as success }\nif x <= 7 { end failed }");
    let folder = Folder::reporting(&[&game]);
    assert_says(&folder.read("out/a/README.md"), &["Success: 65%"]);
    let svg = folder.read("out/a/outcomes.svg");
    let chart = Drawing::of(&svg);
    assert_eq!(chart.line_at(number(chart.text("Success"), "y")), ["Success", "65%"]);
    assert_eq!(chart.line_at(number(chart.text("15%"), "y")), ["of which masterwork", "15%"]);
}

#[test]
fn flawed_results_show_among_variants_and_keep_their_colour() {
    let game = custom("x = d10\nif x <= n { end dented as flawed }\nif x == 10 { end failed }");
    let variants = game.clone() + &variant("Rough", "n = 4") + &variant("Neat", "n = 2");
    let folder = Folder::reporting(&[&(game.clone() + "inputs.n = 4"), &variants, &(game + "vary.n = '1..5'")]);
    assert_says(&folder.read("out/b/README.md"), &["| success | flawed |", "| Rough | 50% | 40% |"]);
    assert_says(&folder.run("run in/b.toml --exact").ok(), &["success flawed", "Neat 70% 20%"]);

    let svg = folder.read("out/a/outcomes.svg");
    let single = Drawing::of(&svg);
    let [bar] = single.bars(AMBER).collect::<Vec<_>>()[..] else { panic!("one bar is flawed") };
    assert_close(number(bar, "y") + number(bar, "height") / 2.0, number(single.text("Dented (flawed)"), "y"), 1.0);
    // The legend's swatch, and a part of each variant's bar.
    assert_eq!(Drawing::of(&folder.read("out/b/sweep-1.svg")).bars(AMBER).count(), 3);
    assert_says(&folder.read("out/c/sweep-1.svg"), &["Flawed", &format!("stroke=\"{AMBER}\"")]);
    assert_says(&folder.read("out/index.html"), &[&format!(".flawed {{ --kind: {}; }}", AMBER.to_lowercase())]);
}

#[test]
fn every_heat_map_is_drawn_or_owned_up_to() {
    let sweep = |planes: i32| {
        custom("if d100 > 2 * plane + a * b { end lost }")
            + &format!("vary = {{ plane = '1..{planes}', a = '1..3', b = '1..3' }}")
    };
    let folder = Folder::reporting(&[&sweep(12), &sweep(30)]);
    assert_eq!([charts_in(&folder, "out/a").len(), charts_in(&folder, "out/b").len()], [12, 24]);
    assert_says(&folder.read("out/b/README.md"), &["the first 24 of 30 heat maps"]);
}

#[test]
fn a_long_name_is_broken_between_its_words() {
    let name = "The apprentice of the great and terrible wizard of the northern wastes in her second year";
    let game = custom("x = d10\nif x <= n { end dented as flawed }\nif x == 10 { end failed }");
    let folder = Folder::reporting(&[&(game + &variant(name, "n = 4") + &variant("Neat", "n = 2"))]);
    let words = Drawing::of(&folder.read("out/a/sweep-1.svg")).words().replace('…', "");
    let shown = between(&words, "100% ", " Chance");
    assert!(
        shown.ends_with("second year") && shown.split(' ').all(|word| name.split(' ').any(|own| own == word)),
        "{shown}"
    );
}

/// The system's fonts are those that fontconfig names.
#[cfg(target_os = "linux")]
#[test]
fn png_takes_missing_letters_from_the_systems_fonts_or_says_that_it_cannot() {
    // DejaVu Serif has this mathematical italic letter, and DejaVu Sans doesn't.
    let folder = Folder::with("a.toml", format!("title = 'First \u{1D434} fire'\n{FIREBALL}"));
    folder.write("fonts.conf", format!("<fontconfig><dir>{}</dir></fontconfig>", folder.path("fonts").display()));
    let draw =
        |command: &str| Output::of(folder.command(command).env("FONTCONFIG_FILE", folder.path("fonts.conf"))).err;
    for command in ["sensitivity a.toml --chart boxes.png", "report a.toml --exact --png --out out"] {
        assert_says(&draw(command), &["empty boxes", "U+1D434", "use SVG"]);
    }
    folder.write("fonts/serif.ttf", dejavu::serif::regular());
    assert_eq!(draw("sensitivity a.toml --chart letters.png"), "Wrote letters.png\n");
    let pictures = files_in(&folder.path(""));
    assert_ne!(pictures["boxes.png"], pictures["letters.png"]);
}
