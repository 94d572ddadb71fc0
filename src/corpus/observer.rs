//! What a run tells as it goes.

use super::feed::Note;
use super::tally::Tally;
use super::worker::RunningSearch;

/// Whoever shows the run to the user.
pub trait Observer {
    fn note(&mut self, note: Note);
    /// This many stored results have been checked, and the work begins.
    fn start(&mut self, stored: u64);
    /// Called many times a second, with the search that has run longest and the memory of all searches.
    fn progress(&mut self, tally: &Tally, longest: Option<&RunningSearch>, memory: u64);
    /// Called many times a second once all answers are written, while `due` certificates are yet to be made.
    fn certifying(&mut self, due: u64);
}
