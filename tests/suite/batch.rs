//! What a `Batch` promises on every backend: restarts, resets and refusals.

use crate::boards::{BACKENDS, actions, agreed, board, changed, grid, refused};
use viperpit::{
    Backend, Batch, Builder, Cell, Food, Hooks, Length, Observation, Policy, Restart, Rules,
    Status, Tuning,
};

/// A corridor in which going right eats once and dies on the third step.
fn corridor(restart: Restart) -> Builder {
    let food = Food::List(vec![Cell::new(0, 1)]);
    let rules = changed(Rules::leetcode().with_size(3, 1), |rules| rules.food = food);
    Batch::builder(rules).seed(1).restart(restart)
}

#[test]
fn each_restart_mode_reports_its_own_statuses() {
    use Status::{Alive, AlreadyEnded, HitWall, Restarted};
    for (restart, expected) in [
        (Restart::SameStep, [(Alive, true, 1), (Alive, false, 1)]),
        (Restart::NextStep, [(Restarted, false, 0), (Alive, true, 1)]),
        (Restart::Manual, [(AlreadyEnded, false, 1); 2]),
    ] {
        let outcomes = agreed(corridor(restart), |batch| batch.play(&[actions("RRRRR")]).unwrap());
        let found = Vec::from_iter(outcomes[0].iter().map(|o| (o.status(), o.ate(), o.score())));
        assert_eq!(found[2], (HitWall, false, 1));
        assert_eq!(found[3..], expected, "{restart}");
    }
}

#[test]
fn the_last_board_can_be_read_in_every_restart_mode() {
    for restart in [Restart::SameStep, Restart::NextStep, Restart::Manual] {
        let (last, seen) = agreed(corridor(restart), |batch| {
            batch.play(&[actions("RRR")]).unwrap();
            let mut seen = [[9i8; 3]; 2];
            batch.observe(Observation::Grid, .., &mut seen[0]).unwrap();
            batch.observe_last(Observation::Grid, .., &mut seen[1]).unwrap();
            (batch.last_games(..).unwrap().remove(0), seen)
        });
        assert_eq!((last.grid(), last.score(), last.steps()), (grid(". 1 2"), 1, 3));
        let next = if restart == Restart::SameStep { [1, -1, 0] } else { [0, 1, 2] };
        assert_eq!(seen, [next, [0, 1, 2]], "{restart}");
    }
}

#[test]
fn a_reset_goes_on_to_the_next_episode_and_a_seed_starts_over() {
    agreed(Batch::builder(Rules::classic()).games(3).seed(4), |batch| {
        let episodes = |batch: &mut Batch| {
            Vec::from_iter(batch.games(..).unwrap().iter().map(|game| game.episode()))
        };
        let start = batch.games(..).unwrap();
        batch.reset().unwrap();
        batch.reset_games(&[2]).unwrap();
        assert_eq!(episodes(batch), [1, 1, 2]);
        batch.reseed_games(&[(1, 4)]).unwrap();
        assert_eq!(batch.games(1..2).unwrap(), start[..1]);
        batch.reseed(4).unwrap();
        assert_eq!(batch.games(..).unwrap(), start);
    });
}

#[test]
fn loaded_actions_play_as_sent_ones_do_and_repeat() {
    let rows: Vec<u8> = (0..3 * 70).map(|index| (index * index / 7 % 3) as u8).collect();
    agreed(Batch::builder(Rules::torus()).games(70).seed(1), |batch| {
        rows.chunks(70).cycle().take(50).for_each(|row| _ = batch.step(row).unwrap());
        let sent = (batch.outcomes().unwrap().to_vec(), batch.checksum().unwrap());
        batch.reseed(1).unwrap();
        batch.load_actions(rows.clone()).unwrap();
        batch.step_loaded(20).and_then(|()| batch.step_loaded(30)).unwrap();
        assert_eq!((batch.outcomes().unwrap().to_vec(), batch.checksum().unwrap()), sent);
        sent
    });
}

#[test]
fn groups_and_episodes_add_up_to_the_totals() {
    let builder = Batch::builder(board(5, 5).with_default_hunger()).games(60).first_game(7).seed(1);
    let (policy, length) = (Policy::Greedy, Length::Episodes(3));
    let groups = agreed(builder.clone(), |batch| batch.run_groups(&policy, length, 4).unwrap());
    let mut scores = Vec::new();
    let hooks = Hooks::new().on_episode(|episode| scores.push(f64::from(episode.score)));
    let totals = builder.build().unwrap().run_with(&policy, length, hooks).unwrap();
    let mut merged = viperpit::Totals::default();
    groups.iter().for_each(|group| merged.merge(group));
    assert_eq!(merged, totals);
    assert!(groups.iter().all(|group| group.episodes() == 45));
    assert_eq!(totals.mean_score(), Some(scores.iter().sum::<f64>() / 180.0));
}

#[test]
fn a_refused_call_names_the_cause_and_changes_no_game() {
    agreed(Batch::builder(Rules::torus()).games(3).seed(1), |batch| {
        let before = batch.checksum().unwrap();
        refused(batch.step(&[0, 3, 1]), "action 3 for game 1 is out of range");
        refused(batch.step(&[0, 1, 255]), "relative actions are 0 to 2");
        refused(batch.step(&[0, 1]), "got 2 actions for 3 games");
        refused(batch.play(&[[0, 0], [0, 0], [0, 7]]), "step 1 of game 2");
        refused(batch.load_actions(vec![0; 4]), "not whole rows");
        refused(batch.step_loaded(1), "call `load_actions` first");
        refused(batch.outcomes(), "step the batch first");
        refused(batch.reset_games(&[0, 3]), "there is no game 3");
        refused(batch.reseed_games(&[(0, 1), (9, 1)]), "there is no game 9");
        refused(batch.games(2..4), "not a range within");
        refused(batch.observe(Observation::Grid, .., &mut [0u8; 192]), "made of i8");
        refused(batch.observe(Observation::Grid, .., &mut [0i8; 191]), "do not match");
        refused(batch.observe(Observation::Window(4), .., &mut [0i8; 48]), "an odd side");
        refused(batch.run_groups(&Policy::Random, Length::Steps(1), 2), "2 equal groups");
        assert_eq!(batch.checksum().unwrap(), before);
    });
}

#[test]
fn an_empty_range_or_run_does_nothing() {
    agreed(Batch::builder(Rules::torus()).games(3).seed(1), |batch| {
        let before = batch.checksum().unwrap();
        assert_eq!(batch.games(3..).unwrap(), []);
        batch.observe::<i8>(Observation::Grid, 1..1, &mut []).unwrap();
        batch.set_grids(3, &[], None).unwrap();
        assert_eq!(batch.run(&Policy::Random, Length::Steps(0)).unwrap().steps, 0);
        assert_eq!(batch.run(&Policy::Random, Length::Episodes(0)).unwrap().steps, 0);
        assert_eq!(batch.checksum().unwrap(), before);
    });
}

#[test]
fn a_batch_that_cannot_be_made_is_refused_with_the_fix() {
    let builder = || Batch::builder(Rules::classic());
    refused(builder().games(0).build(), "give at least 1");
    refused(builder().games(2).first_game(u64::MAX).build(), "do not fit in 64 bits");
    refused(builder().adapter("no such card").build(), "no adapter matches `no such card`");
    refused(builder().backend(Backend::Cpu).adapter("0").build(), "uses no adapter");
    let mut tuning = Tuning::default();
    tuning.workgroup_size = Some(48);
    refused(builder().tuning(tuning).build(), "32, 64, 128 or 256");
    for backend in BACKENDS {
        for games in [1 << 45, usize::MAX] {
            refused(builder().games(games).backend(backend).build(), "use at most");
        }
    }
}

/// After two meals there is no food, and `greedy` goes to and fro.
fn circling() -> Rules {
    let food = Food::List(vec![Cell::new(1, 2), Cell::new(0, 1)]);
    changed(Rules::leetcode().with_size(3, 2), |rules| rules.food = food)
}

#[test]
fn a_run_by_episodes_truncates_a_snake_that_circles_as_the_default_hunger_does() {
    let pocket = Rules::classic().with_levels(vec![grid(". . # * \n . . # .")]);
    let large = circling().with_size(17, 2);
    for (rules, policy) in
        [(circling(), Policy::Greedy), (large, Policy::Cycle), (pocket, Policy::Planner)]
    {
        let play = |rules: Rules, backend| {
            let mut batch =
                Batch::builder(rules).games(3).seed(1).backend(backend).build().unwrap();
            (batch.run(&policy, Length::Episodes(2)).unwrap(), batch.checksum().unwrap())
        };
        let expected = play(rules.clone(), Backend::Reference);
        assert_eq!(expected.0.truncations, 6, "{policy}");
        assert_eq!(expected.0, play(rules.clone().with_default_hunger(), Backend::Reference).0);
        assert_eq!(play(rules.clone(), Backend::Cpu), expected, "{policy}");
        if !matches!(policy, Policy::Planner) {
            assert_eq!(play(rules, Backend::Gpu), expected, "{policy}");
        }
    }
}

#[test]
fn that_limit_leaves_other_episodes_counted_steps_and_rules_with_a_limit_alone() {
    let builder = Batch::builder(board(4, 4)).games(20).seed(1).restart(Restart::Manual);
    let after = |length| {
        agreed(builder.clone(), |batch| {
            (batch.run(&Policy::Cycle, length).unwrap(), batch.checksum().unwrap())
        })
    };
    assert_eq!(after(Length::Episodes(1)), after(Length::Steps(1000)));

    let steps = |rules, length| {
        let mut batch = Batch::builder(rules).build().unwrap();
        let totals = batch.run(&Policy::Greedy, length).unwrap();
        (totals.steps, totals.truncations)
    };
    assert_eq!(steps(circling(), Length::Steps(500)), (500, 0));
    let patient = changed(circling(), |rules| rules.max_steps = Some(500));
    assert_eq!(steps(patient, Length::Episodes(1)), (500, 1));
}
