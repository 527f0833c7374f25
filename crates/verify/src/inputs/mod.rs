//! What both kernels are given: launch shapes, arguments, buffers and variables.

mod arguments;
mod banks;
mod buffer;
mod case;
mod random;
mod shape;
mod sites;
mod survey;
mod values;
mod variables;

pub(crate) use arguments::Parameters;
pub(crate) use banks::{Binding, Guesses};
pub(crate) use buffer::{Buffer, Buffers, Draw, Field};
pub(crate) use case::{Case, Planted, Values};
pub(crate) use random::{mix, pick, within};
pub(crate) use shape::{Grain, MOST_BLOCKS, Others, Portion, Shape, dimensions};
pub(crate) use sites::{LaunchSite, Sites};
pub(crate) use survey::Survey;
pub(crate) use values::{Floats, Integers, Scalars};
pub(crate) use variables::Variables;
