//! Shows games in the terminal, until they end or the viewer has seen enough.

use super::{Input, Screen};
use crate::cli::output;
use crate::draw::scene::Film;
use crate::draw::terminal::{Wall, Window};
use crate::playback::Speed;
use anyhow::Result;
use crossterm::event::KeyCode;
use std::time::Instant;

const KEYS: &str = "space pause   . step   + faster   - slower   q quit";

/// Leaves the film as it was last seen, and its boards in the scrollback.
pub fn view(film: &mut impl Film, speed: Speed, window: Window) -> Result<()> {
    let games = film.scenes().len();
    Wall::new(film.board(), games, window)?;
    let mut screen = Screen::enter(window)?;
    roll(film, speed, &mut screen)?;
    let wall = Wall::new(film.board(), games, screen.window);
    drop(screen);
    if let Ok(wall) = wall {
        output::print(wall.boards(&film.scenes()).join("\n"))?;
    }
    Ok(())
}

fn roll(film: &mut impl Film, mut speed: Speed, screen: &mut Screen) -> Result<()> {
    let (mut is_paused, mut last_frame) = (false, Instant::now());
    while !film.is_over() {
        let scenes = film.scenes();
        let wall = Wall::new(film.board(), scenes.len(), screen.window);
        let tick = (!is_paused && wall.is_ok()).then(|| last_frame + film.frame_time(speed));
        let state = if is_paused { "PAUSED" } else { "" };
        screen.show(match wall {
            Ok(wall) => wall.page(&scenes, state, KEYS),
            Err(too_small) => vec![too_small.to_string()],
        })?;
        match screen.input(tick)? {
            Input::Tick => {
                last_frame = Instant::now();
                film.advance(speed.steps_a_frame())?;
            }
            Input::Key(KeyCode::Char('.') | KeyCode::Right) => {
                is_paused = true;
                film.advance(1)?;
            }
            Input::Key(KeyCode::Char(' ' | 'p')) => is_paused = !is_paused,
            Input::Key(KeyCode::Char('+' | '=')) => speed = speed.times(2.0),
            Input::Key(KeyCode::Char('-')) => speed = speed.times(0.5),
            Input::Key(_) | Input::Resized => {}
            Input::Quit => break,
        }
    }
    Ok(())
}
