//! What ranking asks of every match, decoded once for each segment of the index.

use tantivy::SegmentReader;
use tantivy::store::StoreReader;

use crate::Error;
use crate::schema::{FACETS, ID, LISTING, STANDING};

pub struct Segment {
    pub store: StoreReader,
    /// By document.
    pub rows: Vec<Row>,
    pub listings: Vec<Box<str>>,
    /// Each set of facets that a document has.
    pub facets: Vec<Vec<(String, String)>>,
}

pub struct Row {
    pub id: u64,
    pub standing: u16,
    /// Positions in the segment's `facets` and `listings`.
    pub facets: u32,
    pub listing: u32,
}

impl Segment {
    pub fn read(reader: &SegmentReader) -> Result<Self, Error> {
        let columns = reader.fast_fields();
        let ids = columns.u64(ID)?.first_or_default_col(0);
        let standings = columns.u64(STANDING)?.first_or_default_col(0);
        let texts = |name: &str| {
            let column = columns.str(name)?;
            let column = column.ok_or_else(|| Error::Corrupt(format!("it has no {name}")))?;
            let (mut values, mut stream) = (Vec::new(), column.dictionary().stream()?);
            while stream.advance() {
                values.push(Box::<str>::from(String::from_utf8_lossy(stream.key())));
            }
            Ok::<_, Error>((values, column.ords().clone().first_or_default_col(0)))
        };
        let ((facets, facets_of), (listings, listing_of)) = (texts(FACETS)?, texts(LISTING)?);
        let row = |at| Row {
            id: ids.get_val(at),
            standing: standings.get_val(at) as u16,
            facets: facets_of.get_val(at) as u32,
            listing: listing_of.get_val(at) as u32,
        };
        let facets = facets.iter().map(|json| serde_json::from_str(json));
        Ok(Self {
            store: reader.get_store_reader(0)?,
            rows: (0..reader.max_doc()).map(row).collect(),
            listings,
            facets: facets
                .collect::<Result<_, _>>()
                .map_err(std::io::Error::from)?,
        })
    }
}
