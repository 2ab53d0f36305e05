//! Every type keeps its traits. A change stops this file from compiling.

use bytemuck::Pod;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt::{Debug, Display};
use std::fs::File;
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;
use strum::{ParseError, VariantArray};
use viperpit::*;

macro_rules! implement {
    ($([$($bounds:tt)+]: $($type:ty),+;)+) => {
        $(const _: () = {
            const fn implements<T: $($bounds)+>() {}
            $(implements::<$type>();)+
        };)+
    };
}

implement! {
    [Copy + Debug + Eq + Hash + Display + Serialize + DeserializeOwned + VariantArray
        + FromStr<Err = ParseError> + for<'a> TryFrom<&'a str, Error = ParseError>
        + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe]:
        Actions, AdapterKind, Backend, Direction, Edges, Preset, Restart, Reverse, Storage, Tail;

    [Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe]:
        Adapter, Budget, Builder, Capacity, Cell, Element, Episode, Extreme, Food, Game, Grid,
        Length, Observation, Outcome, Position, Rules, Shader, SnakeGame, Solution, Status, Totals,
        Tuning, Turn, Verdict, Verification;
    [Send + Sync + Unpin + UnwindSafe + RefUnwindSafe]: Snapshot<File>;
    [Debug + Send + Sync + Unpin]: Batch, Closure, Error, Policy;
    [Unpin]: Hooks<'static>, View<'static>;

    [Clone]: Closure, Policy;
    [Copy]:
        Budget, Capacity, Cell, Element, Episode, Extreme, Length, Observation, Outcome, Status,
        Turn;
    [Eq]:
        Adapter, Budget, Capacity, Cell, Element, Episode, Extreme, Food, Game, Grid, Length,
        Observation, Outcome, Position, Rules, Solution, Status, Totals, Tuning, Turn;
    [Ord]: Cell;
    [Hash]: Cell, Observation, Status, Turn;
    [Default]: Budget, Hooks<'static>, Rules, Totals, Tuning;
    [Display]: Adapter, Cell, Element, Grid, Policy, Status;
    [Serialize]: Adapter, Capacity, Episode, Tuning, Verdict;
    [Serialize + DeserializeOwned]: Cell, Extreme, Food, Length, Rules, Status, Totals;

    [VariantArray]: Status;
    [Pod]: Outcome;
    [Value]: u8, i8, i16, i32, f32;
    [FromStr<Err = Error>]: Policy;
    [std::error::Error + From<std::io::Error>]: Error;
    [From<(u32, u32)>]: Cell;
    [From<Cell>]: (u32, u32);
    [From<Grid>]: Position;
    [From<Preset>]: Rules;
}
