//! Shows a script in the terminal, until it ends or the viewer has seen enough.

use super::{Input, Screen};
use crate::cli::output;
use crate::draw::terminal::{Wall, Window};
use crate::game::Game;
use crate::playback::{Reel, Script, Speed};
use anyhow::Result;
use crossterm::event::KeyCode;
use std::time::Instant;

const KEYS: &str = "space pause   . step   + faster   - slower   q quit";

/// Returns the games as they were last seen, and leaves their boards in the scrollback.
pub fn view(script: &Script, speed: Speed, window: Window) -> Result<Vec<Game>> {
    let mut reel = Reel::new(script)?;
    Wall::new(reel.batch.rules(), reel.games.len(), window)?;
    let mut screen = Screen::enter(window)?;
    roll(&mut reel, speed, &mut screen)?;
    let wall = Wall::new(reel.batch.rules(), reel.games.len(), screen.window);
    drop(screen);
    if let Ok(wall) = wall {
        output::print(wall.boards(reel.batch.first_game(), &reel.games).join("\n"))?;
    }
    Ok(reel.games)
}

fn roll(reel: &mut Reel, mut speed: Speed, screen: &mut Screen) -> Result<()> {
    let (mut is_paused, mut last_frame) = (false, Instant::now());
    while !reel.is_over() {
        let wall = Wall::new(reel.batch.rules(), reel.games.len(), screen.window);
        let tick = (!is_paused && wall.is_ok()).then(|| last_frame + reel.frame_time(speed));
        let state = if is_paused { "PAUSED" } else { "" };
        screen.show(match wall {
            Ok(wall) => wall.page(reel.batch.first_game(), &reel.games, state, KEYS),
            Err(too_small) => vec![too_small.to_string()],
        })?;
        match screen.input(tick)? {
            Input::Tick => {
                last_frame = Instant::now();
                reel.advance(speed.steps_a_frame())?;
            }
            Input::Key(KeyCode::Char('.') | KeyCode::Right) => {
                is_paused = true;
                reel.advance(1)?;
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
