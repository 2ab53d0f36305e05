//! `bench`, `verify` and `adapters`, with an adapter and without one, and every `--help`.

use super::command::{Folder, errors, exited};
use std::process::Output;

const BRIEF: &str = "bench --preset torus --games 300 --seconds 0.01";

/// Runs a command with wgpu told to use a back end that is not compiled in.
fn without_adapter(line: &str) -> Output {
    Folder::new().command(line).env("WGPU_BACKEND", "noop").output().unwrap()
}

#[test]
fn bench_measures_every_mode_on_both_backends() {
    let report = Folder::new().json(BRIEF);
    let results = report["results"].as_array().unwrap();
    let names = results.iter().map(|result| format!("{} {}", result["backend"], result["mode"]));
    assert_eq!(
        Vec::from_iter(names).join(", ").replace('"', ""),
        "gpu step, gpu rollout, gpu host, cpu step, cpu rollout, cpu host"
    );
    for result in results {
        let number = |key: &str| result[key].as_f64().unwrap();
        assert!((number("steps_per_second") * number("ms_per_step") - 300_000.0).abs() < 1.0);
        assert_eq!((number("games"), number("bytes_per_game")), (300.0, 32.0));
        assert!(number("spread") >= 0.0 && number("compile_seconds") > 0.0);
        assert_eq!(result["bandwidth_share"].is_f64(), result["mode"] == "step");
        assert_eq!(result["driver"].is_string(), result["backend"] == "gpu");
    }
}

#[test]
fn bench_has_the_same_share_of_events_in_a_few_steps_of_many_games_as_in_many_of_few() {
    let shares = |flags: &str| {
        let report = Folder::new().json(&format!("bench --backend cpu --seed 1 {flags}"));
        let results = report["results"].as_array().unwrap().iter();
        Vec::from_iter(results.map(|result| result["event_share"].as_f64().unwrap()))
    };
    let few = shares("--games 20k --seconds 0.1");
    let many = shares("--games 2M --seconds 0.001 --mode step");
    // A random walk on `classic` lasts about 28 steps, and seldom eats.
    for share in few.into_iter().chain(many) {
        assert!((0.037..0.043).contains(&share), "{share}");
    }
}

#[test]
fn an_empty_wgpu_backend_is_unset_and_a_misspelt_one_is_named() {
    let run =
        |line, value| Folder::new().command(line).env("WGPU_BACKEND", value).output().unwrap();
    exited(0, run("run --games 1 --backend gpu", " "));
    for line in ["run --games 1 --backend gpu", "run --games 1M", "adapters", "verify", BRIEF] {
        let message = errors(&exited(2, run(line, "vulcan")));
        assert!(message.contains("WGPU_BACKEND names `vulcan`"), "{line}: {message}");
    }
    exited(0, run("run --games 1 --backend cpu", "vulcan"));
}

#[cfg(target_os = "linux")]
#[test]
fn auto_does_not_load_opengl() {
    let loads_opengl = |line: &str| {
        let mut command = Folder::new().command(line);
        command.current_dir("/").env("VK_DRIVER_FILES", "none").env("LD_DEBUG", "files");
        errors(&command.output().unwrap()).contains("libEGL")
    };
    assert!(loads_opengl("adapters"));
    assert!(!loads_opengl("run --games 100k --steps 1"));
}

#[test]
fn bench_labels_a_software_adapter_and_sweeps_the_tuning() {
    let folder = Folder::new();
    let is_software = folder.json("adapters")["adapters"][0]["kind"] == "software";
    let table = folder.text(&format!("{BRIEF} --backend gpu --mode rollout --sweep"));
    assert_eq!(table.contains("This is a software adapter"), is_software);
    for flag in ["--storage in-place", "--workgroup-size 64", "--steps-per-dispatch 256"] {
        assert!(table.contains(flag), "{table}");
    }
}

#[test]
fn with_no_adapter_the_cpu_is_used_and_the_gpu_is_refused_with_the_fix() {
    for (line, status) in [
        (&*format!("{BRIEF} --mode host"), 0),
        ("verify --size 3x3", 0),
        ("adapters", 0),
        ("run --backend gpu", 2),
        ("bench --backend gpu", 2),
    ] {
        let notes = errors(&exited(status, without_adapter(line)));
        assert!(notes.contains("WGPU_BACKEND=noop hides"), "{line}: {notes}");
        let no_driver = [("WGPU_BACKEND", "vulkan"), ("VK_DRIVER_FILES", "none.json")];
        let notes =
            errors(&exited(status, Folder::new().command(line).envs(no_driver).output().unwrap()));
        assert!(notes.contains("mesa-vulkan-drivers"), "{line}: {notes}");
    }
    assert!(errors(&exited(0, without_adapter("run --games 1M"))).contains("auto picked cpu"));
}

#[test]
fn verify_gives_the_same_checksum_on_both_backends_and_what_a_bug_report_needs() {
    let [gpu, cpu] = ["gpu", "cpu"]
        .map(|backend| Folder::new().json(&format!("verify --size 3x2 --backend {backend}")));
    assert_eq!((&gpu["ok"], &gpu["checksum"]), (&true.into(), &cpu["checksum"]));
    assert_eq!(gpu["adapter"], gpu["adapters"][0]);
    assert!(gpu["adapter"]["driver"].is_string() && gpu["version"].is_string());
}

#[test]
fn an_adapter_is_picked_by_index_or_by_a_part_of_its_name() {
    let folder = Folder::new();
    let first = &folder.json("adapters")["adapters"][0];
    let word = first["name"].as_str().unwrap().split(' ').next().unwrap().to_uppercase();
    for wish in ["0", &word] {
        assert_eq!(folder.json(&format!("run --games 1 --adapter {wish}"))["backend"], "gpu");
    }
    folder.refuses("run --adapter nonesuch", first["name"].as_str().unwrap());
}

#[test]
fn bad_flags_are_refused_with_the_fix() {
    let folder = Folder::new();
    folder.refuses("bench --size 0x5", "from 1 to 10000");
    folder.refuses("bench --games 1e15", "use at most");
    folder.refuses("bench --seconds 0", "above 0");
    folder.refuses("bench --size 20x20 --storage registers", "use in-place storage");
    folder.refuses("verify --backend reference", "verify the gpu or the cpu backend");
}

#[cfg(target_os = "linux")]
#[test]
fn a_request_beyond_a_memory_cap_is_refused() {
    for (kilobytes, flags) in [
        (3_000_000, "--games 90M --backend cpu"),
        (3_000_000, "--games 90M --backend gpu"),
        (3_000_000, "--games 10M --backend reference"),
        // These snakes fit at the start, and then grow.
        (250_000, "--games 250k --backend reference --policy greedy"),
    ] {
        let script = format!("ulimit -v {kilobytes}; exec \"$0\" run {flags}");
        let mut shell = std::process::Command::new("sh");
        let output = shell.args(["-c", &script, super::command::PROGRAM]).output().unwrap();
        let message = errors(&exited(2, output));
        assert!(message.contains("memory"), "{flags}: {message}");
    }
}

#[test]
fn the_commands_in_the_readme_run() {
    let lines = include_str!("../../../README.md").lines();
    let commands = lines.filter_map(|line| line.strip_prefix("viperpit ")?.split_once(" #"));
    let folder = Folder::new();
    let printed: String = commands.map(|(command, _)| folder.text(command)).collect();
    assert!(printed.contains("mean score") && printed.contains("equals the reference"));
    assert!(folder.read("a.gif").starts_with(b"GIF89a"));
}

#[test]
fn every_command_has_an_example_in_its_help_and_is_completed() {
    let folder = Folder::new();
    let (help, completions) = (folder.text("--help"), folder.text("completions bash"));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let names = Vec::from_iter(names.take_while(|&name| name != "help"));
    assert_eq!(names.len(), 12, "{help}");
    for name in names {
        let help = folder.text(&format!("{name} --help"));
        assert!(help.split("Example").nth(1).unwrap().contains(&format!("viperpit {name}")));
        assert!(completions.contains(name));
    }
}
