//! Making scenes.

mod flat;
mod lit;
mod paints;
mod props;
mod random;
mod room;
mod set;
mod shot;
mod showcase;
