//! The letters of the files and the digits, as lines. A picture then needs no font, and looks the same everywhere.

use std::fmt::{self, Formatter};

const WIDTH: f64 = 14.0;

/// An SVG path around the middle of the baseline. A digit is 17 units high.
fn strokes(character: char) -> &'static str {
    match character {
        'a' => "M5-6a5 6 0 0 0-10 0a5 6 0 0 0 10 0M5-12V0",
        'b' => "M5-6a5 6 0 0 0-10 0a5 6 0 0 0 10 0M-5-18V0",
        'c' => "M4-10.5a5.5 6 0 1 0 0 9",
        'd' => "M5-6a5 6 0 0 0-10 0a5 6 0 0 0 10 0M5-18V0",
        'e' => "M-5-6H5a5 6 0 1 0-1.5 4.5",
        'f' => "M-1 0v-14q0-4 5-4M-4-12h8",
        'g' => "M5-6a5 6 0 0 0-10 0a5 6 0 0 0 10 0M5-12V0q0 5-5 5q-3 0-4-1",
        'h' => "M-5-18V0M-5-7q1-5 6-5q4 0 4 5V0",
        '0' => "M5-8.5a5 8.5 0 0 0-10 0a5 8.5 0 0 0 10 0",
        '1' => "M-3-14l4-3V0",
        '2' => "M-5-14q1-3 5-3q5 0 5 4q0 3-4 7l-6 6H5",
        '3' => "M-4-16q9-3 9 3q0 4-6 4q6 0 6 5q0 6-10 3",
        '4' => "M3 0v-17l-9 12H6",
        '5' => "M4-17h-8l-1 7q10-2 10 5q0 7-10 4",
        '6' => "M4-17q-9 0-9 11q0 6 5 6t5-5t-5-5q-4 0-5 4",
        '7' => "M-5-17H5L-2 0",
        '8' => "M0-9a4.5 4 0 0 0 0-8a4.5 4 0 0 0 0 8a5 4.5 0 0 1 0 9a5 4.5 0 0 1 0-9",
        '9' => "M-4 0q9 0 9-11q0-6-5-6t-5 5t5 5q4 0 5-4",
        _ => "",
    }
}

/// Draws a file, a rank or a count, with its first character centred on the point. The enclosing group sets the stroke.
pub(super) fn draw_label(f: &mut Formatter<'_>, (x, y): (i32, i32), scale: f64, label: impl ToString) -> fmt::Result {
    label.to_string().chars().zip(0..).try_for_each(|(character, place)| {
        let x = f64::from(x) + f64::from(place) * WIDTH * scale;
        writeln!(f, r#"<path d="{}" transform="translate({x} {y}) scale({scale})" fill="none"/>"#, strokes(character))
    })
}
