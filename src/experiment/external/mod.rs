//! Other people's solvers and planners, each run as a process of its own.

mod answer;
mod descendants;
mod output;
mod planner;
pub(super) mod run;
pub mod solver;
mod supervise;

pub(super) use supervise::shut_down;
