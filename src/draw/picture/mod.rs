//! Games as a GIF or a PNG.

mod canvas;
mod spread;
#[cfg(feature = "python")]
mod stills;
mod tile;

#[cfg(feature = "python")]
pub use stills::Stills;

use super::palette;
use super::scene::{Board, Film, Scene};
use crate::formats::out_file::OutFile;
use crate::playback::{LINGER, Player, Rerun, Script, Speed};
use crate::runtime::{Error, Result, memory};
use crate::snake::game::Game;
use canvas::Canvas;
use indicatif::HumanCount;
use spread::Spread;
use std::io::{self, BufWriter, Write};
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
    pub fn new(file: OutFile, board: impl Into<Board>, games: usize) -> Result<Self> {
        let (path, board) = (file.path(), board.into());
        let is_animated = match path.extension().map(|ending| ending.to_ascii_lowercase()) {
            Some(ending) if ending == "gif" => true,
            Some(ending) if ending == "png" => false,
            _ => return Err(Error::Input(format!("{} must end in .gif or .png", path.display()))),
        };
        let spread = Spread::new(board, games)?;
        memory::check_bytes((8 * spread.width * spread.height) as u128, "the picture")?;
        let canvas = Canvas::new(board, spread);
        Ok(Self { canvas, file: BufWriter::new(file), is_animated })
    }

    /// Draws and saves the picture, and returns the games as they ended.
    pub fn draw(
        self,
        script: &Script,
        speed: Speed,
        progress: impl Fn(u64, u64),
    ) -> Result<Vec<Game>> {
        let Some(limit) = self.most_steps(speed) else {
            let mut batch = script.ended()?;
            let games = batch.last_games(..)?;
            self.png(&Scene::of_each(batch.rules(), batch.first_game(), &games))?;
            return Ok(games);
        };
        let steps = script.steps_within(limit)?.ok_or_else(|| too_long(limit, "steps"))?;
        let mut player = Player::new(script)?;
        self.gif(&mut player, speed, |player| progress(player.steps, steps))?;
        Ok(player.games)
    }

    /// Draws and saves every turn of a saved game, or its last in a PNG.
    pub fn rerun(self, mut rerun: Rerun, speed: Speed) -> Result<()> {
        match self.most_steps(speed) {
            Some(limit) if rerun.turns() as u64 > limit => Err(Error::Input(format!(
                "a GIF of this size and speed holds at most {} turns: give a higher speed",
                HumanCount(limit)
            ))),
            Some(_) => self.gif(&mut rerun, speed, |_| ()),
            None => {
                rerun.advance(u32::MAX);
                self.png(&rerun.scenes())
            }
        }
    }

    /// The steps that a GIF has room for, or `None` for a PNG.
    pub fn most_steps(&self, speed: Speed) -> Option<u64> {
        let Spread { width, height, .. } = self.canvas.spread;
        let frames = MAX_FRAMES.min(MAX_PIXELS / (width * height) as u64);
        self.is_animated.then_some(frames * u64::from(speed.steps_a_frame()))
    }

    pub fn png(mut self, scenes: &[Scene]) -> Result<()> {
        let Spread { width, height, .. } = self.canvas.spread;
        let mut encoder = png::Encoder::new(&mut self.file, width as u32, height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(self.canvas.board.colors.as_flattened());
        let mut writer = encoder.write_header().map_err(io::Error::from)?;
        writer.write_image_data(&self.canvas.draw(scenes)).map_err(io::Error::from)?;
        writer.finish().map_err(io::Error::from)?;
        self.save()
    }

    pub fn gif<F: Film>(mut self, film: &mut F, speed: Speed, progress: impl Fn(&F)) -> Result<()> {
        let Spread { width, height, .. } = self.canvas.spread;
        let colors = self.canvas.board.colors.as_flattened();
        let mut encoder = gif::Encoder::new(&mut self.file, width as u16, height as u16, colors)
            .map_err(gif_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
        let mut shown = vec![palette::TRANSPARENT; width * height];
        loop {
            let pixels = self.canvas.draw(&film.scenes());
            let time = if film.is_over() { LINGER } else { film.frame_time(speed) };
            encoder.write_frame(&changes(&shown, &pixels, width, time)).map_err(gif_error)?;
            if film.is_over() {
                break;
            }
            shown = pixels;
            film.advance(speed.steps_a_frame())?;
            progress(film);
        }
        encoder.into_inner().map_err(gif_error)?;
        self.save()
    }

    fn save(mut self) -> Result<()> {
        self.file.flush()?;
        Ok(self.file.into_parts().0.commit()?)
    }
}

/// The encoder's error has a failed write as both its text and its source, and so would show twice.
fn gif_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(cause) => cause,
        other => io::Error::other(other),
    }
}

/// The refusal of a GIF of more than `limit` steps or turns. The `unit` is also their flag.
pub fn too_long(limit: u64, unit: &str) -> Error {
    too_long_without(limit, unit, &format!("fewer --{unit} or a higher --speed"))
}

/// The same, for a caller whose `options` shorten a GIF.
pub fn too_long_without(limit: u64, unit: &str, options: &str) -> Error {
    Error::Input(format!(
        "a GIF of this size and speed holds at most {} {unit}: give {options}, or draw the end in \
         a .png",
        HumanCount(limit)
    ))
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
