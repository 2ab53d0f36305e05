//! Every function keeps its signature. A change stops this file from compiling.

use std::fs::File;
use std::io::Cursor;
use std::ops::{ControlFlow, Range, RangeFull, RangeInclusive, RangeTo};
use std::path::PathBuf;
use viperpit::{
    Adapter, Backend, Batch, Budget, Builder, Capacity, Cell, Direction, Element, Episode, Game,
    Grid, Hooks, Length, Observation, Outcome, Policy, Position, Restart, Result, Rules, Shader,
    SnakeGame, Snapshot, Solution, Status, Storage, Totals, Tuning, Turn, Value, Verdict,
    Verification, View,
};

macro_rules! signatures {
    ($($owner:ty { $($name:ident $arguments:tt -> $result:ty;)+ })+) => {
        $($(const _: fn $arguments -> $result = <$owner>::$name;)+)+
    };
}

type Bytes = Snapshot<Cursor<Vec<u8>>>;

const _: fn() -> Vec<Adapter> = viperpit::adapters;
const _: Cell = Cell::new(0, 0);
const _: Option<Status> = Status::from_repr(0u8);

signatures! {
    Batch {
        builder(Rules) -> Builder;
        len(&Batch) -> usize;
        rules(&Batch) -> &Rules;
        restart(&Batch) -> Restart;
        seed(&Batch) -> u64;
        first_game(&Batch) -> u64;
        backend(&Batch) -> Backend;
        adapter(&Batch) -> Option<&Adapter>;
        bytes_per_game(&Batch) -> usize;
        copy_bandwidth(&mut Batch) -> Result<f64>;
        games(&mut Batch, RangeFull) -> Result<Vec<Game>>;
        last_games(&mut Batch, Range<usize>) -> Result<Vec<Game>>;
        grids(&mut Batch, RangeInclusive<usize>) -> Result<Vec<Grid>>;
        observe(&mut Batch, Observation, RangeTo<usize>, &mut [i8]) -> Result<()>;
        observe_last(&mut Batch, Observation, RangeFull, &mut [f32]) -> Result<()>;
        checksum(&mut Batch) -> Result<u64>;
        reset(&mut Batch) -> Result<()>;
        reset_games(&mut Batch, &[usize]) -> Result<()>;
        reseed(&mut Batch, u64) -> Result<()>;
        reseed_games(&mut Batch, &[(usize, u64)]) -> Result<()>;
        set_grids(&mut Batch, usize, &[Grid], Option<Direction>) -> Result<()>;
        set_positions(&mut Batch, usize, &[Position]) -> Result<()>;
        run(&mut Batch, &Policy, Length) -> Result<Totals>;
        run_with(&mut Batch, &Policy, Length, Hooks<'_>) -> Result<Totals>;
        run_groups(&mut Batch, &Policy, Length, usize) -> Result<Vec<Totals>>;
        save(&mut Batch, PathBuf, &str) -> Result<()>;
        save_to(&mut Batch, Vec<u8>, &str) -> Result<()>;
        play(&mut Batch, &[Vec<u8>]) -> Result<Vec<Vec<Outcome>>>;
        load_actions(&mut Batch, Vec<u8>) -> Result<()>;
        step_loaded(&mut Batch, u32) -> Result<()>;
        outcomes(&mut Batch) -> Result<&[Outcome]>;
    }
    Builder {
        games(Builder, usize) -> Builder;
        seed(Builder, u64) -> Builder;
        first_game(Builder, u64) -> Builder;
        restart(Builder, Restart) -> Builder;
        backend(Builder, Backend) -> Builder;
        adapter(Builder, &'static str) -> Builder;
        tuning(Builder, Tuning) -> Builder;
        build(&Builder) -> Result<Batch>;
    }
    Snapshot<File> { open(PathBuf) -> Result<Snapshot<File>>; }
    Bytes {
        from_reader(Cursor<Vec<u8>>) -> Result<Bytes>;
        note(&Bytes) -> &str;
        backend(Bytes, Backend) -> Bytes;
        adapter(Bytes, String) -> Bytes;
        tuning(Bytes, Tuning) -> Bytes;
        load(Bytes) -> Result<Batch>;
    }
    Verification {
        new(Backend) -> Verification;
        rules(Verification, Rules) -> Verification;
        games(Verification, usize) -> Verification;
        seed(Verification, u64) -> Verification;
        first_game(Verification, u64) -> Verification;
        adapter(Verification, &'static str) -> Verification;
        tuning(Verification, Tuning) -> Verification;
        run(&Verification, Box<dyn FnMut(usize, usize)>) -> Result<Verdict>;
    }
    Rules {
        classic() -> Rules;
        torus() -> Rules;
        leetcode() -> Rules;
        with_size(Rules, u32, u32) -> Rules;
        with_default_hunger(Rules) -> Rules;
        validate(&Rules) -> Result<()>;
        area(&Rules) -> u32;
        action_count(&Rules) -> u8;
        contains(&Rules, Cell) -> bool;
        neighbor(&Rules, Cell, Direction) -> Option<Cell>;
    }
    Game {
        head(&Game) -> Cell;
        tail(&Game) -> Cell;
        length(&Game) -> u32;
        heading(&Game) -> Direction;
        status(&Game) -> Status;
        owes_growth(&Game) -> bool;
        score(&Game) -> u32;
        steps(&Game) -> u32;
        episode(&Game) -> u32;
        grid(&Game) -> Grid;
    }
    Grid {
        new(u32, u32, Vec<i32>) -> Result<Grid>;
        from_rows(&[[i32; 2]]) -> Result<Grid>;
        width(&Grid) -> u32;
        height(&Grid) -> u32;
        cells(&Grid) -> &[i32];
    }
    SnakeGame {
        new(u32, u32, [(u32, u32); 2]) -> Result<SnakeGame>;
        step(&mut SnakeGame, Direction) -> Option<u32>;
        game(&SnakeGame) -> &Game;
        solve(&SnakeGame, Budget) -> Solution;
    }
    Observation {
        shape(Observation, &Rules) -> Vec<usize>;
        values(Observation, &Rules) -> usize;
        element(Observation, &Rules) -> Element;
        validate(Observation) -> Result<()>;
    }
    Totals {
        episodes(&Totals) -> u64;
        deaths(&Totals) -> u64;
        mean_score(&Totals) -> Option<f64>;
        score_margin(&Totals) -> Option<f64>;
        mean_episode_steps(&Totals) -> Option<f64>;
        merge(&mut Totals, &Totals) -> ();
    }
    Policy {
        from_fn(Box<dyn Fn(&View<'_>) -> u8 + Send + Sync>) -> Policy;
        validate(&Policy, &Rules) -> Result<()>;
    }
    View<'static> {
        is_safe(&View<'static>, Cell) -> bool;
        direction(&View<'static>, u8) -> Direction;
        survives(&View<'static>, u8) -> bool;
        random(&View<'static>) -> u32;
    }
    Shader { new(String, &str) -> Shader; with_parameters(Shader, &[f32], usize) -> Shader; }
    Outcome { status(Outcome) -> Status; ate(Outcome) -> bool; score(Outcome) -> u32; }
    Status { is_death(Status) -> bool; is_end(Status) -> bool; }
    Direction { opposite(Direction) -> Direction; turned(Direction, Turn) -> Direction; }
    Adapter { capacity(&Adapter, &Rules) -> Result<Capacity>; }
    Element { bytes(Element) -> usize; }
    Position { validate(&Position, &Rules) -> Result<()>; }
    Storage { suits(Storage, &Rules) -> bool; }
}

// What a function pointer cannot say: lifetimes, opaque results and generic callers.
const _: for<'a> fn(&'a mut Batch, &[u8]) -> Result<&'a [Outcome]> = Batch::step;

fn _hooks_borrow<'a>(
    ended: impl FnMut(Episode) + 'a,
    progress: impl FnMut(&Totals) -> ControlFlow<()> + 'a,
) -> Hooks<'a> {
    Hooks::new().on_episode(ended).on_progress(progress)
}

fn _body(game: &Game) -> impl DoubleEndedIterator<Item = Cell> + ExactSizeIterator + Send {
    game.body()
}

fn _food(game: &Game) -> impl ExactSizeIterator<Item = Cell> + Send {
    game.food()
}

fn _rows(grid: &Grid) -> impl ExactSizeIterator<Item = &[i32]> + Send {
    grid.rows()
}

fn _histogram(totals: &Totals) -> impl Iterator<Item = (RangeInclusive<u32>, u64)> + Send {
    totals.histogram()
}

fn _observe<T: Value>(batch: &mut Batch, out: &mut [T]) -> Result<()> {
    batch.observe::<T>(Observation::Grid, .., out)?;
    batch.observe_last::<T>(Observation::Grid, .., out)
}

fn _files(batch: &mut Batch, from: impl std::io::Read + std::io::Seek) -> Result<Batch> {
    batch.save_to(&mut std::io::sink() as &mut dyn std::io::Write, "")?;
    Snapshot::from_reader(from)?.load()
}
