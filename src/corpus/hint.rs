//! A line of `hint`. Of the run's settings it holds only the metric, because no other changes a proved answer.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

use super::facts::Facts;
use crate::dataset::BestMoves;
use crate::puzzle::Metric;
use crate::record::rows::RowFormat;
use crate::record::words::printable;
use crate::record::{Record, Status};

/// The fields are the columns in order.
#[derive(Serialize)]
pub(super) struct HintRow<'r> {
    schema: u32,
    id: Cow<'r, str>,
    status: Status,
    reason: Option<Cow<'r, str>>,
    distance: Option<u32>,
    best_moves: &'r Value,
    metric: Metric,
    /// After the opening moves, and with any goal board.
    board: Option<&'r str>,
    reading: Option<Cow<'r, str>>,
}

impl<'r> HintRow<'r> {
    pub(super) fn new(record: &'r Record, facts: &'r Facts, format: RowFormat) -> Self {
        // A journal needs each row on one line.
        let one_line = |text: &'r str| if format == RowFormat::Jsonl { text.into() } else { printable(text) };
        Self {
            schema: record.schema,
            id: one_line(&record.id),
            status: record.status,
            reason: record.reason.as_deref().map(one_line),
            distance: record.cost,
            best_moves: facts.get(BestMoves::DETAIL),
            metric: record.metric,
            board: record.board.as_deref().filter(|_| record.status != Status::Invalid),
            reading: record.reading.as_deref().map(one_line),
        }
    }
}
