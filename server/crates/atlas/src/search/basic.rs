//! The basic search, of which the quick, full-text and attribute searches are forms.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use catchment_model::Name;
use serde::Deserialize;
use serde_json::{Value, json};

use super::condition::{Condition, Field, Leaf, Test};
use super::text::{Words, wildcards};
use super::{Page, Search, needle, pattern};
use crate::error::{Code, Result, refuse};
use crate::json::{self, or_default};
use crate::types::{Category, Type};
use crate::view::View;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Parameters {
    #[serde(deserialize_with = "or_default")]
    pub query: String,
    #[serde(deserialize_with = "or_default")]
    pub type_name: String,
    #[serde(deserialize_with = "or_default")]
    pub classification: String,
    #[serde(deserialize_with = "or_default")]
    pub term_name: String,
    pub exclude_deleted_entities: Option<bool>,
    pub include_sub_types: Option<bool>,
    pub include_sub_classifications: Option<bool>,
    pub entity_filters: Option<Filter>,
    pub tag_filters: Option<Filter>,
    #[serde(deserialize_with = "or_default")]
    pub attributes: Vec<String>,
    #[serde(deserialize_with = "or_default")]
    pub sort_by: String,
    #[serde(deserialize_with = "or_default")]
    pub sort_order: String,
    pub offset: Option<i64>,
    pub limit: Option<i64>,
    /// `*`, or the `nextMarker` of the page before, in place of an offset.
    #[serde(deserialize_with = "or_default")]
    pub marker: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Filter {
    #[serde(deserialize_with = "or_default")]
    condition: String,
    #[serde(deserialize_with = "or_default")]
    criterion: Vec<Filter>,
    #[serde(deserialize_with = "or_default")]
    attribute_name: String,
    #[serde(deserialize_with = "or_default")]
    operator: String,
    attribute_value: Value,
}

impl Parameters {
    /// Those whose attribute, or else whose name, begins with `prefix`.
    pub fn with_prefix(self, attribute: Option<&str>, prefix: &str) -> Self {
        let filter = Filter {
            attribute_name: attribute.unwrap_or("name").into(),
            operator: "startsWith".into(),
            attribute_value: prefix.into(),
            ..Filter::default()
        };
        Self {
            entity_filters: Some(filter),
            exclude_deleted_entities: Some(true),
            ..self
        }
    }
}

impl Filter {
    fn is_empty(&self) -> bool {
        self.criterion.is_empty() && self.attribute_name.is_empty() && self.operator.is_empty()
    }

    /// Notes in `needles` what the name of every match must hold.
    fn compile(
        &self,
        field_of: &dyn Fn(&str) -> Result<Field>,
        needles: &mut Vec<String>,
    ) -> Result<Condition> {
        if !self.criterion.is_empty() {
            let is_any = self.condition.eq_ignore_ascii_case("OR");
            let mut unused = Vec::new();
            let needles = if is_any { &mut unused } else { needles };
            let parts = self
                .criterion
                .iter()
                .map(|part| part.compile(field_of, needles));
            let parts = parts.collect::<Result<_>>()?;
            return Ok(if is_any {
                Condition::Any(parts)
            } else {
                Condition::All(parts)
            });
        }
        if self.attribute_name.trim().is_empty() {
            refuse!(INVALID_PARAMETERS, "a filter needs an attributeName");
        }
        let operator = self.operator.to_lowercase().replace('_', "");
        let text = json::text(&self.attribute_value);
        let list = || {
            text.split(',')
                .map(|one| one.trim().to_owned())
                .collect::<Vec<_>>()
        };
        let field = || field_of(&self.attribute_name);
        let compare = |sign, operands| Test::compare(&field()?, sign, operands);
        let like =
            |expression: String| Ok::<_, crate::Error>(Test::Matches(pattern(&expression, true)?));
        let (one, plain) = (vec![text.to_string()], regex::escape(&text));
        let test = match operator.as_str() {
            "isnull" | "notnull" | "notempty" => {
                let is_set = if operator == "notempty" {
                    like(".".into())?
                } else {
                    Test::IsSet
                };
                return Ok(Condition::Test(
                    field()?,
                    if operator == "isnull" {
                        Test::Not(is_set.into())
                    } else {
                        is_set
                    },
                ));
            }
            "=" | "eq" => compare("=", one),
            "!=" | "neq" => compare("!=", one),
            "<" | "lt" => compare("<", one),
            "<=" | "lte" => compare("<=", one),
            ">" | "gt" => compare(">", one),
            ">=" | "gte" => compare(">=", one),
            "in" | "containsany" => compare("=", list()),
            "like" => like(format!("^{}$", wildcards(&text))),
            "startswith" | "beginswith" => like(format!("^{plain}")),
            "endswith" => like(format!("{plain}$")),
            "contains" => like(plain),
            "notcontains" => like(plain).map(|test| Test::Not(test.into())),
            "containsall" | "timerange" => {
                let signs = if operator == "timerange" {
                    [">=", "<="]
                } else {
                    ["="; 2]
                };
                let bounds = list().into_iter().zip(signs.into_iter().cycle());
                let tests = bounds.map(|(operand, sign)| {
                    Ok(Condition::Test(field()?, compare(sign, vec![operand])?))
                });
                return tests.collect::<Result<_>>().map(Condition::All);
            }
            _ => refuse!(
                INVALID_OPERATOR,
                "{:?} is no operator, for {}",
                self.operator,
                self.attribute_name
            ),
        };
        if self.attribute_value.is_null() || text.is_empty() {
            refuse!(
                INVALID_PARAMETERS,
                "the filter on {} needs an attributeValue",
                self.attribute_name
            );
        }
        let field = field()?;
        if [
            "=",
            "eq",
            "startswith",
            "beginswith",
            "endswith",
            "contains",
        ]
        .contains(&operator.as_str())
            && field.hops.is_empty()
        {
            needles.push(needle(&field.leaf, &text));
        }
        Ok(Condition::Test(field, test?))
    }
}

impl View<'_> {
    /// Atlas's `AtlasSearchResult`.
    pub(crate) fn basic_search(&mut self, given: &Parameters) -> Result<Value> {
        let search = self.compile(given)?;
        let offset = match given.marker.as_str() {
            "" => given.offset,
            "*" => None,
            "-1" => Some(u32::MAX.into()),
            marker => Some(
                marker
                    .parse()
                    .map_err(|_| Code::INVALID_SEARCH.because("the marker is none of ours"))?,
            ),
        };
        let page = Page::new(offset, given.limit);
        let (found, count) = self.search(&search, page)?;
        let mut result =
            json!({ "queryType": "BASIC", "queryText": given.query, "approximateCount": count });
        if !given.marker.is_empty() {
            let next = page.offset + page.limit;
            result["nextMarker"] = if next < count {
                next.to_string()
            } else {
                "-1".into()
            }
            .into();
        }
        if !found.is_empty() {
            result["entities"] = self.headers(&found, &given.attributes)?.into();
        }
        Ok(result)
    }

    pub(crate) fn quick_search(&mut self, given: &Parameters) -> Result<Value> {
        let mut counts: BTreeMap<Name, usize> = BTreeMap::new();
        let results = self.basic_search(given)?;
        for header in json::items(&results["entities"]) {
            *counts
                .entry(json::text(&header["typeName"]).into())
                .or_default() += 1;
        }
        let by_type = counts
            .into_iter()
            .map(|(name, count)| json!({ "name": name, "count": count }));
        Ok(
            json!({ "searchResults": results, "aggregationMetrics": { "__typeName": Value::from_iter(by_type) } }),
        )
    }

    fn compile(&self, given: &Parameters) -> Result<Search> {
        let [entity_filter, tag_filter] = [&given.entity_filters, &given.tag_filters]
            .map(|f| f.as_ref().filter(|f| !f.is_empty()));
        if [
            &given.query,
            &given.type_name,
            &given.classification,
            &given.term_name,
        ]
        .iter()
        .all(|one| one.is_empty())
        {
            refuse!(
                INVALID_SEARCH,
                "a search needs a query, a typeName, a classification or a termName"
            );
        }
        let (mut named, mut types): (Vec<&Arc<Type>>, _) = (Vec::new(), BTreeSet::new());
        for name in given
            .type_name
            .split(',')
            .map(str::trim)
            .filter(|name| !["", "_ALL_ENTITY_TYPES"].contains(name))
        {
            let Some(of) = self.types.of(Category::Entity, name) else {
                refuse!(UNKNOWN_TYPE_NAME, "there is no entity type {name:?}");
            };
            named.push(of);
            match given.include_sub_types {
                Some(false) => drop(types.insert(name.into())),
                _ => types.extend(self.types.family(name)),
            }
        }
        let field_of = |name: &str| {
            let of = named.first().copied().filter(|_| named.len() == 1);
            Field::resolve(
                &self.types,
                of,
                &Vec::from_iter(name.rsplitn(2, '.'))
                    .into_iter()
                    .rev()
                    .collect::<Vec<_>>(),
            )
        };
        let (mut required, mut needles) = (Vec::new(), Vec::new());
        if given.exclude_deleted_entities == Some(true) {
            let state = Field::plain(Leaf::System("__state"));
            required.push(Condition::Test(
                state.clone(),
                Test::compare(&state, "=", vec!["ACTIVE".into()])?,
            ));
        }
        required.extend(
            entity_filter
                .map(|filter| filter.compile(&field_of, &mut needles))
                .transpose()?,
        );
        if !given.term_name.is_empty() {
            required.push(Condition::HasTerm(Vec::new(), given.term_name.clone()));
        }
        if !given.classification.is_empty() {
            required.push(self.classified_as(given, tag_filter)?);
        } else if tag_filter.is_some() {
            refuse!(INVALID_SEARCH, "tagFilters need a classification");
        }
        let order = Some(&given.sort_by)
            .filter(|name| !name.is_empty())
            .map(|name| field_of(name));
        Ok(Search {
            types: if named.is_empty() {
                self.types.searchable()
            } else {
                types
            },
            condition: Condition::All(required),
            words: Words::parse(&given.query, |name| field_of(name).is_ok())?,
            needle: needles
                .into_iter()
                .max_by_key(String::len)
                .unwrap_or_default(),
            order: order
                .transpose()?
                .map(|field| (field, given.sort_order.to_uppercase().contains("DESC"))),
        })
    }

    fn classified_as(&self, given: &Parameters, filter: Option<&Filter>) -> Result<Condition> {
        let mut names = BTreeSet::new();
        for name in given.classification.split(',') {
            match self.classification_names(
                name.trim(),
                given.include_sub_classifications != Some(false),
            )? {
                Some(more) => names.extend(more),
                None => return Ok(Condition::Classified(Vec::new(), None)),
            }
        }
        let field_of = |attribute: &str| {
            let mut owners = names
                .iter()
                .filter_map(|name| Field::resolve(&self.types, None, &[name, attribute]).ok());
            match owners.next() {
                Some(field) => Ok(field),
                None if attribute.starts_with("__") => {
                    Field::resolve(&self.types, None, &[attribute])
                }
                None => refuse!(
                    UNKNOWN_ATTRIBUTE,
                    "{attribute} is no attribute of {}",
                    given.classification
                ),
            }
        };
        let inner = filter
            .map(|filter| filter.compile(&field_of, &mut Vec::new()))
            .transpose()?;
        Ok(Condition::Classified(
            Vec::new(),
            Some((names, inner.unwrap_or(Condition::All(Vec::new())).into())),
        ))
    }
}
