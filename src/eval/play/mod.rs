//! The changes that play makes: making characters, gaining and losing things, effects, time, fights.

mod clock;
mod effect;
mod gain;
mod make;
mod party;
