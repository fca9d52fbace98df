//! One statement's tree to its step.
//!
//! Resolving a query builds a graph of how its values are made ([`flow`]), in time linear in its
//! text: a CTE is resolved once however often it is used. Only then is each written column traced
//! through that graph to stored columns ([`trace`]).

mod access;
mod builtins;
mod call;
mod conditions;
mod ctes;
mod define;
mod expr;
mod flow;
mod from;
mod generator;
mod insert;
mod lint;
mod lookup;
mod masking;
mod modify;
mod query;
mod relation;
mod reshape;
mod scope;
mod select;
mod session;
mod shape;
mod star;
mod statement;
mod step;
mod table;
mod trace;

use std::rc::Rc;

use catchment_model::{Cause, Dataset, Name, Place, Severity};
use foldhash::HashMap;

use crate::job::Job;
use crate::problem::{Problem, Span};
use crate::syntax::Parsed;
use crate::text::Prepared;
use crate::{Dialect, Script, limits};
pub use call::field_path;
use flow::{Flow, Node, NodeId};
pub use relation::is_default_name;
pub use session::Session;

/// The state of resolving one statement.
pub struct Resolver<'r, 'c> {
    job: &'r mut Job<'c>,
    session: &'r mut Session,
    script: &'r Script<'r>,
    dialect: Dialect,
    text: &'r Prepared,
    parsed: &'r Parsed,
    span: Span,
    /// Taken from the session, which keeps it while temporary views point into it.
    flow: Flow,
    ctes: ctes::Ctes,
    stored: HashMap<Dataset, (flow::TableId, Rc<relation::Relation>)>,
    lambda_parameters: Vec<Name>,
    /// Names that could be any of several columns, to be settled once all evidence is in.
    choices: Vec<(NodeId, Span)>,
    writes: Vec<step::PendingWrite>,
    /// Rows that are read and go to no table that is known.
    unwritten: Vec<flow::RowsId>,
    /// The rows of the temporary tables that the statement makes or fills.
    temporary_rows: Vec<flow::RowsId>,
    /// The columns that it names, when permissions are being checked.
    used: Vec<NodeId>,
    problems: Vec<Problem>,
    lint: lint::Notes,
    is_whole: bool,
    /// Whether the expression at hand makes a value, and does not only choose rows.
    is_in_value: bool,
    work: usize,
    depth: usize,
    /// The limit that was hit, after which nothing more is worked out.
    refusal: Option<Problem>,
}

/// More would only repeat one cause.
const PROBLEMS_A_STATEMENT: usize = 50;

impl<'r, 'c> Resolver<'r, 'c> {
    pub fn new(
        job: &'r mut Job<'c>,
        session: &'r mut Session,
        script: &'r Script<'r>,
        text: &'r Prepared,
        parsed: &'r Parsed,
        span: Span,
    ) -> Self {
        Self {
            flow: session.lend_flow(),
            job,
            session,
            script,
            dialect: script.dialect,
            text,
            parsed,
            span,
            ctes: ctes::Ctes::default(),
            stored: HashMap::default(),
            lambda_parameters: Vec::new(),
            choices: Vec::new(),
            writes: Vec::new(),
            unwritten: Vec::new(),
            temporary_rows: Vec::new(),
            used: Vec::new(),
            problems: Vec::new(),
            lint: lint::Notes::default(),
            // A syntax error after it, where no semicolons are needed, is not its own.
            is_whole: parsed
                .problems
                .iter()
                .all(|problem| problem.severity == Severity::Error),
            is_in_value: false,
            work: 0,
            depth: 0,
            refusal: None,
        }
    }

    fn report(&mut self, problem: Problem) {
        self.is_whole &= problem.severity == Severity::Note;
        let is_new = || {
            self.problems
                .iter()
                .all(|earlier| earlier.message != problem.message)
        };
        if self.problems.len() < PROBLEMS_A_STATEMENT && is_new() {
            self.problems.push(problem);
        }
    }

    fn warn(&mut self, cause: Cause, span: Span, message: String) {
        self.report(Problem::warning(cause, span, message));
    }

    fn refuse(&mut self, limit: usize, of_what: &str) {
        self.refusal
            .get_or_insert_with(|| Problem::limit(self.span, limit, of_what));
    }

    /// Whether so much more work may be done.
    fn spend(&mut self, work: usize) -> bool {
        self.work += work;
        if self.work > limits::WORK {
            self.refuse(limits::WORK, "units of work");
        }
        self.refusal.is_none()
    }

    /// Whether one more query or window may be opened inside those that are open.
    fn depth_allows(&mut self) -> bool {
        if self.depth > limits::EXPRESSION_DEPTH {
            self.refuse(
                limits::EXPRESSION_DEPTH,
                "queries that wait for one another",
            );
        }
        self.spend(1)
    }

    fn place(&self, span: Span) -> Place {
        self.script
            .map
            .place(self.text.in_script(span, self.script.text))
    }

    /// Marks a value as made by the text of a span.
    fn written_at(&mut self, input: NodeId, span: Span, is_plain: bool) -> NodeId {
        if input == NodeId::CONSTANT {
            return input;
        }
        let bytes = self.text.in_script(span, self.script.text);
        self.flow.add(Node::Written {
            input,
            start: bytes.start,
            end: bytes.end,
            is_plain,
        })
    }
}
