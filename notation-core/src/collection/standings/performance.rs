//! The performance rating, by the table of FIDE's rating regulations.

/// The difference in rating for each score from 50% to 100%.
const DIFFERENCES: [u16; 51] = [
    0, 7, 14, 21, 29, 36, 43, 50, 57, 65, 72, 80, 87, 95, 102, 110, 117, 125, 133, 141, 149, 158, 166, 175, 184, 193,
    202, 211, 220, 230, 240, 251, 262, 273, 284, 296, 309, 322, 336, 351, 366, 383, 401, 422, 444, 470, 501, 538, 589,
    677, 800,
];

/// From each game's half points and opponent's rating. The average and the percentage are rounded, halves up.
pub(super) fn performance(games: &[(u8, u32)]) -> Option<i32> {
    let count = games.len() as u64;
    let average = |sum: u64| (2 * sum + count).checked_div(2 * count);
    let percent = average(games.iter().map(|&(half_points, _)| 50 * u64::from(half_points)).sum())?;
    let rating = average(games.iter().map(|&(_, rating)| u64::from(rating)).sum())? as i32;
    let difference = i32::from(DIFFERENCES[percent.abs_diff(50) as usize]);
    Some(if percent < 50 { rating - difference } else { rating + difference })
}
