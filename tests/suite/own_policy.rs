//! A user's policy, in WGSL and as a closure.

use crate::boards::{board, changed, refused};
use viperpit::{Backend, Batch, Direction, Error, Length, Policy, Rules, Shader, Totals, Tuning};

fn batch(backend: Backend, rules: Rules) -> Batch {
    Batch::builder(rules).games(90).seed(1).backend(backend).build().unwrap()
}

fn wgsl(source: &str) -> Policy {
    Policy::Wgsl(Shader::new("mine.wgsl", source))
}

fn run(source: &str) -> viperpit::Result<Totals> {
    batch(Backend::Gpu, Rules::classic()).run(&wgsl(source), Length::Steps(3))
}

#[test]
fn a_shader_and_a_closure_see_the_same_game() {
    let shader = wgsl(
        "fn policy(view: View) -> u32 {
            let seen = dot(view.head, vec2(1, 2)) + dot(view.tail, vec2(3, 5)) + view.food.x;
            let first = u32(seen) + view.heading + view.length + view.steps + u32(view.has_food)
                + random() % 7u + u32(is_safe(vec2(1, 2))) + random() % 3u;
            for (var turn = 0u; turn < ACTION_COUNT; turn++) {
                let action = (first + turn) % ACTION_COUNT;
                if survives(action) && direction(action) != LEFT { return action; }
            }
            return 0u;
        }",
    );
    let closure = Policy::from_fn(|view| {
        let (head, tail, count) = (view.head, view.tail, u32::from(view.rules.action_count()));
        let seen = head.column + 2 * head.row + 3 * tail.column + 5 * tail.row;
        let first =
            seen + view.food.unwrap().column + view.heading as u32 + view.length + view.steps;
        let first = first + 1 + view.random() % 7 + u32::from(view.is_safe((2, 1).into()));
        let first = first + view.random() % 3;
        let mut actions = (0..count).map(|turn| ((first + turn) % count) as u8);
        actions.find(|&a| view.survives(a) && view.direction(a) != Direction::Left).unwrap_or(0)
    });
    for rules in [Rules::torus(), board(17, 4)] {
        let play = |backend, policy| {
            let mut batch = batch(backend, rules.clone());
            (batch.run(policy, Length::Steps(200)).unwrap(), batch.checksum().unwrap())
        };
        let expected = play(Backend::Reference, &closure);
        assert_eq!(play(Backend::Cpu, &closure), expected);
        assert_eq!(play(Backend::Gpu, &shader), expected);
    }
}

#[test]
fn each_group_reads_its_own_parameters_across_shards() {
    let source = "fn policy(view: View) -> u32 { return u32(parameter(1u) + parameter(2u)); }";
    let shader = Shader::new("turn", source).with_parameters(&[9., 2., 9., 0., 9., 3.], 3);
    let mut tuning = Tuning::default();
    tuning.games_per_shard = Some(40);
    let rules = changed(Rules::classic(), |rules| rules.start = Some((5, 5).into()));
    let builder = Batch::builder(rules).games(90).backend(Backend::Gpu).tuning(tuning);
    let mut batch = builder.build().unwrap();
    batch.run(&Policy::Wgsl(shader.clone()), Length::Steps(1)).unwrap();
    let headings = batch.games(..).unwrap().into_iter().map(|game| game.heading() as u8);
    assert_eq!(Vec::from_iter(headings), [[2; 30], [0; 30], [3; 30]].concat());
    let uneven = Policy::Wgsl(shader.with_parameters(&[0.0; 4], 4));
    refused(batch.run(&uneven, Length::Steps(1)), "90 games cannot be cut into 4 equal groups");
}

#[test]
fn a_compile_error_points_at_the_users_line() {
    let valid = "fn policy(view: View) -> u32 { return 0u; }";
    refused(
        run("// mine\r\nfn policy(view: View) -> u32 {\r\n  return nope;\r\n}"),
        "mine.wgsl:3:",
    );
    refused(run("fn policy(view: View) -> u32 {\n  return view.head;\n}"), "mine.wgsl:2:");
    refused(run(&format!("{valid}\nfn random() {{}}")), "mine.wgsl:2: `random` is a name");
    for broken in ["", "fn policy() -> f32 { return 0.0; }", "fn policy(view: View) -> u32 {", "/*"]
    {
        refused(run(broken), "define `fn policy(view: View) -> u32`");
    }
    let binding = "@group(1) @binding(0) var<uniform> mine: u32;";
    refused(run(&format!("{valid}\n{binding}")), "may not declare");
}

#[test]
fn a_policy_may_use_the_engines_names_but_cannot_reach_its_state() {
    let own = "const game = 1u; fn advance() -> u32 { return game; } struct Cell { a: u32 }";
    let totals = run(&format!("{own} fn policy(view: View) -> u32 {{ return advance(); }}"));
    assert_eq!(totals.unwrap().steps, 270);
    refused(run("fn policy(view: View) -> u32 {\n game.score = 9u; return 0u; }"), "mine.wgsl:2:");
}

#[test]
fn an_action_out_of_range_is_an_error_that_leaves_the_batch_usable() {
    let shader = wgsl("fn policy(view: View) -> u32 { return select(1u, 7u, view.steps == 2u); }");
    let closure = Policy::from_fn(|view| if view.steps == 2 { 7 } else { 1 });
    for (backend, policy) in
        [(Backend::Gpu, &shader), (Backend::Cpu, &closure), (Backend::Reference, &closure)]
    {
        let mut batch = batch(backend, Rules::torus());
        let result = batch.run(policy, Length::Steps(5));
        assert!(matches!(result, Err(Error::Policy(_))));
        refused(result, "chose action 7, but relative actions are 0 to 2");
        assert!(batch.games(..).unwrap().iter().all(|game| game.steps() <= 2));
        assert_eq!(batch.run(&Policy::Random, Length::Steps(1)).unwrap().steps, 90);
    }
}

#[test]
fn a_policy_on_the_wrong_backend_names_the_right_one() {
    let run = |backend, policy| batch(backend, Rules::torus()).run(&policy, Length::Steps(1));
    refused(run(Backend::Cpu, wgsl("")), "make the batch on the gpu backend");
    refused(run(Backend::Gpu, Policy::from_fn(|_| 0)), "make the batch on the cpu backend");
}

#[test]
fn the_policy_in_the_manual_plays_well() {
    let manual = include_str!("../../docs/policies.md").replace('\r', "");
    let source = manual.split("```wgsl\n").nth(1).unwrap().split("```").next().unwrap();
    let mut batch = batch(Backend::Gpu, Rules::classic().with_default_hunger());
    assert!(batch.run(&wgsl(source), Length::Episodes(1)).unwrap().mean_score().unwrap() > 15.0);
}
