//! Common table expressions, recursive ones too.

use std::rc::Rc;

use catchment_model::Name;
use foldhash::HashMap;

use super::Resolver;
use super::flow::Effect;
use super::relation::{Output, Relation, Rowset};
use super::scope::Scope;
use crate::Dialect;
use crate::syntax::ast::{Body, Cte};

/// For each name, the CTEs that have it, innermost last.
#[derive(Default)]
pub struct Ctes(HashMap<Name, Vec<State>>);

enum State {
    /// Hive lets a CTE use a later one.
    Waiting(Rc<Cte>),
    /// In its own body its name means what it meant outside.
    Resolving,
    Resolved(Rowset),
}

fn name_of(cte: &Cte) -> Name {
    cte.alias.name.clone().unwrap_or_default()
}

impl Ctes {
    fn set(&mut self, name: &Name, level: usize, state: State) {
        if let Some(slot) = self
            .0
            .get_mut(name)
            .and_then(|states| states.get_mut(level))
        {
            *slot = state;
        }
    }

    fn push(&mut self, name: Name, state: State) -> usize {
        let states = self.0.entry(name).or_default();
        states.push(state);
        states.len() - 1
    }
}

impl Resolver<'_, '_> {
    pub(super) fn enter_ctes(&mut self, with: &[Rc<Cte>], outer: Option<&Scope>) {
        with.iter()
            .for_each(|cte| self.note_local_name(name_of(cte)));
        let sees_later = self.dialect == Dialect::Hive;
        let state = |cte: &Rc<Cte>| {
            if sees_later || cte.is_recursive {
                State::Waiting(cte.clone())
            } else {
                State::Resolving
            }
        };
        let levels: Vec<_> = with
            .iter()
            .map(|cte| self.ctes.push(name_of(cte), state(cte)))
            .collect();
        for (cte, level) in with.iter().zip(levels) {
            if !matches!(self.ctes.0[&name_of(cte)][level], State::Resolved(_)) {
                self.resolve_cte(cte, level, outer);
            }
        }
    }

    pub(super) fn leave_ctes(&mut self, with: &[Rc<Cte>]) {
        for cte in with {
            self.ctes.0.get_mut(&name_of(cte)).and_then(Vec::pop);
        }
    }

    pub(super) fn cte(&mut self, name: &Name) -> Option<Rowset> {
        let states = self.ctes.0.get(name)?;
        let level = states
            .iter()
            .rposition(|state| !matches!(state, State::Resolving))?;
        match &states[level] {
            State::Resolved(rowset) => Some(rowset.clone()),
            State::Waiting(cte) => Some(self.resolve_cte(&cte.clone(), level, None)),
            State::Resolving => None,
        }
    }

    fn resolve_cte(&mut self, cte: &Cte, level: usize, outer: Option<&Scope>) -> Rowset {
        let name = name_of(cte);
        self.ctes.set(&name, level, State::Resolving);
        let rowset = match &cte.query.body {
            Body::Set(anchor, branches)
                if (cte.is_recursive || self.dialect.has_implicit_recursion())
                    && self.depth_allows() =>
            {
                self.depth += 1;
                self.enter_ctes(&cte.query.with, outer);
                let anchor = self.body(anchor, outer);
                let anchor = self.renamed(anchor, &cte.alias.columns);
                let itself = self.stand_in_for(&anchor);
                self.ctes.set(&name, level, State::Resolved(itself.clone()));
                let whole = self.set_operations(anchor, branches, outer);
                self.close_cycle(&itself, &whole);
                self.leave_ctes(&cte.query.with);
                self.depth -= 1;
                whole
            }
            _ => {
                let rowset = self.query(&cte.query, outer);
                self.renamed(rowset, &cte.alias.columns)
            }
        };
        self.ctes.set(&name, level, State::Resolved(rowset.clone()));
        rowset
    }

    fn stand_in_for(&mut self, anchor: &Rowset) -> Rowset {
        let outputs = anchor.relation.outputs.iter().map(|output| match output {
            Output::Named(name, _) => Output::Named(name.clone(), self.flow.placeholder()),
            rest => rest.clone(),
        });
        Rowset {
            relation: Relation::new(outputs.collect()),
            rows: self.flow.rows_from([]),
        }
    }

    fn close_cycle(&mut self, stand_in: &Rowset, whole: &Rowset) {
        for ((_, placeholder), (_, node)) in stand_in.relation.named().zip(whole.relation.named()) {
            self.flow.fill(placeholder, Effect::IDENTITY, &[node]);
        }
        self.flow[stand_in.rows].upstream.push(whole.rows);
    }
}
