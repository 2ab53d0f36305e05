//! A WGSL policy that is past a limit is refused, and one that is within it runs.

use crate::boards::refused;
use crate::own_policy::{batch, run, wgsl};
use viperpit::{Backend, Batch, Error, Length, Policy, Rules, Totals, Tuning};

fn policy(body: &str) -> String {
    format!("fn policy(view: View) -> u32 {{\n{body}\nreturn 0u; }}")
}

/// Runs on a stack that holds a few hundred of naga's calls.
fn run_on_a_small_stack(source: String) -> viperpit::Result<u64> {
    let mut batch = batch(Backend::Gpu, Rules::classic());
    let play = move || Ok(batch.run(&wgsl(&source), Length::Steps(1))?.steps);
    std::thread::Builder::new().stack_size(256 << 10).spawn(play).unwrap().join().unwrap()
}

#[test]
fn a_chain_that_is_too_long_is_refused_at_its_line() {
    for (start, link, end) in [
        ("_ = ", "view.steps + ", "1u;"),
        ("_ = ", "1+", "1;"),
        ("_ = ", "view.has_food && ", "true;"),
        ("_ = ", "!", "true;"),
        ("_ = view.head", ".yx", ";"),
        ("_ = view.head", "[0]", ";"),
        ("_ = ", "array<u32, 1>(1u)[0] + ", "1u;"),
        ("_ = ", "1 /* ; /* , */ ; */ + ", "1;"),
        ("", "if view.has_food {} else ", "{}"),
    ] {
        let source = policy(&format!("{start}{}{end}", link.repeat(20_000)));
        refused(run_on_a_small_stack(source), "mine.wgsl:2: this statement has more than 16384");
    }
    // Each of these chains is short, but the first is at the bottom of all the others.
    let chains = format!("_ = {}1{};", "(".repeat(50), format!("{})", "+1".repeat(400)).repeat(50));
    refused(run_on_a_small_stack(policy(&chains)), "more than 16384 operators");
}

#[test]
fn brackets_that_nest_too_deep_are_refused() {
    for (open, close) in [("{", "}"), ("_ = (", ");"), ("if true {", "}"), ("_ = abs(", ");")] {
        let (start, open) = open.strip_prefix("_ = ").map_or(("", open), |open| ("_ = ", open));
        let source = policy(&format!("{start}{}{}", open.repeat(5000), close.repeat(5000)));
        refused(run_on_a_small_stack(source), "mine.wgsl does not compile");
    }
}

#[test]
fn long_chains_and_tables_within_the_limits_run() {
    let sum = format!("let one = view.length; _ = {}one;", "one + ".repeat(16_380));
    let branches = (0..300).map(|step| format!("if view.steps == {step}u {{ return 1u; }} else "));
    let statements = "if view.steps == 1u {} ".repeat(6000);
    let row = format!("array({}), ", "-1.5, ".repeat(2000));
    let table = format!("const TABLE = array({});", row.repeat(10));
    let constants = (0..20_000).map(|n| format!("const c{n} = c{};", n + 1));
    let body = format!("{sum} {} {{}}", String::from_iter(branches));
    let unused = format!("fn unused(view: View) {{ {statements} }} const c20000 = 1;");
    let source = format!("{table} {} {unused} {}", String::from_iter(constants), policy(&body));
    assert_eq!(run_on_a_small_stack(source).unwrap(), 90);
}

#[test]
fn arrays_past_the_limit_are_refused_with_the_way_round() {
    let large = |source: &str| {
        let rules = Rules::classic().with_size(28, 28);
        batch(Backend::Gpu, rules).run(&wgsl(source), Length::Steps(1))
    };
    let seen = policy("var seen: array<u32, WIDTH * HEIGHT>;");
    refused(large(&seen), "mine.wgsl:2: the policy's arrays come to 784 values");
    refused(large(&seen), "as bits, in `array<u32, (WIDTH * HEIGHT + 31) / 32>`");
    for (global, local) in [
        ("", "var seen = array<bool, WIDTH * HEIGHT>();"),
        ("", "var a: array<u32, 400>; var b: array<u32, 369>;"),
        ("", "if view.has_food { return array<u32, 769>()[view.steps]; }"),
        ("var<private> a: array<vec4<u32>, 192>;", "var b: array<u32, 1>;"),
        ("struct Set { rows: array<array<u32, WIDTH>, HEIGHT> }", "var seen: Set;"),
    ] {
        refused(large(&format!("{global}{}", policy(local))), "mine.wgsl:2: the policy's arrays");
    }
    let table = format!("var<private> table = array({});", "1u, ".repeat(1000));
    assert_eq!(large(&(table + &policy("var most: array<u32, 768>;"))).unwrap().steps, 90);
}

#[test]
fn calls_that_double_at_each_level_are_refused() {
    let level = |n| format!("fn f{}(x: u32) -> u32 {{ return f{n}(f{n}(x)); }}\n", n + 1);
    let tree = String::from_iter((0..100).map(level));
    let source = format!("fn f0(x: u32) -> u32 {{ return x * x; }}\n{tree}{}", policy("f100(3u);"));
    refused(run(&source), "mine.wgsl:14: this function has more than 40000 operations");
}

#[test]
fn what_a_short_line_expands_to_counts_towards_the_limit() {
    let table = format!("const TABLE = array({});", "1u, 2u, ".repeat(128));
    for (leaf, depth) in [
        ("u32(is_safe(vec2(i32(x), 0)))", 9),
        ("u32(survives(x))", 9),
        ("u32(parameter(x))", 9),
        ("4000000000u / x", 9),
        ("TABLE[x]", 1),
    ] {
        let level = |n| format!("fn f{}(x: u32) -> u32 {{ return f{n}(f{n}(x)); }}\n", n + 1);
        let tree = String::from_iter((0..depth).map(level));
        let source =
            format!("fn f0(x: u32) -> u32 {{ return {leaf}; }}\n{tree}{table}{}", policy(""));
        refused(run(&source), "this function has more than 40000 operations");
    }
}

#[test]
fn what_other_games_would_share_or_wait_for_is_refused_at_its_line() {
    for global in [
        "var<workgroup> common_sum: u32;",
        "override speed = 1u;",
        "@compute @workgroup_size(1) fn main() { random(); }",
    ] {
        refused(
            run(&format!("\n{global} {}", policy(""))),
            "mine.wgsl:2: a policy may not declare",
        );
    }
    for body in ["workgroupBarrier();", "storageBarrier();", "discard;", "_ = dpdx(1.0);"] {
        refused(run(&policy(body)), "mine.wgsl:2: a policy plays one game by itself");
    }
}

/// Old Mesa ends a long loop itself, and with it all of the engine's, so the error is the device's.
fn was_cut_short(batch: &Batch, result: &viperpit::Result<Totals>) -> bool {
    batch.adapter().unwrap().name.starts_with("llvmpipe")
        && matches!(result, Err(Error::Device(message)) if message.contains("loops short"))
}

#[test]
fn a_loop_that_never_ends_is_an_error_however_many_games_there_are() {
    let spin = "fn spin() { while true { continue; } }";
    for (games, endless) in [
        (20_000, "loop {}"),
        (1, "for (var i = 0u; i < 9u; i += view.steps) { loop { continuing { spin(); } } }"),
    ] {
        let builder = Batch::builder(Rules::classic()).games(games).backend(Backend::Gpu);
        let mut batch = builder.build().unwrap();
        let result = batch.run(&wgsl(&(policy(endless) + spin)), Length::Steps(1000));
        if was_cut_short(&batch, &result) {
            refused(result, "mine.wgsl has a loop that never ends");
        } else {
            refused(result, "mine.wgsl took more than 4000000 turns");
            assert!(batch.games(..).unwrap().iter().all(|game| game.steps() == 0));
            assert_eq!(batch.run(&Policy::Random, Length::Steps(1)).unwrap().steps, games as u64);
        }
    }
}

#[test]
fn each_step_may_take_all_its_turns_and_no_more() {
    let source = policy(
        "var turns = 0u;
        loop { turns++; continuing { break if turns == 4000000u + view.steps / 3u; } }",
    );
    let mut tuning = Tuning::default();
    tuning.steps_per_dispatch = Some(9);
    let builder = Batch::builder(Rules::torus()).backend(Backend::Gpu).tuning(tuning);
    let mut batch = builder.build().unwrap();
    let result = batch.run(&wgsl(&source), Length::Steps(9));
    if !was_cut_short(&batch, &result) {
        assert!(matches!(result, Err(Error::Policy(_))), "{result:?}");
        assert_eq!(batch.games(..).unwrap()[0].steps(), 3);
    }
}
