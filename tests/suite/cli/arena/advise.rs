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
fn a_count_of_rollouts_gives_the_same_advice_on_every_backend_and_a_time_gives_some() {
    let folder = holding(&[duel()]);
    let on =
        |backend| folder.json(&format!("arena advise in.json --rollouts 1k --backend {backend}"));
    let advice = on("cpu");
    assert_eq!((&advice, &advice["rollouts"]), (&on("reference"), &json!(1536)));
    let text = folder.text("arena advise in.json --ms 1");
    assert!(text.starts_with("up\n") || text.starts_with("left\n"), "{text}");
}
