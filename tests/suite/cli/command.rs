//! Runs the `viperpit` command as a user would.

use serde_json::Value;
use std::path::PathBuf;
use std::process::{Command, Output};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_viperpit");

/// An empty folder to run commands in. Each takes its arguments as one line, split at spaces.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(line.split_whitespace()).current_dir(&self.0);
        command
    }

    /// Runs a line of `sh`, in which `viperpit` is the program under test.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Output {
        let script = format!("viperpit() {{ \"$0\" \"$@\"; }}; {line}");
        Command::new("sh").args(["-c", &script, PROGRAM]).current_dir(&self.0).output().unwrap()
    }

    /// What a command that must succeed prints.
    #[track_caller]
    pub fn text(&self, line: &str) -> String {
        String::from_utf8(exited(0, self.command(line).output().unwrap()).stdout).unwrap()
    }

    /// What a command that must succeed prints with `--json`.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }

    /// Checks that a command is refused as bad input, with `reason` in its message.
    #[track_caller]
    pub fn refuses(&self, line: &str, reason: &str) {
        let message = errors(&exited(2, self.command(line).output().unwrap()));
        assert!(message.contains(reason), "`{line}` should say `{reason}`, but said: {message}");
    }
}

/// Checks the exit status.
#[track_caller]
pub fn exited(status: i32, output: Output) -> Output {
    assert_eq!(output.status.code(), Some(status), "{}", errors(&output));
    output
}

pub fn errors(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

/// Says whether `condition` came true. The deadline only keeps a failure from hanging.
#[must_use]
#[cfg(unix)]
pub fn eventually(mut condition: impl FnMut() -> bool) -> bool {
    use std::time::{Duration, Instant};
    let deadline = Instant::now() + Duration::from_secs(60);
    while Instant::now() < deadline {
        if condition() {
            return true;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    false
}
