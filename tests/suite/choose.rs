//! Asking a policy for its actions, and scoring a function.

use crate::boards::{BACKENDS, agreed, batches, board, changed, grid, refused};
use viperpit::{
    Backend, Batch, Builder, Food, Hooks, Length, Observation, Policy, Restart, Rules, Shader,
    Tuning,
};

fn builder(rules: Rules) -> Builder {
    let mut tuning = Tuning::default();
    tuning.games_per_shard = Some(40);
    let rules = changed(rules, |rules| rules.max_steps = Some(7));
    Batch::builder(rules).games(70).seed(2).tuning(tuning)
}

/// Steps one batch by what `policy` chooses, and runs its twin.
fn assert_choosing_is_running(builder: Builder, policy: &Policy) {
    let [mut asked, mut run] = [(); 2].map(|()| builder.build().unwrap());
    for step in 0..18 {
        let (before, actions) = (asked.last_games(..).unwrap(), asked.choose(policy).unwrap());
        assert_eq!(asked.last_games(..).unwrap(), before, "{policy} moved a game");
        asked.step(&actions).unwrap();
        run.run(policy, Length::Steps(1)).unwrap();
        assert_eq!(asked.last_games(..).unwrap(), run.last_games(..).unwrap(), "{policy} {step}");
    }
}

#[test]
fn to_step_by_a_policys_choice_is_to_run_it_for_a_step() {
    let closure = Policy::from_fn(|view| ((view.random() as usize + view.index) % 4) as u8);
    let source = "fn policy(view: View) -> u32 { return (random() + u32(parameter(0u))) % 4u; }";
    let shader = Policy::Wgsl(Shader::new("own", source).with_parameters(&[1.0, 2.0], 2));
    let on_host =
        [Policy::Random, Policy::Greedy, Policy::Cycle, Policy::Shortcut, Policy::Planner, closure];
    for (rules, backend) in [4, 17].into_iter().flat_map(|it| BACKENDS.map(|on| (board(it, 4), on)))
    {
        let on_gpu = [Policy::Greedy, shader.clone()];
        for policy in if backend == Backend::Gpu { &on_gpu[..] } else { &on_host } {
            for restart in [Restart::SameStep, Restart::NextStep, Restart::Manual] {
                let builder = builder(rules.clone()).backend(backend).restart(restart);
                assert_choosing_is_running(builder, policy);
            }
        }
    }
}

#[test]
fn every_backend_can_ask_the_planner_and_says_0_for_a_game_that_cannot_move() {
    for policy in [Policy::Greedy, Policy::Planner] {
        agreed(builder(board(4, 4)).restart(Restart::Manual), |batch| {
            let outcomes = batch.step(&[3; 70]).unwrap().to_vec();
            let actions = batch.choose(&policy).unwrap();
            let (ended, alive): (Vec<_>, Vec<_>) =
                outcomes.iter().zip(&actions).partition(|(outcome, _)| outcome.status().is_end());
            assert!(!ended.is_empty() && ended.iter().all(|(_, action)| **action == 0));
            assert!(alive.iter().any(|(_, action)| **action != 0));
            actions
        });
    }
}

#[test]
fn a_policy_that_gives_no_action_is_an_error_that_changes_no_game() {
    // It fails only in a game that is due for a restart.
    let source = "fn policy(view: View) -> u32 { return select(0u, 255u, view.steps == 0u); }";
    let shader = Policy::Wgsl(Shader::new("own", source));
    let closure = Policy::from_fn(|view| if view.steps == 0 { 255 } else { 0 });
    for backend in BACKENDS {
        let mut batch = builder(board(17, 4)).backend(backend).build().unwrap();
        batch.step(&[0; 70]).unwrap();
        let before = batch.last_games(..).unwrap();
        refused(batch.choose(&closure), "chose action 255");
        refused(batch.choose(&shader), if backend == Backend::Gpu { "255" } else { "gpu backend" });
        assert_eq!(batch.last_games(..).unwrap(), before);
    }
    refused(builder(board(3, 3)).build().unwrap().choose(&Policy::Cycle), "no cycle");
}

#[test]
fn positions_give_the_head_the_tail_the_food_the_heading_and_the_length() {
    let no_food = changed(Rules::leetcode(), |rules| rules.food = Food::List(Vec::new()));
    for (rules, drawing, expected) in [
        (Rules::classic(), ". . 1\n. 3 2\n* . .", [1, 1, 0, 2, 2, 0, 3, 3]),
        (no_food, ". . .\n1 . .\n2 . .", [2, 0, 1, 0, -1, -1, 2, 2]),
    ] {
        for mut batch in batches(rules, grid(drawing)) {
            let mut positions = [0i32; 8];
            batch.observe(Observation::Positions, .., &mut positions).unwrap();
            assert_eq!(positions, expected, "{}", batch.backend());
        }
    }
}

#[test]
fn a_function_gets_the_totals_and_scores_of_a_run_even_if_it_circles() {
    // It goes for the food's row and column, but circles once it is 4 long.
    let decide = |[row, column, food_row, food_column]: [i32; 4], heading: i32, length: i32| {
        let ways = [food_row < row, food_column > column, food_row > row, true];
        if length == 4 {
            (heading as u8 + 1) % 4
        } else {
            ways.iter().position(|&is| is).unwrap() as u8
        }
    };
    let function = |positions: &[i32], actions: &mut [u8]| {
        for (it, action) in positions.chunks(8).zip(actions) {
            *action = decide([it[0], it[1], it[4], it[5]], it[6], it[7]);
        }
    };
    let policy = Policy::from_fn(move |view| {
        let (head, food) = (view.head, view.food.unwrap());
        let places = [head.row, head.column, food.row, food.column].map(|it| it as i32);
        decide(places, view.heading as i32, view.length as i32)
    });
    let builder = |rules| Batch::builder(rules).games(50).seed(4).first_game(10);
    let manual = builder(board(5, 5)).restart(Restart::Manual);
    let found = viperpit::evaluate(manual.clone(), 3, Observation::Positions, function).unwrap();

    let (mut batch, mut scores) =
        (builder(board(5, 5).with_default_hunger()).build().unwrap(), vec![0; 150]);
    let hooks = Hooks::new().on_episode(|episode| {
        scores[3 * (episode.game as usize - 10) + episode.episode as usize] = episode.score;
    });
    let totals = batch.run_with(&policy, Length::Episodes(3), hooks).unwrap();
    assert!(totals.truncations > 0 && totals.deaths() > 0);
    assert_eq!((found.totals, found.scores), (totals, scores));

    let wild = |_: &[i32], actions: &mut [u8]| actions.fill(4);
    refused(viperpit::evaluate(manual.clone(), 1, Observation::Positions, wild), "action 4");
    refused(viperpit::evaluate(manual, 1, Observation::Features, wild), "made of u8");
}
