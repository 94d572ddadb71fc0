//! `redcar verify --certificate`

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::cli::exit::{Exit, Failure};
use crate::engine::search::Settings;
use crate::format::decode::{TextError, text_lines};
use crate::puzzle::certificate::{Certificate, Claim, MOST_BYTES, Question, Unproved, VERSION};
use crate::puzzle::{Metric, Puzzle};
use crate::record::words::printable;
use crate::runtime::output::OutputFile;

/// So that a hostile file cannot keep the checker for ever.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
pub struct CertificateArgs {
    /// Check this certificate, from `solve --certificates`, in place of a solution
    #[arg(long, value_name = "PATH", conflicts_with_all = ["solution", "optimal"])]
    pub certificate: Option<PathBuf>,
    /// Write the formula that the certificate refutes to this new DIMACS file, for another DRAT checker
    #[arg(long, value_name = "PATH", conflicts_with = "solution")]
    formula: Option<PathBuf>,
}

/// It is also the JSON output.
#[derive(Serialize)]
pub struct CertificateRuling {
    schema: u32,
    id: String,
    valid: bool,
    /// `optimal`, `unsolvable`, `rejected` or `stopped`.
    verdict: &'static str,
    metric: Option<Metric>,
    cost: Option<u32>,
    pub message: String,
    #[serde(skip)]
    pub exit: Exit,
}

impl CertificateArgs {
    /// With a `metric`, a claim of optimality must be in that one.
    pub fn rule(
        &self,
        path: &Path,
        (id, puzzle): (String, Puzzle),
        metric: Option<Metric>,
        settings: &Settings,
    ) -> Result<CertificateRuling, Failure> {
        let (started, question, text) = (Instant::now(), Question::new(&puzzle), read(path)?);
        let opened =
            text.as_deref().map_err(Unproved::clone).and_then(|text| Certificate::open(&question, text));
        if let (Ok(certificate), Some(path)) = (&opened, &self.formula) {
            write_formula(certificate, path)?;
        }
        let time_limit = settings.time_limit.unwrap_or(DEFAULT_TIME_LIMIT);
        let proved = opened.and_then(|certificate| match (certificate.claim(), metric) {
            (Claim::Optimal { metric: own, .. }, Some(asked)) if *own != asked => {
                Err(Unproved::Flaw(format!("it counts {own}, not {asked}")))
            }
            (claim, _) => {
                certificate.check(|| !settings.interrupt.is_raised() && started.elapsed() < time_limit)?;
                Ok(claim.clone())
            }
        });

        let (verdict, exit, message) = match &proved {
            Ok(Claim::Unsolvable) => {
                ("unsolvable", Exit::Done, "proved: the puzzle is unsolvable".to_owned())
            }
            Ok(Claim::Optimal { metric, cost, .. }) => {
                ("optimal", Exit::Done, format!("proved: the least cost in {metric} is {cost}"))
            }
            Err(Unproved::Flaw(flaw)) => (
                "rejected",
                Exit::Failed,
                printable(&format!("rejected: {}: {flaw}", path.display())).into_owned(),
            ),
            Err(_) if settings.interrupt.is_raised() => {
                ("stopped", Exit::Interrupted, "stopped: interrupted".to_owned())
            }
            Err(_) => ("stopped", Exit::Stopped, "stopped: the check needs a longer --time-limit".to_owned()),
        };
        let (metric, cost) = match proved {
            Ok(Claim::Optimal { metric, cost, .. }) => (Some(metric), Some(cost)),
            _ => (None, None),
        };
        Ok(CertificateRuling {
            schema: VERSION,
            id,
            valid: exit == Exit::Done,
            verdict,
            metric,
            cost,
            message,
            exit,
        })
    }
}

/// It stops just past the limit of size, which the checker then refuses.
fn read(path: &Path) -> Result<Result<String, Unproved>, Failure> {
    let (failed, mut text) = (|error| Failure::io(path.display(), &error), String::new());
    for line in text_lines(File::open(path).map_err(failed)?, None) {
        match line {
            Ok(line) if text.len() <= MOST_BYTES => text.extend([&line, "\n"]),
            Ok(_) => break,
            Err(TextError::Failed(error)) => return Err(failed(error)),
            Err(TextError::Refused(error)) => return Ok(Err(Unproved::Flaw(error.to_string()))),
        }
    }
    Ok(Ok(text))
}

fn write_formula(certificate: &Certificate<'_>, path: &Path) -> Result<(), Failure> {
    let Ok(formula) = certificate.formula() else { return Ok(()) };
    let formula = formula
        .ok_or_else(|| Failure::usage("--formula: this certificate lists states, and refutes no formula"))?;
    if path.exists() {
        return Err(Failure::usage(format_args!("--formula: {} exists already", path.display())));
    }
    Ok(OutputFile::save(path, formula.to_string(), false)?)
}
