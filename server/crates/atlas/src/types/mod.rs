//! The type system: definitions with inheritance and relationships worked out.

mod builtin;
mod change;
mod def;
mod present;
mod value;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use catchment_model::Name;

use crate::error::{Code, Result, refuse};
use crate::guid;
pub use def::{AttributeDef, Category, GROUPS, Propagation, TypeDef, parse_groups};
use def::{Cardinality, EndDef};
pub use value::{Shape, milliseconds};

/// The most supertypes that a type may have, near and far.
const MAX_ANCESTORS: usize = 128;

#[derive(Default)]
pub struct Types {
    types: BTreeMap<Name, Arc<Type>>,
    /// Relationship types, and one for each attribute that refers to entities without one.
    links: BTreeMap<Name, LinkType>,
}

/// One of our tags.
#[derive(PartialEq)]
pub struct TagType {
    pub name: Name,
    pub description: String,
    pub parents: Vec<Name>,
    pub attributes: Vec<String>,
}

#[derive(Default)]
pub struct Type {
    pub def: TypeDef,
    /// Itself among them.
    pub ancestors: BTreeSet<Name>,
    /// Its own and the inherited, without those that are `ends`.
    pub attributes: BTreeMap<String, AttributeDef>,
    /// The attributes that lead to other entities. Several link types may share one.
    pub ends: BTreeMap<String, Vec<End>>,
}

#[derive(Clone)]
pub struct LinkType {
    pub ends: [EndDef; 2],
    /// The side that takes the other with it when it is deleted.
    pub owner: Option<usize>,
    pub propagation: Propagation,
}

/// A link type as an entity at one of its ends sees it.
#[derive(Clone)]
pub struct End {
    pub link: Name,
    pub side: usize,
    pub other_type: Name,
    pub is_many: bool,
    pub owns: bool,
    /// Clients also expect it among the plain attributes.
    pub is_attribute: bool,
    pub is_required: bool,
}

impl End {
    /// A link has one place, in the list of its owner or else of its first end.
    pub fn orders(&self) -> bool {
        self.owns || self.side == 0
    }
}

impl Type {
    pub fn is_a(&self, ancestor: &str) -> bool {
        self.ancestors.contains(ancestor)
    }

    pub fn unique_attributes(&self) -> impl Iterator<Item = &String> {
        let unique = self.attributes.values().filter(|def| def.is_unique);
        unique.map(|def| &def.name)
    }
}

impl Types {
    /// The built-in types and the stored ones. The classifications are exactly our `tags`, and a
    /// stored definition only adds to its tag.
    pub fn new(stored: Vec<TypeDef>, tags: &[TagType]) -> Result<Self> {
        let (details, others): (Vec<_>, Vec<_>) = stored
            .into_iter()
            .partition(|def| def.category == Category::Classification);
        let mut details = by_name(details);
        let mut defs = by_name(builtin::BUILT_IN.iter().cloned().chain(others));
        let mut classifications = Vec::new();
        // A tag can't be shown under the name of another type.
        for tag in tags.iter().filter(|tag| !defs.contains_key(&tag.name)) {
            let mut def = details.remove(&tag.name).unwrap_or_else(|| TypeDef {
                category: Category::Classification,
                guid: guid::named(&["type", &tag.name]),
                name: tag.name.clone(),
                ..TypeDef::default()
            });
            let attribute = |name: &String| {
                let typed = def.attribute_defs.iter().find(|one| one.name == *name);
                typed.cloned().unwrap_or_else(|| AttributeDef {
                    name: name.clone(),
                    type_name: "string".into(),
                    is_optional: true,
                    ..AttributeDef::default()
                })
            };
            def.attribute_defs = tag.attributes.iter().map(attribute).collect();
            def.description.clone_from(&tag.description);
            def.super_types.clone_from(&tag.parents);
            def.super_types.retain(|parent| !defs.contains_key(parent));
            classifications.push(def);
        }
        defs.append(&mut by_name(classifications));
        Self::build(defs)
    }

    pub fn is_built_in(name: &str) -> bool {
        builtin::BUILT_IN.iter().any(|def| def.name == name)
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Type>> {
        self.types.get(name)
    }

    pub fn of(&self, category: Category, name: &str) -> Option<&Arc<Type>> {
        self.get(name)
            .filter(|found| found.def.category == category)
    }

    pub fn entity(&self, name: &str) -> Result<Arc<Type>> {
        let found = self.of(Category::Entity, name).cloned();
        found.ok_or_else(|| Code::WRONG_TYPE.because(format!("{name:?} is no entity type")))
    }

    pub fn link(&self, name: &str) -> Option<&LinkType> {
        self.links.get(name)
    }

    pub fn all(&self) -> impl Iterator<Item = &Arc<Type>> {
        self.types.values()
    }

    pub fn names(&self, category: Category) -> impl Iterator<Item = Name> {
        let of_category = self.all().filter(move |one| one.def.category == category);
        of_category.map(|one| one.def.name.clone())
    }

    /// The entity types but for the internal ones, such as that of saved searches.
    pub fn searchable(&self) -> BTreeSet<Name> {
        let names = self.names(Category::Entity);
        names.filter(|name| !name.starts_with("__")).collect()
    }

    pub fn has_classifications(&self) -> bool {
        self.names(Category::Classification).next().is_some()
    }

    pub fn is_a(&self, name: &str, ancestor: &str) -> bool {
        self.get(name).is_some_and(|found| found.is_a(ancestor))
    }

    /// The type and all below it.
    pub fn family(&self, name: &str) -> BTreeSet<Name> {
        let below = self.all().filter(|other| other.is_a(name));
        below.map(|other| other.def.name.clone()).collect()
    }

    fn defs(&self) -> BTreeMap<Name, TypeDef> {
        by_name(self.all().map(|found| found.def.clone()))
    }

    fn build(defs: BTreeMap<Name, TypeDef>) -> Result<Self> {
        let mut built = Self::default();
        let mut ends: BTreeMap<Name, Vec<(String, End)>> = BTreeMap::new();
        for def in defs.values() {
            if let (Some(first), Some(second)) = (&def.end_def1, &def.end_def2) {
                let pair = [first.clone(), second.clone()];
                let is_composition = def.relationship_category.as_deref() == Some("COMPOSITION");
                let link = LinkType {
                    owner: pair.iter().position(|e| e.is_container && is_composition),
                    ends: pair,
                    propagation: def.propagate_tags.unwrap_or_default(),
                };
                built.add_link(&def.name, link, &mut ends);
            }
        }
        let mut lineages = BTreeMap::new();
        for def in defs.values() {
            lineages.insert(&def.name, ancestors(def, &defs)?);
        }
        for def in defs.values().filter(|def| def.category == Category::Entity) {
            for attribute in &def.attribute_defs {
                let mut inherited = lineages[&def.name].iter().filter_map(|name| ends.get(name));
                if !inherited.any(|ends| ends.iter().any(|end| end.0 == attribute.name))
                    && let Some(link) = implied_link(def, attribute, &defs)
                {
                    let name = format!("__{}.{}", def.name, attribute.name).into();
                    built.add_link(&name, link, &mut ends);
                }
            }
        }
        for (name, ancestors) in lineages {
            let resolved = Arc::new(inherit(&defs[name], ancestors, &defs, &ends));
            built.types.insert(name.clone(), resolved);
        }
        Ok(built)
    }

    fn add_link(
        &mut self,
        name: &Name,
        link: LinkType,
        ends: &mut BTreeMap<Name, Vec<(String, End)>>,
    ) {
        for (side, def) in link.ends.iter().enumerate() {
            let end = End {
                link: name.clone(),
                side,
                other_type: link.ends[1 - side].type_name.clone(),
                is_many: def.cardinality != Cardinality::Single,
                owns: link.owner == Some(side),
                is_attribute: def.is_legacy_attribute,
                is_required: false,
            };
            if !def.name.is_empty() {
                let of_type = ends.entry(def.type_name.clone()).or_default();
                of_type.push((def.name.clone(), end));
            }
        }
        self.links.insert(name.clone(), link);
    }
}

fn by_name(defs: impl IntoIterator<Item = TypeDef>) -> BTreeMap<Name, TypeDef> {
    let named = defs.into_iter().map(|def| (def.name.clone(), def));
    named.collect()
}

fn ancestors(def: &TypeDef, defs: &BTreeMap<Name, TypeDef>) -> Result<BTreeSet<Name>> {
    let mut found = BTreeSet::from([def.name.clone()]);
    let mut waiting = Vec::from_iter(&def.super_types);
    while let Some(name) = waiting.pop() {
        let Some(parent) = defs.get(name).filter(|p| p.category == def.category) else {
            refuse!(
                TYPE_NOT_FOUND,
                "{} has the unknown supertype {name}",
                def.name
            );
        };
        if *name == def.name {
            refuse!(CIRCULAR_TYPE, "{name} would be its own supertype");
        }
        if found.insert(name.clone()) {
            waiting.extend(&parent.super_types);
        }
        if found.len() > MAX_ANCESTORS {
            refuse!(
                BAD_REQUEST,
                "{} has over {MAX_ANCESTORS} supertypes",
                def.name
            );
        }
    }
    Ok(found)
}

/// Older models refer to entities with plain attributes, which lead one way only.
fn implied_link(
    def: &TypeDef,
    attribute: &AttributeDef,
    defs: &BTreeMap<Name, TypeDef>,
) -> Option<LinkType> {
    let (target, cardinality) = match Shape::of(&attribute.type_name) {
        Shape::Array(item) => (item, Cardinality::List),
        Shape::Named(name) => (name, Cardinality::Single),
        Shape::Map(_) => return None,
    };
    let target = defs
        .get(target)
        .filter(|t| t.category == Category::Entity)?;
    let from = EndDef {
        type_name: def.name.clone(),
        name: attribute.name.clone(),
        cardinality,
        is_legacy_attribute: true,
        ..EndDef::default()
    };
    let to = EndDef {
        type_name: target.name.clone(),
        cardinality: Cardinality::Set,
        ..EndDef::default()
    };
    Some(LinkType {
        ends: [from, to],
        owner: attribute.is_owned_reference().then_some(0),
        propagation: Propagation::None,
    })
}

fn inherit(
    def: &TypeDef,
    ancestors: BTreeSet<Name>,
    defs: &BTreeMap<Name, TypeDef>,
    ends: &BTreeMap<Name, Vec<(String, End)>>,
) -> Type {
    let mut resolved = Type::default();
    for (name, end) in ancestors.iter().filter_map(|name| ends.get(name)).flatten() {
        let alike = resolved.ends.entry(name.clone()).or_default();
        alike.push(end.clone());
    }
    let inherited = ancestors.iter().flat_map(|name| &defs[name].attribute_defs);
    for attribute in inherited.chain(&def.attribute_defs) {
        let name = attribute.name.clone();
        let is_reference = implied_link(def, attribute, defs).is_some();
        if let Some(alike) = resolved.ends.get_mut(&name).filter(|_| is_reference) {
            for end in alike {
                (end.is_attribute, end.is_required) = (true, !attribute.is_optional);
            }
        } else {
            resolved.ends.remove(&name);
            resolved.attributes.insert(name, attribute.clone());
        }
    }
    Type {
        def: def.clone(),
        ancestors,
        ..resolved
    }
}
