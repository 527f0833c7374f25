//! What both kernels are given: arguments, buffers, variables and launch shapes.

mod arguments;
mod banks;
mod buffer;
mod recipe;
mod shapes;
mod survey;
mod variables;

pub(super) use arguments::Parameters;
pub(super) use banks::{Binding, Guesses};
pub(super) use buffer::{Buffers, Draw, Field};
pub(super) use recipe::{Recipe, Scalars, mix};
pub(super) use shapes::{Shape, Shapes};
pub(super) use survey::Survey;
pub(super) use variables::Variables;
