//! `catchment lint`: mistakes, schedule faults, structure and tuning, with no server.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::bail;
use catchment_jobs::{Coverage, LintSwitch, counted};
use catchment_review::{Category, Finding, Rule, Warehouse};

use super::folder::{self, FolderArgs};
use super::print::{self, Remark};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    folder: FolderArgs,
    /// How to print the findings.
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Apply only these rules or categories, though they be switched off.
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule)]
    only: Vec<String>,
    /// Exit with 1 on any finding, and not only on a mistake.
    #[arg(long)]
    strict: bool,
    /// List the rules.
    #[arg(long, exclusive = true)]
    rules: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// For people.
    #[default]
    Text,
    Json,
    /// For code scanning.
    Sarif,
}

fn rule(word: &str) -> Result<String, &'static str> {
    let known = Rule::is_known(word).then(|| word.to_owned());
    known.ok_or("`catchment lint --rules` lists the rules and their categories")
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if args.rules {
        return print::to_stdout(print_rules).map(|()| ExitCode::SUCCESS);
    }
    let mut folder = folder::read_with_context(&args.folder)?;
    if !folder.jobs.iter().any(|job| folder.covers(&job.name)) {
        bail!("these paths hold no SQL, and no script or scheduler file that moves data");
    }
    let mut jobs = std::mem::take(&mut folder.jobs);
    for job in jobs.iter_mut().filter(|_| !args.only.is_empty()) {
        job.lint.switches = LintSwitch::each(&["all".into()], &args.only, None);
    }
    let warehouse = Warehouse::new(jobs);
    let mut findings = warehouse.lint();
    findings.retain(|found| folder.covers(&found.job) || folder.covers(&found.place.file));
    let coverage = warehouse.coverage(|job| folder.covers(job));
    print::to_stdout(|out| match args.format {
        Format::Text => print_text(&findings, &coverage, out),
        Format::Json => print::json(
            &serde_json::json!({"findings": findings, "coverage": coverage}),
            out,
        ),
        Format::Sarif => {
            let prefix = folder::place_in_repository(&folder.root);
            print::json(&print::sarif(findings.iter().map(remark), &prefix), out)
        }
    })?;
    // The process is about to end, and need not spend time on freeing each edge.
    std::mem::forget(warehouse);
    let fails = |found: &Finding| args.strict || found.category == Category::Mistake;
    Ok(ExitCode::from(u8::from(findings.iter().any(fails))))
}

fn remark(finding: &Finding) -> Remark<'_> {
    Remark {
        level: match finding.category {
            Category::Mistake => "error",
            Category::Schedule | Category::Structure => "warning",
            Category::Tuning => "note",
        },
        rule: finding.rule.name(),
        message: &finding.message,
        place: &finding.place,
        excerpt: &finding.excerpt,
        highlight: finding.highlight,
        remedy: finding.remedy,
    }
}

/// The gravest come last, where a terminal leaves them in sight.
fn print_text(findings: &[Finding], coverage: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    let mut counts = BTreeMap::<_, usize>::new();
    for finding in findings
        .chunk_by(|a, b| a.category == b.category)
        .rev()
        .flatten()
    {
        remark(finding).print(out)?;
        *counts.entry(finding.rule).or_default() += 1;
    }
    let (found, jobs) = (
        counted(findings.len(), "finding"),
        counted(coverage.jobs(), "job"),
    );
    writeln!(out, "{found} in {jobs}")?;
    for (rule, count) in counts {
        writeln!(
            out,
            "{count:>7}  {} ({})",
            rule.name(),
            rule.category().name()
        )?;
    }
    match coverage.jobs() - coverage.complete {
        0 => Ok(()),
        count => writeln!(
            out,
            "{count} of the jobs could not be checked in full: `catchment analyze` says why."
        ),
    }
}

fn print_rules(out: &mut dyn Write) -> io::Result<()> {
    Rule::ALL.iter().try_for_each(|rule| {
        let state = if rule.is_on_by_default() { "on" } else { "off" };
        let (name, category) = (rule.name(), rule.category().name());
        writeln!(out, "{name:24}{category:11}{state:5}{}", rule.summary())
    })
}
