//! Games as a GIF or a PNG.

mod canvas;
mod layout;
mod palette;
mod tile;

use super::reel::{LINGER, Reel};
use super::{Script, Speed};
use crate::cli::out_file::OutFile;
use crate::cli::output::{self, bad_input, count};
use crate::game::{Game, Rules};
use anyhow::Result;
use canvas::Canvas;
use layout::Layout;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::Duration;

const MAX_FRAMES: u64 = 10_000;
/// The pixels of all frames together, which is what takes the time.
const MAX_PIXELS: u64 = 4_000_000_000;

/// A picture that has a size and a file, and is yet to be drawn.
pub struct Picture {
    canvas: Canvas,
    file: BufWriter<OutFile>,
    is_animated: bool,
}

impl Picture {
    pub fn new(path: &Path, rules: &Rules, first_game: u64, games: usize) -> Result<Self> {
        let is_animated = match path.extension().map(|ending| ending.to_ascii_lowercase()) {
            Some(ending) if ending == "gif" => true,
            Some(ending) if ending == "png" => false,
            _ => return Err(bad_input(format!("{} must end in .gif or .png", path.display()))),
        };
        let canvas = Canvas::new(rules, first_game, Layout::new(rules, games)?);
        Ok(Self { canvas, file: BufWriter::new(OutFile::create(path)?), is_animated })
    }

    /// Draws and saves the picture, and returns the games as they ended.
    pub fn draw(mut self, script: &Script, speed: Speed) -> Result<Vec<Game>> {
        let games = if self.is_animated { self.gif(script, speed)? } else { self.png(script)? };
        self.file.flush()?;
        self.file.into_parts().0.commit()?;
        Ok(games)
    }

    fn png(&mut self, script: &Script) -> Result<Vec<Game>> {
        let (games, Layout { width, height, .. }) = (script.last_games()?, self.canvas.layout);
        let mut encoder = png::Encoder::new(&mut self.file, width as u32, height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette::COLORS.as_flattened());
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.canvas.draw(&games))?;
        writer.finish()?;
        Ok(games)
    }

    fn gif(&mut self, script: &Script, speed: Speed) -> Result<Vec<Game>> {
        let Layout { width, height, .. } = self.canvas.layout;
        let frames = MAX_FRAMES.min(MAX_PIXELS / (width * height) as u64);
        let limit = frames * u64::from(speed.steps_a_frame());
        let steps = script.steps_within(limit)?.ok_or_else(|| {
            bad_input(format!(
                "a GIF of this size and speed holds at most {} steps: give fewer --steps or a \
                 higher --speed, or draw the end in a .png",
                count(limit)
            ))
        })?;

        let colors = palette::COLORS.as_flattened();
        let mut encoder = gif::Encoder::new(&mut self.file, width as u16, height as u16, colors)?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        let (mut reel, bar) = (Reel::new(script)?, output::progress(steps));
        let mut shown = vec![palette::TRANSPARENT; width * height];
        loop {
            let pixels = self.canvas.draw(&reel.games);
            let time = if reel.is_over() { LINGER } else { reel.frame_time(speed) };
            encoder.write_frame(&changes(&shown, &pixels, width, time))?;
            if reel.is_over() {
                encoder.into_inner()?;
                return Ok(reel.games);
            }
            shown = pixels;
            reel.advance(speed.steps_a_frame())?;
            bar.set_position(reel.steps);
        }
    }
}

/// A frame of only the rows that differ, in which the pixels that stay are transparent.
fn changes(old: &[u8], new: &[u8], width: usize, time: Duration) -> gif::Frame<'static> {
    let differs = |(old, new): (&[u8], &[u8])| old != new;
    let rows = || old.chunks(width).zip(new.chunks(width));
    let (top, bottom) = rows().position(differs).zip(rows().rposition(differs)).unwrap_or((0, 0));
    let band = top * width..(bottom + 1) * width;
    let pixels = old[band.clone()].iter().zip(&new[band]);
    gif::Frame {
        delay: (time.as_secs_f64() * 100.0).round() as u16,
        dispose: gif::DisposalMethod::Keep,
        transparent: Some(palette::TRANSPARENT),
        top: top as u16,
        width: width as u16,
        height: (bottom + 1 - top) as u16,
        buffer: pixels
            .map(|(old, &new)| if *old == new { palette::TRANSPARENT } else { new })
            .collect(),
        ..Default::default()
    }
}
