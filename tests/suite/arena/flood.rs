//! The policy `flood`.

use super::{BACKENDS, arena, drawn, small};
use viperpit::Backend;
use viperpit::arena::{Mode, Policy, Rules, Totals};

/// The first letter of each move that seat 0 may make at this health, on every backend.
fn moves_under(rules: &Rules, drawing: &str, health: u32) -> String {
    let mut position = drawn(drawing);
    position.snakes[0].health = health;
    let chosen = BACKENDS.map(|backend| {
        let (mut arena, mut moves) = (arena(rules, 40, backend), [0; 120]);
        arena.fill(&position).unwrap();
        arena.choose(&[Policy::Flood], &mut moves).unwrap();
        moves
    });
    assert!(chosen.iter().all(|moves| *moves == chosen[0]));
    let is_made = |way: &(u8, char)| chosen[0].iter().step_by(3).any(|&it| it == way.0);
    (0..).zip("udlr".chars()).filter(is_made).map(|(_, letter)| letter).collect()
}

fn moves(drawing: &str, health: u32) -> String {
    moves_under(&small(Mode::Solo), drawing, health)
}

fn duels(policies: [Policy; 2]) -> Totals {
    let mut arena = arena(&Rules::new(Mode::Standard).with_snakes(2), 400, Backend::Cpu);
    arena.run(&policies, u32::MAX).unwrap();
    arena.totals().unwrap()
}

#[test]
fn it_takes_the_side_with_more_room_unless_the_board_wraps_them_into_one() {
    let board = ". a0 . . / . a1 . . / . a2 . . / . a3 . . / . a45 . .";
    assert_eq!(moves(board, 99), "r");
    let mut wrapped = small(Mode::Solo);
    wrapped.wrapped = true;
    assert_eq!(moves_under(&wrapped, board, 99), "lr");
}

#[test]
fn it_shuns_a_head_that_is_as_long_and_not_one_that_is_shorter() {
    // The only other way is a dead end.
    let board =
        |rival: &str| format!(". a0 . b0 / a2 a1 . b1 / a34 . . {rival} / . . . . / . . . .");
    assert_eq!([moves(&board("b234"), 99), moves(&board("b23"), 99)], ["l", "r"]);
}

#[test]
fn it_goes_for_food_when_it_is_hungry_or_not_well_ahead() {
    let alone = "* . . . / . . . . / . a012 . . / . . . . / . . . .";
    assert_eq!([moves(alone, 18), moves(alone, 17)], ["udlr", "ul"]);
    // The rival has walled itself in, and so takes no room.
    let board = |own| format!(". . . * / . {own} . . / . . . . / . . b2 b34 / . . b1 b0");
    assert_eq!([moves(&board("a012345"), 99), moves(&board("a0123456"), 99)], ["ur", "udlr"]);
}

#[test]
fn hunger_does_not_lead_it_into_a_trap() {
    assert_eq!(moves("* a0 . . / a2 a1 . . / a34 . . . / . . . . / . . . .", 5), "r");
}

#[test]
fn it_keeps_out_of_hazards_but_takes_one_that_it_survives_before_a_trap() {
    assert_eq!(moves(". ~ . . / ~ a012 . . / . ~* . . / . . . .", 99), "dr");
    let board = ". a0 ~ . / a2 a1 . . / a34 . . . / . . . . / . . . .";
    assert_eq!([moves(board, 16), moves(board, 15)], ["r", "l"]);
}

#[test]
fn a_hazard_that_kills_any_snake_is_a_wall() {
    let board = |deep: usize| {
        let wall = "~".repeat(deep);
        format!(". a0 . {wall} / . a1 {wall} . / . a2 . . / . a3 . . / . a45 . .")
    };
    assert_eq!([moves(&board(7), 99), moves(&board(8), 99)], ["r", "l"]);
}

#[test]
fn it_wins_nine_duels_in_ten_against_safe_and_greedy() {
    for rival in [Policy::Safe, Policy::Greedy] {
        let wins = duels([Policy::Flood, rival]).wins;
        assert!(wins[0] >= 360, "{rival}: {wins:?}");
    }
}

#[test]
fn its_duels_with_itself_are_decided() {
    let Totals { draws, unfinished, .. } = duels([Policy::Flood; 2]);
    assert!(draws + unfinished < 20, "{draws} and {unfinished}");
}
