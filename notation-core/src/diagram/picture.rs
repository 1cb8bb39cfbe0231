//! The SVG drawing as pixels: a PNG of one diagram, or a GIF of several.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};

use foldhash::fast::FixedState;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use super::Diagram;

/// Pixels for each of the SVG's. With both, the edges of the squares fall between pixels.
const PNG_SCALE: f32 = 2.0;
const GIF_SCALE: f32 = 1.5;

/// How long a frame is shown, in hundredths of a second. The last stays longer, before the GIF starts again.
const FRAME_TIME: u16 = 100;
const LAST_FRAME_TIME: u16 = 400;

/// The index of a GIF's palette for a pixel that stays as it was.
const UNCHANGED: u8 = 0;

type Pixel = [u8; 4];

impl Diagram {
    /// Writes the drawing of [`Diagram::to_svg`] as a PNG, 872 pixels wide.
    ///
    /// ```
    /// let mut png = Vec::new();
    /// notation_core::diagram::Diagram::new(&Default::default()).write_png(&mut png)?;
    /// assert!(png.starts_with(b"\x89PNG"));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn write_png(&self, mut out: impl Write) -> io::Result<()> {
        out.write_all(&self.to_pixels(PNG_SCALE)?.encode_png().map_err(io::Error::other)?)
    }

    /// Writes a GIF, 654 pixels wide, that shows each diagram for a second, such as [a game's](Diagram::all_of_game).
    ///
    /// It is an error if there is none, or if only some have pieces in hand.
    pub fn write_gif(diagrams: impl IntoIterator<Item = Diagram>, out: impl Write) -> io::Result<()> {
        let invalid = |message| io::Error::new(io::ErrorKind::InvalidInput, message);
        let mut pictures = diagrams.into_iter().map(|diagram| diagram.to_pixels(GIF_SCALE)).peekable();
        let first = pictures.next().ok_or_else(|| invalid("a GIF needs a diagram"))??;
        let size = (first.width(), first.height());
        let mut encoder = gif::Encoder::new(out, size.0 as u16, size.1 as u16, &[]).map_err(write_failure)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(write_failure)?;
        let (mut before, mut picture) = (None, first);
        loop {
            let delay = if pictures.peek().is_some() { FRAME_TIME } else { LAST_FRAME_TIME };
            let frame = gif::Frame { delay, ..changes(before.as_ref(), &picture) };
            encoder.write_frame(&frame).map_err(write_failure)?;
            let Some(next) = pictures.next().transpose()? else { break };
            if (next.width(), next.height()) != size {
                return Err(invalid("the diagrams of a GIF differ in size"));
            }
            (before, picture) = (Some(picture), next);
        }
        encoder.into_inner().map(drop).map_err(write_failure)
    }

    fn to_pixels(&self, scale: f32) -> io::Result<Pixmap> {
        let tree =
            Tree::from_str(&self.to_svg(), &Options::default(), &Resolvers::default()).map_err(io::Error::other)?;
        let size = tree.size().to_int_size().scale_by(scale);
        let mut pixels = size.and_then(|size| Pixmap::new(size.width(), size.height())).ok_or(io::ErrorKind::Other)?;
        resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());
        Ok(pixels)
    }
}

/// Keeps the kind of a failed write, by which a closed pipe is told.
fn write_failure(error: gif::EncodingError) -> io::Error {
    if let gif::EncodingError::Io(cause) = error { cause } else { io::Error::other(error) }
}

/// A frame with the rows that differ from the picture before, in which only the pixels that differ are painted.
fn changes(before: Option<&Pixmap>, picture: &Pixmap) -> gif::Frame<'static> {
    let (width, new) = (picture.width() as usize, picture.data().as_chunks::<4>().0);
    let old = before.map_or(&[][..], |before| before.data().as_chunks().0);
    let changed: Vec<_> = (0..new.len()).filter(|&place| old.get(place) != Some(&new[place])).collect();
    let [top, bottom] = [changed.first(), changed.last()].map(|place| place.map_or(0, |place| place / width));
    let (palette, indices) = palette_of(changed.iter().map(|&place| new[place]));
    let mut buffer = vec![UNCHANGED; (bottom + 1 - top) * width];
    changed.iter().for_each(|&place| buffer[place - top * width] = indices[&new[place]]);
    gif::Frame {
        top: top as u16,
        width: width as u16,
        height: (bottom + 1 - top) as u16,
        transparent: Some(UNCHANGED),
        dispose: gif::DisposalMethod::Keep,
        palette: Some(palette),
        buffer: buffer.into(),
        ..gif::Frame::default()
    }
}

/// The commonest colours, and the index of the nearest for each colour. A quantizer would shift the squares' flat
/// colours a little in each frame, which shows as patches.
fn palette_of(pixels: impl Iterator<Item = Pixel>) -> (Vec<u8>, HashMap<Pixel, u8, FixedState>) {
    let mut counts = HashMap::<Pixel, usize, FixedState>::default();
    pixels.for_each(|pixel| *counts.entry(pixel).or_default() += 1);
    let mut colors: Vec<_> = counts.keys().copied().collect();
    colors.sort_unstable_by_key(|color| (Reverse(counts[color]), *color));
    let kept = &colors[..colors.len().min(255)];
    let distance =
        |one: &Pixel, other: &Pixel| (0..3).map(|at| u32::from(one[at].abs_diff(other[at])).pow(2)).sum::<u32>();
    let nearest = |color: &Pixel| kept.iter().zip(1..=u8::MAX).min_by_key(|(other, _)| distance(color, other));
    let indices = colors.iter().filter_map(|color| Some((*color, nearest(color)?.1))).collect();
    ([[0; 4]].iter().chain(kept).flat_map(|color| &color[..3]).copied().collect(), indices)
}
