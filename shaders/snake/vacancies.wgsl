// Lets the search for the k-th free cell skip ahead while a board is filled with very much food.
//
// A Fenwick tree behind the food plane counts the taken cells in blocks of words, as
// src/snake/reference/vacancies.rs counts free ones. It is kept only until an episode's first move.

// import constants: BLOCK_WORDS, BOARD_WORDS, TREE_WORDS
// import common/dispatch: fuel
// import snake/game: Cell, game, index_of
// import board: flip_word, word_at

const BLOCK_CELLS = 16u * BLOCK_WORDS;

fn has_tree() -> bool {
    return TREE_WORDS > 0u && game.steps == 0u;
}

fn word_of_node(node: u32) -> u32 {
    return BOARD_WORDS - TREE_WORDS + node - 1u;
}

fn occupy(cell: Cell) {
    if has_tree() {
        for (var node = index_of(cell) / BLOCK_CELLS + 1u; node <= TREE_WORDS; node += node & (0u - node)) {
            let taken = word_at(word_of_node(node));
            flip_word(word_of_node(node), taken ^ (taken + 1u));
            fuel -= 1;
        }
    }
}

// The words that can be skipped. Their free cells are taken off `game.rank`.
fn skip_words() -> u32 {
    var blocks = 0u;
    if has_tree() {
        for (var span = 1u << firstLeadingBit(TREE_WORDS | 1u); span > 0u; span >>= 1u) {
            let free = span * BLOCK_CELLS - word_at(word_of_node(blocks + span));
            if blocks + span <= TREE_WORDS && free <= game.rank {
                blocks += span;
                game.rank -= free;
            }
            fuel -= 1;
        }
    }
    return blocks * BLOCK_WORDS;
}
