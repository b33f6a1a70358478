//! What an axis covers. Plotters chooses the step between ticks and places every value; this widens its range so
//! that no figure lies beyond the last tick, and words the labels.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, DiscreteRanged, KeyPointHint, Ranged};
use plotters::coord::types::RangedCoordf64;

use super::lettering::LABEL;
use super::scale::{Scale, Unit};

/// The least space between two labels along an axis.
pub const LABEL_GAP: i32 = 8;

/// The most ticks along the bottom and up the side. With fewer than the least, plotters may find no step.
const MOST_ACROSS: usize = 11;
const MOST_UP: usize = 6;
const LEAST_TICKS: usize = 3;

/// A value that is this near to a tick, in steps, is on it.
const ON_A_TICK: f64 = 1e-6;

/// Values that are closer than this are one value.
const NO_SPREAD: f64 = 1e-12;

/// The widest that a name beside or below an axis may be, and the most lines that it may take.
const NAME_ROOM: i32 = 140;
const NAME_LINES: usize = 3;

const HOURS_A_YEAR: f64 = 24.0 * 365.0;
const TIMES: [(f64, &str); 11] = [
    (1.0 / 3600.0, "1 second"),
    (1.0 / 60.0, "1 minute"),
    (1.0 / 6.0, "10 minutes"),
    (1.0, "1 hour"),
    (6.0, "6 hours"),
    (24.0, "1 day"),
    (24.0 * 7.0, "7 days"),
    (24.0 * 30.0, "30 days"),
    (HOURS_A_YEAR, "1 year"),
    (HOURS_A_YEAR * 10.0, "10 years"),
    (HOURS_A_YEAR * 100.0, "100 years"),
];

#[derive(Clone)]
pub struct Tick {
    pub at: f64,
    pub lines: Vec<String>,
}

#[derive(Clone)]
pub struct Extent {
    /// From the left, or from the bottom.
    range: Range<f64>,
    pub ticks: Vec<Tick>,
    pub title: String,
    /// Whether its labels read upwards, for want of room.
    pub is_upright: bool,
}

/// The least and the greatest of the values that are finite.
pub fn ends(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.map(|value| (value, value)).reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
}

/// Ticks at each multiple of `step` from `first` to `last`.
struct Steps {
    step: f64,
    first: i64,
    last: i64,
}

impl Steps {
    fn over(scale: &Scale, values: &[f64], most_ticks: usize) -> Self {
        let (low, high) = match ends(values.iter().copied()) {
            Some((low, high)) if high - low > NO_SPREAD * high.abs().max(1.0) => (low, high),
            Some((only, _)) if only.abs() > NO_SPREAD => (only.min(0.0), only.max(0.0)),
            _ => (0.0, 1.0),
        };
        let points = RangedCoordf64::from(0.0..high - low).key_points(most_ticks);
        let step = points.get(1).copied().unwrap_or(high - low);
        let is_whole = scale.unit == Unit::Amount && values.iter().all(|value| value.fract() == 0.0);
        let step = if is_whole { step.max(1.0) } else { step };
        Self { step, first: (low / step + ON_A_TICK).floor() as i64, last: (high / step - ON_A_TICK).ceil() as i64 }
    }

    /// Whether their labels stand well apart along an axis of this length. The widest label is at one end.
    fn have_room(&self, scale: &Scale, length: i32) -> bool {
        let gap = length / (self.last - self.first).max(1) as i32;
        let fits = |steps: i64| LABEL.width(&scale.tick(steps, self.step)) + 2 * LABEL_GAP <= gap;
        gap > 2 * LABEL_GAP && fits(self.last) && fits(self.first)
    }

    fn extent(&self, scale: &Scale) -> Extent {
        let at = |steps: i64| steps as f64 * self.step;
        let tick = |steps: i64| Tick { at: at(steps), lines: vec![scale.tick(steps, self.step)] };
        Extent::new(&scale.title, at(self.first)..at(self.last), (self.first..=self.last).map(tick).collect())
    }
}

impl Extent {
    fn new(title: &str, range: Range<f64>, ticks: Vec<Tick>) -> Self {
        Self { range, ticks, title: title.to_owned(), is_upright: false }
    }

    /// For the side of a plot.
    pub fn up(scale: &Scale, values: &[f64]) -> Self {
        Self::numbers(scale, values, MOST_UP)
    }

    /// For the bottom of a plot that is so wide, with as many ticks as have room for their labels.
    pub fn across(scale: &Scale, values: &[f64], room: i32) -> Self {
        match &scale.unit {
            Unit::Named(names) => Self::columns(&scale.title, names, room),
            Unit::Time => Self::times(&scale.title, values, room),
            _ => {
                let mut choices = (LEAST_TICKS..=MOST_ACROSS).rev().map(|most| Steps::over(scale, values, most));
                let steps = choices.find(|steps| steps.have_room(scale, room));
                steps.unwrap_or_else(|| Steps::over(scale, values, LEAST_TICKS)).extent(scale).thinned(room)
            }
        }
    }

    /// Round ticks, from one at or below the least value to one at or above the greatest.
    pub fn numbers(scale: &Scale, values: &[f64], most_ticks: usize) -> Self {
        Steps::over(scale, values, most_ticks).extent(scale)
    }

    /// Ticks at the spans of time that people think in. The values are powers of ten of hours.
    fn times(title: &str, values: &[f64], room: i32) -> Self {
        let (low, high) = ends(values.iter().copied()).unwrap_or_default();
        let named = TIMES.map(|(hours, name)| Tick { at: hours.log10(), lines: vec![name.to_owned()] });
        let ages = (3..=high.ceil() as i32)
            .map(|power| Tick { at: HOURS_A_YEAR.log10() + f64::from(power), lines: vec![format!("1e{power} years")] });
        let all: Vec<Tick> = named.into_iter().chain(ages).collect();
        let first = all.iter().rposition(|tick| tick.at <= low).unwrap_or(0).min(all.len() - 2);
        let last = all.iter().position(|tick| tick.at >= high).unwrap_or(all.len() - 1).max(first + 1);
        Self::new(title, all[first].at.min(low)..all[last].at, all[first..=last].to_vec()).thinned(room)
    }

    /// A slot for each name, from the left. The slot of the name at position `n` has its middle at `n`.
    pub fn columns(title: &str, names: &[String], room: i32) -> Self {
        let slot = room / names.len().max(1) as i32;
        let words_fit = LABEL.widest(names.iter().flat_map(|name| name.split(' '))) + LABEL_GAP / 2 <= slot;
        let are_numbers = names.iter().all(|name| !name.contains(char::is_alphabetic));
        let range = -0.5..names.len() as f64 - 0.5;
        if words_fit {
            Self::new(title, range, named_ticks(names, slot - LABEL_GAP / 2, 1))
        } else if are_numbers {
            let every = slots_for(LABEL.widest(names) + LABEL_GAP, names.len(), room);
            Self::new(title, range, named_ticks(names, NAME_ROOM, every))
        } else {
            let lines = named_ticks(names, NAME_ROOM, 1).iter().map(|tick| tick.lines.len()).max().unwrap_or(1);
            let every = slots_for(lines as i32 * LABEL.size, names.len(), room);
            Self { is_upright: true, ..Self::new(title, range, named_ticks(names, NAME_ROOM, every)) }
        }
    }

    /// A slot for each name, from the top, with a label for every so many.
    pub fn rows(title: &str, names: &[String], every: usize) -> Self {
        Self::new(title, names.len().max(1) as f64 - 0.5..-0.5, named_ticks(names, NAME_ROOM, every))
    }

    /// Without the ticks whose labels would run into others. Both ends stay.
    fn thinned(mut self, room: i32) -> Self {
        let span = |tick: &Tick| {
            let middle = self.place(tick.at, room);
            let half = (LABEL.widest(&tick.lines) + LABEL_GAP) / 2;
            middle - half..middle + half
        };
        let spans: Vec<Range<i32>> = self.ticks.iter().map(span).collect();
        let last = spans.len() - 1;
        let mut clear_from = i32::MIN;
        let mut stays = spans.iter().enumerate().map(|(at, span)| {
            let is_clear = span.start >= clear_from && span.end <= spans[last].start;
            let stays = is_clear || at == 0 || at == last;
            if stays {
                clear_from = span.end;
            }
            stays
        });
        self.ticks.retain(|_| stays.next() == Some(true));
        self
    }

    /// The same ticks with a share of the range to spare at each end, so that no marker sits on the other axis.
    pub fn padded(mut self, share: f64) -> Self {
        let spare = (self.range.end - self.range.start) * share;
        self.range = self.range.start - spare..self.range.end + spare;
        self
    }

    pub fn range(&self) -> Range<f64> {
        self.range.clone()
    }

    /// How far along an axis of this length a value lies.
    pub fn place(&self, value: f64, length: i32) -> i32 {
        RangedCoordf64::from(self.range()).map(&value, (0, length - 1))
    }

    pub fn widest_label(&self) -> i32 {
        LABEL.widest(self.ticks.iter().flat_map(|tick| &tick.lines))
    }

    pub fn most_lines(&self) -> i32 {
        self.ticks.iter().map(|tick| tick.lines.len()).max().unwrap_or(0) as i32
    }

    pub fn coordinate(&self) -> Coordinate {
        Coordinate { numbers: self.range().into(), ticks: self.ticks.iter().map(|tick| tick.at).collect() }
    }
}

/// How many of so many slots, which share this room, it takes to hold something of this size.
pub fn slots_for(size: i32, slots: usize, room: i32) -> usize {
    (size as usize * slots).div_ceil(room.max(1) as usize).max(1)
}

fn named_ticks(names: &[String], room: i32, every: usize) -> Vec<Tick> {
    let tick = |(at, name): (usize, &String)| Tick { at: at as f64, lines: LABEL.wrapped(name, room, NAME_LINES) };
    names.iter().enumerate().step_by(every).map(tick).collect()
}

/// Plotters' range of numbers with given ticks. Every chart uses this one type, so plotters is compiled only once.
#[derive(Clone)]
pub struct Coordinate {
    numbers: RangedCoordf64,
    ticks: Vec<f64>,
}

impl Ranged for Coordinate {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        self.numbers.map(value, limit)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        self.numbers.range()
    }
}

/// The edges of the slots, between which a histogram draws its bars.
impl DiscreteRanged for Coordinate {
    fn size(&self) -> usize {
        (self.range().end - self.range().start).abs() as usize + 1
    }

    fn index_of(&self, value: &f64) -> Option<usize> {
        Some((value + 0.5) as usize)
    }

    fn from_index(&self, index: usize) -> Option<f64> {
        (index < self.size()).then_some(index as f64 - 0.5)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(extent: &Extent) -> Vec<String> {
        extent.ticks.iter().map(|tick| tick.lines.join(" ")).collect()
    }

    #[test]
    fn an_axis_runs_on_to_the_tick_past_its_figures() {
        assert_eq!(
            labels(&Extent::up(&Scale::chance(""), &[0.0, 0.27]))[1..],
            ["5%", "10%", "15%", "20%", "25%", "30%"]
        );
        assert_eq!(
            labels(&Extent::up(&Scale::change(""), &[-0.25, 0.45])),
            ["-40%", "-20%", "0%", "+20%", "+40%", "+60%"]
        );
        assert_eq!(labels(&Extent::up(&Scale::chance(""), &[0.0, 1.0 + 1e-15])).last().unwrap(), "100%");
    }

    #[test]
    fn whole_numbers_get_whole_ticks() {
        assert_eq!(labels(&Extent::across(&Scale::amount(""), &[1.0, 3.0], 300)), ["1", "2", "3"]);
    }

    #[test]
    fn a_time_lies_between_two_ticks() {
        let hours = [5.0, 24.0 * 14.0].map(f64::log10);
        assert_eq!(
            labels(&Extent::across(&Scale::time(""), &hours, 400)),
            ["1 hour", "6 hours", "1 day", "7 days", "30 days"]
        );
    }

    #[test]
    fn every_value_is_within_the_ticks_whatever_its_size() {
        for power in -14..=18 {
            for (low, high) in [(0.0, 1.0), (-3.7, 0.2), (4.9, 4.9), (1000.0, 1000.1), (-9.0, -2.0)] {
                let values = [low, high].map(|end| end * 10f64.powi(power));
                let ticks = Extent::across(&Scale::amount(""), &values, 300).ticks;
                let slack = 2e-12 + values[0].abs().max(values[1].abs()) * 1e-6;
                assert!((2..=13).contains(&ticks.len()), "{values:?}");
                assert!(ticks[0].at <= values[0] + slack + 1e-11, "{values:?}");
                assert!(ticks[ticks.len() - 1].at >= values[1] - slack, "{values:?}");
            }
        }
    }
}
