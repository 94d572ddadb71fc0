//! Other people's solvers and planners, each run as a process of its own.

mod answer;
mod command;
mod descendants;
mod directories;
mod output;
mod planner;
mod puzzle_file;
pub mod run;
pub mod solver;
mod supervise;

pub use directories::scratch_folder;
pub use supervise::shut_down;
