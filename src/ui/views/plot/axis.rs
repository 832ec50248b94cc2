//! The range, scale and tick labels of a plot's axis.

use std::ops::Range;

use crate::ui::views::text::{power_of_ten, with_thousands};

/// The scale and range of one axis of a plot.
#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    /// From a low value to a high one.
    Linear(f64, f64),
    /// Between two powers of ten, given by their exponents.
    Log(f64, f64),
    /// Between two powers of two, given by their values.
    Doubling(usize, usize),
    /// The whole numbers from 0 up to, but not including, this count.
    Count(usize),
    /// From 0 to 1, labelled in per cent.
    Percent,
}

impl Axis {
    /// The shortest log axis, at least one decade long, that holds all the positive `values`.
    pub fn log_around(values: impl Iterator<Item = f64> + Clone) -> Self {
        let exponents = values.filter(|&value| value > 0.0).map(f64::log10);
        let low = exponents.clone().reduce(f64::min).map_or(0.0, f64::floor);
        Self::Log(low, exponents.fold(low + 1.0, f64::max).ceil())
    }

    /// The lowest and the highest value.
    pub fn ends(self) -> [f64; 2] {
        let Range { start, end } = self.range();
        [start, end].map(|coordinate| match self {
            Self::Log(..) => 10_f64.powf(coordinate),
            Self::Doubling(..) => coordinate.exp2(),
            _ => coordinate,
        })
    }

    /// The range of the axis's coordinates, which on a log axis are exponents.
    pub(super) fn range(self) -> Range<f64> {
        match self {
            Self::Linear(low, high) | Self::Log(low, high) => low..high.max(low + 1e-6),
            Self::Doubling(low, high) => low.ilog2().into()..high.ilog2().into(),
            Self::Count(count) => -0.5..count as f64 - 0.5,
            Self::Percent => 0.0..1.0,
        }
    }

    /// The coordinate of a value. Values past either end are drawn at that end.
    pub(super) fn coordinate(self, value: f64) -> f64 {
        let coordinate = match self {
            Self::Log(..) => value.log10(),
            Self::Doubling(..) => value.log2(),
            _ => value,
        };
        coordinate.max(self.range().start).min(self.range().end)
    }

    /// The most ticks to ask for, where there is `room` for that many. Some axes have ticks only at whole numbers.
    pub(super) fn max_ticks(self, room: f32) -> usize {
        let whole_ticks = match self {
            Self::Log(low, high) => (high - low) as usize + 1,
            Self::Doubling(low, high) => (high / low).ilog2() as usize + 1,
            Self::Count(count) => count + 1,
            _ => usize::MAX,
        };
        (room as usize).max(3).min(whole_ticks)
    }

    /// The label of the tick at a coordinate. It is empty between the whole numbers of a log or count axis.
    pub(super) fn tick_label(self, coordinate: f64) -> String {
        let is_whole = (coordinate - coordinate.round()).abs() < 1e-6;
        match self {
            Self::Linear(..) if coordinate >= 1000.0 => with_thousands(coordinate as usize),
            Self::Linear(..) if coordinate <= -1000.0 => format!("−{}", with_thousands(-coordinate as usize)),
            // Adding zero turns −0 into 0.
            Self::Linear(..) => ((coordinate * 1000.0).round() / 1000.0 + 0.0).to_string().replace('-', "−"),
            Self::Log(..) if is_whole => power_of_ten(coordinate.round() as i32),
            Self::Count(_) if is_whole => with_thousands(coordinate.round() as usize),
            Self::Doubling(..) if is_whole => with_thousands(1 << coordinate.round() as u32),
            Self::Log(..) | Self::Doubling(..) | Self::Count(_) => String::new(),
            Self::Percent => format!("{:.0}%", 100.0 * coordinate),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_axis_spans_whole_decades_around_the_positive_values() {
        assert_eq!(Axis::log_around([0.0, 0.03, 250.0, -5.0].into_iter()).range(), -2.0..3.0);
        assert_eq!(Axis::log_around([].into_iter()).range(), 0.0..1.0);
    }

    #[test]
    fn values_past_either_end_are_drawn_at_that_end() {
        assert_eq!([0.0, 1.0, 1e9].map(|value| Axis::Log(-2.0, 3.0).coordinate(value)), [-2.0, 0.0, 3.0]);
        assert_eq!([-1.0, 1.0, 9.0].map(|value| Axis::Count(3).coordinate(value)), [-0.5, 1.0, 2.5]);
    }

    #[test]
    fn ticks_are_labelled_in_the_axiss_own_terms() {
        let linear = [-1e-9, 0.1 + 0.2, -1.5, 2000.0, -2000.0].map(|at| Axis::Linear(-2e3, 2e3).tick_label(at));
        assert_eq!(linear, ["0", "0.3", "−1.5", "2,000", "−2,000"]);
        assert_eq!([2.0, 2.5].map(|at| Axis::Log(0.0, 3.0).tick_label(at)), ["100", ""]);
        assert_eq!([2.0, 2.5].map(|at| Axis::Count(4).tick_label(at)), ["2", ""]);
        assert_eq!([3.0, 3.5].map(|at| Axis::Doubling(1, 32).tick_label(at)), ["8", ""]);
        assert_eq!(Axis::Percent.tick_label(0.25), "25%");
    }
}
