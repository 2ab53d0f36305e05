//! A user's policy, in WGSL and as a closure.

use crate::boards::{board, changed, refused};
use viperpit::{Backend, Batch, Direction, Error, Length, Policy, Rules, Shader, Totals, Tuning};

pub fn batch(backend: Backend, rules: Rules) -> Batch {
    Batch::builder(rules).games(90).seed(1).backend(backend).build().unwrap()
}

pub fn wgsl(source: &str) -> Policy {
    Policy::Wgsl(Shader::new("mine.wgsl", source))
}

pub fn run(source: &str) -> viperpit::Result<Totals> {
    batch(Backend::Gpu, Rules::classic()).run(&wgsl(source), Length::Steps(3))
}

#[test]
fn a_shader_and_a_closure_see_the_same_game() {
    let shader = wgsl(
        "fn policy(view: View) -> u32 {
            let seen = dot(view.head, vec2(1, 2)) + dot(view.tail, vec2(3, 5))
                + dot(view.food, vec2(7, 1)) + WIDTH + 2 * HEIGHT;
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
        let food = view.food.unwrap_or(head);
        let seen = seen + 7 * food.column + food.row + view.rules.width + 2 * view.rules.height;
        let first = seen + view.heading as u32 + view.length + view.steps;
        let first = first
            + u32::from(view.food.is_some())
            + view.random() % 7
            + u32::from(view.is_safe((2, 1).into()));
        let first = first + view.random() % 3;
        let mut actions = (0..count).map(|turn| ((first + turn) % count) as u8);
        actions.find(|&a| view.survives(a) && view.direction(a) != Direction::Left).unwrap_or(0)
    });
    for rules in [Rules::torus(), board(17, 4), Rules::leetcode().with_size(5, 4)] {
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
fn a_run_that_takes_a_shard_in_parts_keeps_each_games_parameters_stream_and_number() {
    // More than a software adapter takes in one dispatch.
    const GROUP: usize = 100_000;
    let source = "fn policy(view: View) -> u32 { return u32(parameter(0u)); }";
    let shader = Policy::Wgsl(Shader::new("turn", source).with_parameters(&[2., 0., 1.], 3));
    let closure = Policy::from_fn(|view| [2, 0, 1][view.index / GROUP]);
    let play = |backend, own: &Policy| {
        let builder = Batch::builder(board(4, 4)).games(3 * GROUP).seed(1).backend(backend);
        let mut batch = builder.build().unwrap();
        batch.reseed_games(&[(3 * GROUP - 1, 7)]).unwrap();
        let groups = batch.run_groups(own, Length::Episodes(1), 30).unwrap();
        (groups, batch.run(&Policy::Greedy, Length::Steps(9)).unwrap(), batch.checksum().unwrap())
    };
    assert_eq!(play(Backend::Gpu, &shader), play(Backend::Cpu, &closure));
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
fn a_policy_cannot_reach_the_engine_by_any_name() {
    for reach in [
        "game.score = 9u;",
        "viperpit_game.score = 100u;",
        "advance(0u);",
        "_ = AREA;",
        "turns_taken = 0u;",
        "_ = is_out_of_turns(0u);",
    ] {
        refused(
            run(&format!("fn policy(view: View) -> u32 {{\n {reach} return 0u; }}")),
            "mine.wgsl:2:",
        );
    }
}

#[test]
fn a_policy_may_declare_the_engines_names_and_those_of_built_ins() {
    let plain = "fn policy(view: View) -> u32 {
        for (var turn = 0u; turn < 4u; turn++) {
            if survives((view.steps / 3u + turn) % 4u) { return (view.steps / 3u + turn) % 4u; }
        }
        return 0u;
    }";
    let own = "const game = 1u; struct Cell { a: u32 } struct Job { a: u32 } const MAX_TURNS = 0u;
        var<private> turns_taken: u32; var<private> bool: u32; alias vec2 = vec2f; const f32 = 2;
        fn main() {} fn choose() {} fn advance() {} fn atomicAdd() {} fn workgroupBarrier() {}
        fn firstLeadingBit(x: u32) -> u32 { return 0u; }
        fn max(a: u32, b: u32) -> u32 { return a; }
        fn select(a: vec2) -> u32 { bool = u32(a.y); turns_taken = 1u << 31u; return bool; }
        fn is_out_of_turns() -> u32 { main(); return select(vec2(0, f32)) + Cell(game).a; }";
    let three = "max(is_out_of_turns(), 9u) + firstLeadingBit(8u)";
    let named = format!("{own}\n{}", plain.replace("3u", &format!("({three})")));
    let [plain, named] = [plain, &named].map(|source| {
        let mut batch =
            batch(Backend::Gpu, changed(board(4, 4), |rules| rules.max_steps = Some(50)));
        (batch.run(&wgsl(source), Length::Steps(300)).unwrap(), batch.checksum().unwrap())
    });
    assert!(plain.0.histogram().count() > 3);
    assert_eq!(named, plain);
}

#[test]
fn every_kind_of_declaration_keeps_its_meaning() {
    let source = "\u{feff}diagnostic(off, derivative_uniformity);
        struct Pair { cell: vec2<i32>, ways: array<u32, 2> }
        alias Pairs = array<Pair, 2>;
        const FIRST = Pair(vec2(2), array(UP, RIGHT));
        const PAIRS = Pairs(FIRST, Pair(vec2(WIDTH, 1), array(DOWN, LEFT)));
        const_assert WIDTH == 12;
        var<private> pairs = PAIRS;
        var<private> größe = vec3(5u);
        @diagnostic(off, derivative_uniformity)
        fn bump(count: ptr<function, u32>, by: ptr<private, vec3<u32>>) { *count += (*by).z; }
        fn policy(view: View) -> u32 {
            let one = view.length;
            var sum = pairs[one].ways[one] + u32(PAIRS[one - 1u].cell.y) + Pairs()[one].ways[0];
            bump(&sum, &größe);
            switch one { case 1u, 2u: { bump(&sum, &größe); } default: {} }
            loop { continuing { bump(&sum, &größe); break if sum > 22u; } }
            sum += u32(modf(f32(one) + 6.5).whole) + u32(frexp(f32(one) * 8.0).exp);
            sum += u32(bitcast<f32>(one << 30u));
            return 1000u + sum;
        }";
    refused(run(source), "chose action 1038,");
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

/// The WGSL of docs/policies.md, block by block.
fn from_the_manual(block: usize) -> Policy {
    let manual = include_str!("../../docs/policies.md").replace('\r', "");
    wgsl(manual.split("```wgsl\n").nth(1 + block).unwrap().split("```").next().unwrap())
}

#[test]
fn the_policy_in_the_manual_plays_well() {
    let mut batch = batch(Backend::Gpu, Rules::classic().with_default_hunger());
    let totals = batch.run(&from_the_manual(0), Length::Episodes(1)).unwrap();
    assert!(totals.mean_score().unwrap() > 15.0);
}

#[test]
fn the_flood_fill_in_the_manual_finds_what_a_plain_one_does() {
    let plain = Policy::from_fn(|view| {
        let next = |cell, way| view.rules.neighbor(cell, way).filter(|&next| view.is_safe(next));
        let rating = |&action: &u8| {
            let start = next(view.head, view.direction(action))?;
            let (mut seen, mut done) = (vec![start], 0);
            while let Some(&cell) = seen.get(done) {
                let found = Direction::ALL.map(|way| next(cell, way).filter(|c| !seen.contains(c)));
                seen.extend(found.into_iter().flatten());
                done += 1;
            }
            let food = view.food?;
            let apart = food.row.abs_diff(start.row) + food.column.abs_diff(start.column);
            Some((seen.len().min(view.length as usize), std::cmp::Reverse(apart)))
        };
        (0..4).rev().max_by_key(rating).unwrap()
    });
    let play = |backend, policy: &Policy| {
        let mut batch = batch(backend, board(11, 7).with_default_hunger());
        (batch.run(policy, Length::Episodes(1)).unwrap(), batch.checksum().unwrap())
    };
    let found = play(Backend::Gpu, &from_the_manual(1));
    assert_eq!(found, play(Backend::Cpu, &plain));
    let greedy = play(Backend::Cpu, &Policy::Greedy);
    assert!(found.0.mean_score().unwrap() > 1.3 * greedy.0.mean_score().unwrap());
}
