//! A bar chart in text.

use crate::report::{Align, lined_up};

const BAR_CELLS: u64 = 40;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

/// The title, and a row for each label and count. With no rows there is no title either.
pub fn chart(title: &str, bars: &[(String, u64)]) -> String {
    let Some(most) = bars.iter().map(|&(_, count)| count.max(1)).max() else { return String::new() };
    let total: u64 = bars.iter().map(|&(_, count)| count).sum();
    let row = |(label, count): &(String, u64)| {
        let eighths = (count * BAR_CELLS * 8).div_ceil(most) as usize;
        let share = format!("{:>5.1}%", 100.0 * *count as f64 / total as f64);
        vec![format!("{label:>11}"), count.to_string(), share, "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]]
    };
    let rows = lined_up(&[Align::Right, Align::Right, Align::Right, Align::Left], || bars.iter().map(row));
    format!("{title}\n{}", rows.collect::<String>())
}
