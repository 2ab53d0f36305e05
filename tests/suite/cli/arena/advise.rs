use super::{duel, holding, points, request, with};
use serde_json::{Value, json};

fn advice(request: Value) -> Value {
    holding(&[request]).json("arena advise in.json --rollouts 1")
}

#[test]
fn a_cell_that_a_longer_head_must_enter_is_avoided_and_a_shorter_one_is_met() {
    // `b` is in a corner, and can go only up.
    let cornered = |a: &[(i32, i32)]| advice(request(&[a, &[(0, 0), (1, 0), (2, 0), (3, 0)]]));
    let shorter = cornered(&[(1, 1), (2, 1), (3, 1)]);
    assert_eq!((&shorter["move"], &shorter["ratings"]["left"]), (&json!("up"), &json!(0.0)));
    let longer = cornered(&[(1, 1), (2, 1), (3, 1), (4, 1), (5, 1)]);
    assert_eq!((&longer["move"], &longer["ratings"]["left"]), (&json!("left"), &json!(1.0)));
}

#[test]
fn a_dead_end_is_avoided_even_with_food_in_it() {
    let a = [(2, 0), (2, 1), (1, 1), (0, 1), (0, 2), (0, 3), (0, 4), (0, 5), (0, 6)];
    let tempted = with(request(&[&a, &[(6, 6), (6, 5)]]), "/board/food", points(&[(1, 0)]));
    assert_eq!(advice(tempted)["move"], "right");
}

#[test]
fn a_starving_snake_eats_and_you_may_have_any_seat() {
    let starving = with(duel(), "/board/snakes/1/health", json!(1));
    let starving = with(starving, "/board/food", points(&[(5, 3)]));
    assert_eq!(advice(with(starving, "/you/id", json!("b")))["move"], "right");
}

#[test]
fn a_proved_end_comes_with_its_turns_and_a_draw_is_no_way_out() {
    let a = [(2, 0), (2, 1), (1, 1), (0, 1), (0, 2), (0, 3), (0, 4), (0, 5), (0, 6)];
    let boxed = request(&[&a, &[(6, 6), (6, 5)]]);
    assert_eq!(advice(boxed.clone())["loses_in"], json!({"up": 1, "down": 1, "left": 3}));
    let text = holding(&[boxed]).text("arena advise in.json --rollouts 1");
    assert!(text.starts_with("right\n") && text.contains("left 0.000 (loses in 3)"), "{text}");

    let inside = [&[(1, 0)], &a[..8]].concat();
    let outside = advice(request(&[&[(6, 3), (6, 2), (6, 1)], &inside]));
    assert_eq!(outside["wins_in"][outside["move"].as_str().unwrap()], 2);

    let level = advice(request(&[&[(2, 3), (2, 2), (2, 1)], &[(4, 3), (4, 2), (4, 1)]]));
    assert_eq!(level["loses_in"], json!({"down": 1, "right": 1}));
}

#[test]
fn a_snake_whose_moves_all_lose_takes_the_one_that_a_rival_has_to_guess() {
    // It starves unless it goes right. There the longer `b` can meet it, but has two other moves.
    let a = [(0, 1), (0, 2), (1, 2), (1, 3), (1, 4)];
    let b = [(2, 1), (3, 1), (4, 1), (5, 1), (6, 1), (6, 2)];
    let starving = with(request(&[&a, &b]), "/board/snakes/0/health", json!(1));
    let advice = advice(with(starving, "/board/food", points(&[(1, 1)])));
    assert_eq!(advice["loses_in"].as_object().unwrap().len(), 4);
    assert_eq!(advice["move"], "right");
}

#[test]
fn a_snake_whose_moves_all_lose_holds_out_the_longest() {
    // To the left is a dead end, and to the right the longer `b` can meet it.
    let a = [(2, 0), (2, 1), (1, 1), (0, 1), (0, 2), (0, 3), (0, 4), (0, 5), (0, 6)];
    let b = [(4, 0), (4, 1), (4, 2), (4, 3), (4, 4), (4, 5), (4, 6), (5, 6), (6, 6), (6, 5)];
    let advice = advice(request(&[&a, &b]));
    assert_eq!(advice["loses_in"], json!({"up": 1, "down": 1, "left": 3, "right": 1}));
    assert_eq!(advice["move"], "left");
}

#[test]
fn a_count_of_rollouts_gives_the_same_advice_everywhere_and_a_time_gives_some() {
    let folder = holding(&[duel()]);
    let on =
        |backend| folder.json(&format!("arena advise in.json --rollouts 1k --backend {backend}"));
    let advice = on("cpu");
    assert_eq!((&advice, &advice["rollouts"]), (&on("reference"), &json!(1000)));
    // Only new weights or a new search may change these.
    assert_eq!((&advice["move"], &advice["ratings"]["left"]), (&json!("left"), &json!(0.174)));
    let text = folder.text("arena advise in.json --ms 1");
    assert!(text.starts_with("up\n") || text.starts_with("left\n"), "{text}");
}
