use std::collections::BTreeMap;
use std::fs;

use catchment_search::{ColumnText, Document, Error, Marked, Query, Results, SearchIndex};
use tempfile::TempDir;

fn table(id: u64, name: &str, comment: &str, columns: &[(&str, &str)]) -> Document {
    let column = |(name, comment): &(&str, &str)| ColumnText {
        name: name.to_string(),
        comment: comment.to_string(),
    };
    let layer = name.rsplit('.').next().unwrap().split('_').next().unwrap();
    Document {
        id,
        name: name.into(),
        comment: comment.into(),
        columns: columns.iter().map(column).collect(),
        facets: vec![("layer".into(), layer.into())],
        ..Document::default()
    }
}

fn index_of<'a>(documents: impl IntoIterator<Item = &'a Document>) -> (SearchIndex, TempDir) {
    let folder = TempDir::new().unwrap();
    let index = SearchIndex::create(folder.path()).unwrap();
    for document in documents {
        index.upsert(document).unwrap();
    }
    index.commit(7).unwrap();
    (index, folder)
}

fn warehouse() -> (SearchIndex, TempDir) {
    let popular = table(
        2,
        "dw.dwd_order_detail",
        "订单明细",
        &[
            ("order_id", "订单编号"),
            ("sku_id", "商品编号"),
            ("split_amount", "订单分摊金额"),
        ],
    );
    index_of(&[
        table(
            1,
            "dw.dwd_order",
            "订单",
            &[("id", "编号"), ("total", "订单金额")],
        ),
        Document {
            boost: 100,
            ..popular
        },
        table(
            3,
            "dw.dim_stock",
            "证券",
            &[("code", "证券代码"), ("era", "年代")],
        ),
        table(4, "mysql:shop.dwd_order", "", &[("id", "")]),
        table(
            5,
            "dw.ads_refund",
            "😀 Refunds by day",
            &[("order_count", "码头")],
        ),
    ])
}

fn find(index: &SearchIndex, text: &str) -> Results {
    index.search(&Query::new(text)).unwrap()
}

fn ids(results: &Results) -> Vec<u64> {
    results.hits.iter().map(|hit| hit.id).collect()
}

fn shown(marked: &Marked) -> String {
    let mut text: Vec<u16> = marked.text.encode_utf16().collect();
    for mark in marked.marks.iter().rev() {
        text.insert(mark.end, b']'.into());
        text.insert(mark.start, b'['.into());
    }
    String::from_utf16(&text).unwrap()
}

#[test]
fn finds_and_ranks() {
    let (index, _folder) = warehouse();
    let cases: &[(&str, &[u64])] = &[
        ("dwd_order", &[1, 4, 2]),
        ("`SHOP`.`dwd_order`", &[4]),
        (" dw.dwd_order ", &[1, 2, 4]),
        ("dw.dwd_order_detail.sku_id", &[2]),
        ("order", &[2, 1, 4, 5]),
        ("deta", &[2]),
        ("detail order", &[2]),
        ("ＳＫＵ", &[2]),
        ("代码", &[3]),
        ("券代", &[3]),
        ("码", &[3, 5]),
        ("证券 code", &[3]),
        ("分摊订单", &[2]),
        ("代码头", &[]),
        ("nothing", &[]),
        ("*", &[]),
    ];
    for (text, expected) in cases {
        let results = find(&index, text);
        assert_eq!(ids(&results), *expected, "{text}");
        assert!(!results.has_typo, "{text}");
    }
}

#[test]
fn a_chinese_phrase_ranks_above_its_words_apart() {
    let (index, _folder) = index_of(&[
        table(1, "dw.a", "订单分摊金额", &[]),
        table(2, "dw.b", "每日订单金额", &[]),
    ]);
    assert_eq!(ids(&find(&index, "订单金额")), [2, 1]);
}

#[test]
fn one_typo_is_forgiven_when_nothing_matches_as_typed() {
    let (index, _folder) = warehouse();
    for (text, first) in [
        ("refnud", 5),
        ("stok", 3),
        ("amoumt", 2),
        ("dwx_order", 1),
        ("dwd_orderdetail", 2),
        ("证卷代码", 3),
    ] {
        let results = find(&index, text);
        assert_eq!(
            (ids(&results).first(), results.has_typo),
            (Some(&first), true),
            "{text}"
        );
    }
    assert_eq!(find(&index, "rfnud").total, 0);
}

#[test]
fn a_hit_says_what_matched() {
    let (index, _folder) = warehouse();
    let columns = |text| -> Vec<String> {
        let hit = find(&index, text).hits.remove(0);
        let show = |c: &catchment_search::ColumnHit| shown(&c.name) + " " + &shown(&c.comment);
        hit.columns.iter().map(show).collect()
    };
    assert_eq!(columns("代码"), ["code 证券[代码]"]);
    assert_eq!(columns("sku_id"), ["[sku_id] 商品编号"]);
    assert_eq!(columns("detail amoumt"), ["split_[amount] 订单分摊金额"]);
    assert_eq!(
        columns("dw.dwd_order_detail.order_id"),
        ["[order_id] 订单编号"]
    );
    assert!(columns("dwd_order_detail").is_empty());
    let hit = find(&index, "refund").hits.remove(0);
    assert_eq!(shown(&hit.name), "dw.ads_[refund]");
    assert_eq!(shown(&hit.comment), "😀 [Refunds] by day");
}

#[test]
fn filters_counts_pages_and_hides() {
    let (index, _folder) = warehouse();
    let filters = [("layer", "dwd"), ("layer", "ads")].map(|(k, v)| (k.into(), v.into()));
    let query = Query {
        filters: &filters,
        facets: &["layer"],
        is_visible: Some(&|id| id != 2),
        offset: 1,
        limit: 1,
        ..Query::new("")
    };
    let results = index.search(&query).unwrap();
    assert_eq!((ids(&results), results.total), (vec![1], 3));
    let counts: Vec<_> = results
        .facets
        .iter()
        .map(|f| (&*f.value, f.count))
        .collect();
    assert_eq!(counts, [("dwd", 2), ("ads", 1)]);
    let too_long = index.search(&Query::new(&"a ".repeat(300)));
    assert!(matches!(too_long, Err(Error::QueryTooLong)));
}

#[test]
fn opens_at_its_last_commit() {
    let (index, folder) = warehouse();
    assert!(matches!(
        SearchIndex::open(folder.path()),
        Err(Error::Locked)
    ));
    index.remove(3);
    drop(index);
    let index = SearchIndex::open(folder.path()).unwrap();
    assert_eq!((index.revision(), ids(&find(&index, "证券"))), (7, vec![3]));
}

#[test]
fn a_missing_or_unfinished_index_asks_for_a_rebuild() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("index");
    assert!(matches!(SearchIndex::open(&path), Err(Error::Missing)));
    drop(SearchIndex::create(&path).unwrap());
    assert!(matches!(SearchIndex::open(&path), Err(Error::Missing)));
}

#[test]
fn damage_to_any_file_asks_for_a_rebuild() {
    let (index, folder) = warehouse();
    drop(index);
    let files = fs::read_dir(folder.path())
        .unwrap()
        .map(|file| file.unwrap());
    let files: Vec<_> = files
        .filter(|f| !f.file_name().to_string_lossy().starts_with('.'))
        .collect();
    assert!(files.len() > 4);
    for path in files.iter().map(|file| file.path()) {
        let sound = fs::read(&path).unwrap();
        let mut flipped = sound.clone();
        flipped[0] ^= 1;
        for damaged in [
            Some(&flipped[..]),
            Some(&sound[..sound.len() / 2]),
            Some(&[]),
            None,
        ] {
            damaged
                .map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes))
                .unwrap();
            let error = SearchIndex::open(folder.path()).err();
            assert!(error.is_some_and(|e| e.needs_rebuild()), "{path:?}");
        }
        fs::write(&path, sound).unwrap();
    }
    assert_eq!(SearchIndex::open(folder.path()).unwrap().revision(), 7);
}

#[test]
fn updates_give_what_a_rebuild_gives() {
    let words = [
        "order", "orders", "user", "sku", "订单", "金额", "用户", "代码",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let phrase = |random: &mut fastrand::Rng, joint| {
        let count = random.usize(1..4);
        let picked: Vec<_> = (0..count).map(|_| random.choice(words).unwrap()).collect();
        picked.join(joint)
    };
    let (updated, _folder) = index_of(&[]);
    let mut current = BTreeMap::new();
    for revision in 0..12 {
        for _ in 0..25 {
            let id = random.u64(..60);
            if random.u8(..4) == 0 {
                updated.remove(id);
                current.remove(&id);
                continue;
            }
            let [name, comment, column, note] = ["_", "", "_", ""].map(|j| phrase(&mut random, j));
            let mut document = table(id, &format!("dw.{name}"), &comment, &[(&column, &note)]);
            document.boost = random.u8(..3) * 50;
            updated.upsert(&document).unwrap();
            current.insert(id, document);
        }
        updated.commit(revision).unwrap();
        let (rebuilt, _folder) = index_of(current.values());
        assert_eq!(find(&updated, "").total, current.len());
        for text in [
            "ordre".into(),
            "us".into(),
            phrase(&mut random, " "),
            phrase(&mut random, ""),
        ] {
            let query = Query {
                facets: &["layer"],
                ..Query::new(&text)
            };
            assert_eq!(
                updated.search(&query).unwrap(),
                rebuilt.search(&query).unwrap(),
                "{text}"
            );
        }
    }
}

#[test]
fn a_few_matches_among_many_are_counted_by_facet() {
    let document = |id: u64| {
        let layer = if id < 600 { "ods" } else { "dwd" };
        let comment = if [0, 299, 599, 999].contains(&id) {
            "rare"
        } else {
            ""
        };
        table(id, &format!("dw.{layer}_{id}"), comment, &[])
    };
    let (index, _folder) = index_of(&Vec::from_iter((0..1000).map(document)));
    let query = Query {
        facets: &["layer"],
        ..Query::new("rare")
    };
    let facets = index.search(&query).unwrap().facets;
    let counts = Vec::from_iter(
        facets
            .iter()
            .map(|facet| (facet.value.as_str(), facet.count)),
    );
    assert_eq!(counts, [("ods", 3), ("dwd", 1)]);
}

#[test]
fn without_a_query_assets_are_listed_by_boost_and_name_with_paths_last() {
    let (index, _folder) = warehouse();
    index.upsert(&table(6, "/data/orders", "", &[])).unwrap();
    index.upsert(&table(7, "dw.b", "", &[])).unwrap();
    index.commit(8).unwrap();
    assert_eq!(ids(&find(&index, "")), [2, 5, 7, 3, 1, 4, 6]);
}

#[test]
fn a_rare_word_among_common_ones_ranks_as_it_does_in_a_small_index() {
    let document = |id: u64| {
        let comment = if id.is_multiple_of(400) {
            "骑手订单"
        } else {
            "订单"
        };
        let column = if id.is_multiple_of(3) {
            "order_id"
        } else {
            "orders"
        };
        table(id, &format!("dw.t{id}"), comment, &[(column, "订单编号")])
    };
    let all = Vec::from_iter((0..2000).map(document));
    let (large, small) = (index_of(&all), index_of(all.iter().step_by(400)));
    for text in ["骑手订单", "骑手 order", "order 骑手 编号"] {
        assert_eq!(find(&large.0, text).total, 5);
        assert_eq!(find(&large.0, text), find(&small.0, text), "{text}");
    }
}
