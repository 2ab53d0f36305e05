//! `play`, `watch` and `replay` in a real pseudo-terminal.

use super::command::{Folder, PROGRAM, eventually};
use super::run_faults::signal;
use pty_process::Size;
use pty_process::blocking::{Command, Pty};
use serde_json::Value;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::{Arc, Mutex};

const DOWN: &str = "\x1b[B";
const LEFT: &str = "\x1b[D";
/// With its only food out of the way, this game depends on nothing but the keys.
const PLAY: &str = "play --size 6x4 --start 1,2 --food [[0,5]] --speed 50 --record game.json";

/// A command in a terminal, and what a person would see there.
struct Terminal {
    pty: Arc<Pty>,
    child: Child,
    seen: Arc<Mutex<vt100::Parser>>,
}

impl Terminal {
    fn new(folder: &Folder, line: &str) -> Self {
        // The shell outlives the command, to report its status and any change to the terminal.
        let script = format!(
            r#"set -f; before=$(stty -g); sh -c 'echo $$ > pid; exec "$@"' - "$0" {line}; status=$?
            [ "$before" = "$(stty -g)" ] && echo "restored with status $status"; read wait"#
        );
        let (pty, other_end) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        let shell = Command::new("sh").args(["-c", &script, PROGRAM]).current_dir(folder.path(""));
        let child = shell.spawn(other_end).unwrap();
        let (pty, seen) = (Arc::new(pty), Arc::new(Mutex::new(vt100::Parser::new(24, 80, 0))));
        let (source, sink) = (pty.clone(), seen.clone());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = source.as_ref().read(&mut bytes) {
                sink.lock().unwrap().process(&bytes[..count]);
            }
        });
        Self { pty, child, seen }
    }

    fn press(&self, keys: &str) -> &Self {
        self.pty.as_ref().write_all(keys.as_bytes()).unwrap();
        self
    }

    fn resize(&self, columns: u16, lines: u16) -> &Self {
        self.pty.resize(Size::new(lines, columns)).unwrap();
        self
    }

    #[track_caller]
    fn shows(&self, text: &str) -> &Self {
        let contents = || self.seen.lock().unwrap().screen().contents();
        assert!(eventually(|| contents().contains(text)), "no `{text}` in:\n{}", contents());
        self
    }

    #[track_caller]
    fn is_restored(&self, status: u8) {
        self.shows(&format!("restored with status {status}"));
        let seen = self.seen.lock().unwrap();
        assert!(!seen.screen().alternate_screen() && !seen.screen().hide_cursor());
    }
}

impl Drop for Terminal {
    /// The end of the shell hangs up on a command that a failed test left running.
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn recorded(folder: &Folder) -> Value {
    serde_json::from_slice(&folder.read("game.json")).unwrap()
}

#[test]
fn two_keys_within_a_tick_both_count() {
    for (scheme, actions) in [("absolute", "DLLL"), ("relative", "RRSS")] {
        let folder = Folder::new();
        let terminal = Terminal::new(&folder, &format!("{PLAY} --actions {scheme}"));
        terminal.shows("│          ()│\n│    =>      │").shows("steer to start");
        terminal.press(&format!("{DOWN}{LEFT}")).shows("step 4, hit a wall");
        terminal.press("q").is_restored(0);
        assert_eq!(recorded(&folder)["actions"], actions);
    }
}

#[test]
fn a_restart_plays_the_next_episode_and_that_one_is_recorded() {
    let folder = Folder::new();
    let terminal = Terminal::new(&folder, PLAY);
    terminal.shows("steer to start").press("s").shows("score 0, step 3, hit a wall");
    terminal.press("r").shows("steer to start").press("Wd").shows("score 1, step 5, hit a wall");
    terminal.press("r").shows("steer to start").press("\x03").is_restored(0);
    let replay = Terminal::new(&folder, "replay game.json --speed 100");
    replay.shows("game 0, episode 1: score 1, step 5, hit a wall").shows("><│").is_restored(0);
}

#[test]
fn a_game_pauses_on_request_and_when_its_window_shrinks() {
    let folder = Folder::new();
    let terminal = Terminal::new(&folder, "play --edges wrap --food [] --speed 50");
    terminal.shows("steer to start").press("w").shows("/\\").press(" ").shows("PAUSED");
    terminal.press("a").shows("<=").resize(70, 5).shows("too small at 70x5");
    terminal.resize(80, 24).shows("PAUSED").press("q").is_restored(0);
}

#[test]
fn a_signal_restores_the_terminal_and_keeps_the_recording() {
    let folder = Folder::new();
    let terminal = Terminal::new(&folder, PLAY);
    terminal.shows("steer to start").press("w").shows("hit a wall");
    signal("TERM", String::from_utf8(folder.read("pid")).unwrap().trim().parse().unwrap());
    terminal.is_restored(130);
    assert_eq!(recorded(&folder)["actions"], "UU");
}

#[test]
fn a_command_that_ignores_the_hang_up_ends_once_its_terminal_has_gone() {
    for line in ["watch --speed 0.1", "play"] {
        let (pty, other_end) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        let script = format!("trap '' HUP; exec \"$0\" {line}");
        let mut child = Command::new("sh").args(["-c", &script, PROGRAM]).spawn(other_end).unwrap();
        let mut seen = Vec::new();
        while !seen.ends_with(b"q quit") {
            seen.push(0);
            let last = seen.len() - 1;
            (&pty).read_exact(&mut seen[last..]).unwrap();
        }
        drop(pty);
        if !eventually(|| child.try_wait().unwrap().is_some()) {
            child.kill().unwrap();
        }
        assert_eq!(child.wait().unwrap().code(), Some(1), "{line}");
    }
}

#[test]
fn a_window_that_is_too_small_is_refused_with_the_size_needed() {
    let folder = Folder::new();
    Terminal::new(&folder, "play --size 100x20").shows("needs 102x14").is_restored(2);
    Terminal::new(&folder, "watch --games 11").shows("holds 10 of these").is_restored(2);
}

#[test]
fn a_wall_fills_the_window_and_plays_until_it_is_left() {
    let folder = Folder::new();
    let terminal = Terminal::new(&folder, "watch --policy cycle --seed 1 --speed 100");
    terminal.shows("10 games").shows("#9: ").shows("#0: 1").press("q");
    terminal.shows("seed 1, 10 games").is_restored(0);
}

#[test]
fn a_watched_game_moves_a_step_at_a_time() {
    let folder = Folder::new();
    let line = "watch --policy cycle --game 0 --preset leetcode --size 4x4 --length 3 --start 0,2";
    let terminal = Terminal::new(&folder, &format!("{line} --speed 0.1"));
    terminal.shows("q quit").press("..").shows("step 2   PAUSED");
    terminal.shows("│    → ↓ │\n│      \\/│").press("q").is_restored(0);
}

#[test]
fn an_arena_moves_a_turn_at_a_time_and_a_name_stays_text() {
    use super::arena::{duel, holding, with};
    let folder = holding(&[with(duel(), "/board/snakes/0/name", "\x1b[2Jx".into())]);
    let terminal = Terminal::new(&folder, "arena watch in.json --seed 1 --speed 0.1");
    terminal.shows("│    /\\  /\\    │").shows("turn 14  ?[2Jx 3 ♥50  Snake b 4 ♥50");
    terminal.press(".").shows("turn 15").shows("PAUSED").press("q").is_restored(0);
}
