use super::map::NOWHERE;
use super::*;
use crate::snake::game::{Edges, Status};
use crate::snake::reference::{Snake, greedy};
use std::collections::HashSet;

fn board(width: u32, height: u32) -> Rules {
    Rules { tail: Tail::Blocks, ..Rules::classic().with_size(width, height) }
}

fn choose(planner: &mut Planner, rules: &Rules, snake: &Snake) -> u8 {
    snake.view(rules, |view| planner.choose(&snake.game, view))
}

#[test]
fn every_board_with_no_side_of_1_has_streets_whose_exits_are_shared_in_pairs() {
    for (index, edges) in (0..288).flat_map(|index| [(index, Edges::Walls), (index, Edges::Wrap)]) {
        let (index, spin) = (index / 2, [Spin::Clockwise, Spin::Anticlockwise][index as usize % 2]);
        let rules = Rules { edges, ..board(2 + index % 12, 2 + index / 12) };
        let map = Map::new(&rules, |_| false);
        let streets = Streets::lay(&map, spin).unwrap_or_else(|| panic!("none for {rules:?}"));
        let exits = |spot| HashSet::from(streets.junctions[spot].exits);
        for &spot in &map.open {
            for exit in exits(spot).into_iter().filter(|&exit| exit != NOWHERE) {
                assert!(map.neighbors[spot].contains(&exit), "{rules:?}");
                let entries = streets.junctions[exit].entries;
                assert!(entries.contains(&spot), "{rules:?}");
                assert!(entries.iter().all(|&it| it == NOWHERE || exits(it) == exits(spot)));
            }
        }
    }
}

#[test]
fn a_planner_that_has_followed_a_game_chooses_as_a_new_one_would() {
    for (seed, (width, height)) in (0..).zip([(12, 12), (9, 10), (7, 7), (1, 9)].repeat(3)) {
        let rules = board(width, height).with_default_hunger();
        let [mut follower, mut newcomer] = [(); 2].map(|()| Planner::new(&rules));
        let mut snake = Snake::start(&rules, 0, seed, 0);
        follower.take_over(&snake.game);
        while snake.game.status == Status::Alive {
            newcomer.take_over(&snake.game);
            let action = choose(&mut follower, &rules, &snake);
            assert_eq!(action, choose(&mut newcomer, &rules, &snake), "{}", snake.game.grid());
            let strays = snake.game.length() < 15 && snake.game.steps % 50 < 5;
            snake.advance(&rules, if strays { snake.view(&rules, greedy) } else { action });
            follower.follow(&snake.game);
        }
    }
}

/// Tries every start, and every cell for every food.
#[test]
fn it_wins_small_boards_wherever_the_food_comes_up() {
    for rules in [board(4, 4), board(2, 7), board(4, 5), board(6, 4)] {
        let rules = rules.with_default_hunger();
        let mut planner = Planner::new(&rules);
        let cells = || (0..rules.area()).map(|index| rules.cell(index));
        let start = |cell| Snake::start(&Rules { start: Some(cell), ..rules.clone() }, 0, 0, 0);
        let mut untried = Vec::from_iter(cells().map(start));
        let (mut seen, mut wins) = (HashSet::new(), 0);
        while let Some(fed) = untried.pop() {
            for food in cells().filter(|cell| !fed.game.body.contains(cell)) {
                let mut snake = fed.clone();
                (snake.game.food, snake.game.target) = ([food].into(), Some(food));
                while snake.game.status == Status::Alive && snake.game.score == fed.game.score {
                    planner.take_over(&snake.game);
                    snake.advance(&rules, choose(&mut planner, &rules, &snake));
                }
                if snake.game.status != Status::Alive {
                    assert_eq!(snake.game.status, Status::Won, "{}", snake.game.grid());
                    wins += 1;
                } else if seen.insert(snake.game.body.clone()) {
                    untried.push(snake);
                }
            }
        }
        assert!(wins >= rules.area(), "{wins}");
    }
}
