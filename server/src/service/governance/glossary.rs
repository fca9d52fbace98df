//! Reading the glossary.

use foldhash::HashMap;

use super::Governance;
use crate::api::*;
use crate::error::{Error, Result};
use crate::service::{MAX_PAGE, Service, Sight, end_page, page_size};

impl Service {
    pub fn glossary(&self, sight: &Sight, query: GlossaryQuery) -> Result<Glossary> {
        let (size, governance) = (page_size(query.limit)?, self.governance());
        let words = query.q.unwrap_or_default().trim().to_lowercase();
        let is_wanted = |&(id, term): &(&String, &Term)| {
            let mut texts = [id, &term.name, &term.definition]
                .into_iter()
                .chain(&term.synonyms);
            query.after.as_ref().is_none_or(|after| id > after)
                && query
                    .category
                    .as_ref()
                    .is_none_or(|top| is_below(&governance, term, top))
                && texts.any(|text| text.to_lowercase().contains(&words))
        };
        let mut counts: HashMap<&String, u64> = HashMap::default();
        for id in governance
            .profiles()
            .filter(|(spot, _)| sight.sees(&spot.dataset))
            .flat_map(|(_, profile)| &profile.terms)
        {
            *counts.entry(id).or_default() += 1;
        }
        let terms = governance.terms().filter(is_wanted).take(size + 1);
        let mut terms = Vec::from_iter(terms.map(|(id, term)| GlossaryTerm {
            id: id.clone(),
            term: term.clone(),
            asset_count: counts.get(id).copied().unwrap_or(0),
        }));
        let categories = governance.categories().clone().into_iter();
        Ok(Glossary {
            categories: categories
                .map(|(id, category)| GlossaryCategory { id, category })
                .collect(),
            next: end_page(&mut terms, size).map(|last| last.id.clone()),
            terms,
            revision: governance.revision(),
        })
    }

    pub fn term(&self, sight: &Sight, id: String) -> Result<TermPage> {
        let governance = self.governance();
        let term = governance.term(&id).cloned();
        let term = term.ok_or_else(|| Error::NotFound(format!("there is no term {id}")))?;
        let bound = governance
            .profiles()
            .filter(|(spot, _)| sight.sees(&spot.dataset))
            .filter(|(_, profile)| profile.terms.contains(&id));
        let mut assets: Vec<_> = bound.map(|(spot, _)| spot.to_string()).collect();
        let asset_count = assets.len() as u64;
        assets.sort_unstable();
        assets.truncate(MAX_PAGE as usize);
        Ok(TermPage {
            term: GlossaryTerm {
                id,
                term,
                asset_count,
            },
            assets,
            revision: governance.revision(),
        })
    }
}

fn is_below(governance: &Governance, term: &Term, top: &String) -> bool {
    let parent = |id: &&String| governance.categories().get(*id)?.parent.as_ref();
    let mut above = term
        .categories
        .iter()
        .flat_map(|id| std::iter::successors(Some(id), parent));
    above.any(|id| id == top)
}
