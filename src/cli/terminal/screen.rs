//! The terminal while a command has taken it over. Dropping the screen gives it back.

use crate::cli::interrupt::Interrupt;
use crate::cli::output::bad_input;
use crate::draw::terminal::Window;
use anyhow::{Result, ensure};
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType, DisableLineWrap, EnableLineWrap};
use crossterm::{cursor, execute, queue, style::Print};
use std::io::{IsTerminal, Write, stdin, stdout};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// The longest that a signal, or the loss of the terminal, goes unnoticed.
const SIGNAL_CHECK: Duration = Duration::from_millis(100);

/// The terminal's window, if both input and output lead to it.
pub fn window() -> Option<Window> {
    let is_terminal = stdin().is_terminal() && stdout().is_terminal();
    let (columns, lines) = is_terminal.then(terminal::size)?.ok()?;
    Some(Window { columns: columns.into(), lines: lines.into() })
}

pub fn require_window(fix: &str) -> Result<Window> {
    window().ok_or_else(|| bad_input(format!("input or output is not a terminal: {fix}")))
}

pub enum Input {
    /// The time that was waited for has come.
    Tick,
    /// A letter is in lower case.
    Key(KeyCode),
    Resized,
    Quit,
}

pub struct Screen {
    pub window: Window,
    shown: Vec<String>,
    interrupt: Interrupt,
    events: Receiver<std::io::Result<Event>>,
}

impl Screen {
    pub fn enter(window: Window) -> Result<Self> {
        let (sender, events) = channel();
        let screen = Self { window, shown: Vec::new(), interrupt: Interrupt::catch()?, events };
        terminal::enable_raw_mode()?;
        // Once the terminal has gone, crossterm's reader spins and never returns, even from `poll`.
        std::thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
        execute!(stdout(), terminal::EnterAlternateScreen, cursor::Hide, DisableLineWrap)?;
        Ok(screen)
    }

    /// Shows `lines`, writing only those that have changed.
    pub fn show(&mut self, lines: Vec<String>) -> Result<()> {
        let mut bytes = Vec::new();
        if self.shown.len() != lines.len() {
            self.shown.clear();
            queue!(bytes, Clear(ClearType::All))?;
        }
        for (row, line) in (0..).zip(&lines).take(self.window.lines) {
            if self.shown.get(usize::from(row)) != Some(line) {
                queue!(bytes, cursor::MoveTo(0, row), Clear(ClearType::CurrentLine), Print(line))?;
            }
        }
        self.shown = lines;
        stdout().write_all(&bytes)?;
        Ok(stdout().flush()?)
    }

    /// Waits for input, or until `tick`. Keys that are already there come before a tick.
    pub fn input(&mut self, tick: Option<Instant>) -> Result<Input> {
        loop {
            self.interrupt.check()?;
            ensure!(stdin().is_terminal(), "the terminal has gone");
            let wait = tick.map(|tick| tick.saturating_duration_since(Instant::now()));
            let Ok(event) =
                self.events.recv_timeout(wait.unwrap_or(SIGNAL_CHECK).min(SIGNAL_CHECK))
            else {
                match wait {
                    Some(wait) if wait <= SIGNAL_CHECK => return Ok(Input::Tick),
                    _ => continue,
                }
            };
            match event? {
                Event::Key(key) if key.kind != KeyEventKind::Release => return Ok(pressed(key)),
                Event::Resize(columns, lines) => {
                    self.window = Window { columns: columns.into(), lines: lines.into() };
                    self.shown.clear();
                    return Ok(Input::Resized);
                }
                _ => {}
            }
        }
    }
}

fn pressed(key: KeyEvent) -> Input {
    match key.code {
        KeyCode::Esc | KeyCode::Char('q' | 'Q') => Input::Quit,
        KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => Input::Quit,
        KeyCode::Char(letter) => Input::Key(KeyCode::Char(letter.to_ascii_lowercase())),
        other => Input::Key(other),
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = execute!(stdout(), EnableLineWrap, cursor::Show, terminal::LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}
