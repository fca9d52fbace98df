//! Finds the datasets that hold a text. It looks in the stored bytes, and decodes none of them.

use catchment_atlas::Sieve;
use catchment_model::Name;
use foldhash::HashSet;
use regex::bytes::{Regex, RegexBuilder};

use super::PROJECT;
use crate::api::Revision;
use crate::error::{Error, Result};
use crate::service::Service;
use crate::store::assets::{self, AssetRow};
use crate::store::{atlas, blob};

const ROWS_AT_ONCE: usize = 500;

impl Service {
    /// The next `size` in order of name.
    pub(super) async fn sifted_assets(
        &self,
        sieve: Sieve<'_>,
        after: &str,
        size: usize,
        revision: Revision,
    ) -> Result<Vec<AssetRow>> {
        let mut db = self.store.read();
        if sieve.in_texts.is_empty() {
            return assets::containing(&mut db, sieve.in_name, after, size).await;
        }
        let (plain, edge) = (regex::escape(sieve.in_texts), r"(?-u:\W)");
        let mut text = RegexBuilder::new(&match sieve.is_whole_word {
            true => format!("(^|{edge}){plain}($|{edge})"),
            false => plain,
        });
        let text = text
            .case_insensitive(true)
            .build()
            .map_err(Error::internal)?;
        let (mut found, mut after) = (Vec::new(), after.to_owned());
        while found.len() < size {
            let page = assets::containing(&mut db, sieve.in_name, &after, ROWS_AT_ONCE).await?;
            let Some(last) = page.last() else { break };
            after = last.name.clone();
            found.extend(
                self.holding(&text, page, sieve.or_in_flows, revision)
                    .await?,
            );
        }
        found.truncate(size);
        Ok(found)
    }

    async fn holding(
        &self,
        text: &Regex,
        rows: Vec<AssetRow>,
        or_in_flows: bool,
        revision: Revision,
    ) -> Result<Vec<AssetRow>> {
        let is_in = |words: &str| text.is_match(words.as_bytes());
        let is_in_blob = |body: &[u8]| blob::decompress(body).map(|bytes| text.is_match(&bytes));
        let names = Vec::from_iter(rows.iter().map(|row| Name::from(&row.name)));
        let ids = Vec::from_iter(rows.iter().map(|row| row.id));
        let (mut db, mut named, mut numbered) =
            (self.store.read(), HashSet::default(), HashSet::default());
        for (home, origin, body) in atlas::bodies_at(&mut db, &names, &ids).await? {
            if is_in_blob(&body)? {
                named.extend(home);
                numbered.extend(origin);
            }
        }
        if or_in_flows {
            let flows = atlas::flows_into(&mut db, &names, PROJECT, revision).await?;
            for (_, target, project, job, body) in flows {
                if is_in(&project) || is_in(&job) || is_in_blob(&body)? {
                    named.insert(target);
                }
            }
        }
        let (governance, mut found) = (self.governance(), Vec::new());
        for row in rows {
            let profiles = serde_json::to_string(&governance.profiles_of(row.id))?;
            let mut tags = governance.tags_within(&row.name);
            if named.contains(&row.name)
                || numbered.contains(&row.id)
                || is_in(&row.name)
                || is_in(&profiles)
                || tags.any(|tagged| is_in(&tagged.tag.name))
                || row.definition.as_deref().map_or(Ok(false), is_in_blob)?
            {
                found.push(row);
            }
        }
        Ok(found)
    }
}
