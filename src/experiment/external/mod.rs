//! Other people's solvers and planners, each run as a process of its own.

mod answer;
mod command;
mod descendants;
mod output;
mod planner;
pub(super) mod run;
pub mod solver;
mod supervise;
mod workplace;

pub(super) use supervise::shut_down;
pub(super) use workplace::scratch_folder;
