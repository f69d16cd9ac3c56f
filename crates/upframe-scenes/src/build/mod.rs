//! Making scenes.

mod flat;
mod paints;
mod props;
mod random;
mod set;
mod shot;
mod showcase;
