//! What the demo's one bad partition leads to.

use std::process::Output;

use jiff::ToSpan;
use serde_json::json;

use crate::harness::{catchment, each, start_demo};
use crate::quality::alerts;

#[test]
fn a_bad_ods_partition_is_followed_to_its_chart() {
    let data = tempfile::TempDir::new().unwrap();
    let (demo, api) = start_demo(Some(data.path()));
    let day = |ago: i32| (jiff::ZonedDateTime::now().date() - ago.days()).to_string();

    let incidents = api.get("/api/v1/quality/incidents")["incidents"].take();
    let [incident] = &incidents.as_array().unwrap()[..] else {
        panic!("{incidents}");
    };
    assert_eq!(
        json!([incident["table"], incident["date"], incident["columns"]]),
        json!(["shop.ods_order_info", day(1), ["final_amount"]])
    );
    assert_eq!(
        each(&incident["failures"], "rule"),
        ["order_amount_present", "split_amount_present"]
    );
    assert_eq!(alerts(&api), ["opened"]);

    let charts = api.get("/api/v1/assets?kind=chart")["assets"].take();
    let chart = each(&charts, "name")
        .into_iter()
        .find(|name| name.contains("成交总额"))
        .unwrap();
    assert!(
        incident["dashboards"]
            .as_array()
            .unwrap()
            .contains(&json!(chart)),
        "{incident}"
    );
    let assets = json!([
        "shop.ods_order_info",
        "shop.ads_gmv_daycount",
        "shop.ads_gmv_daycount.gmv_amount",
        chart,
        "shop.dwd_fact_payment_info",
        "shop.ads_gmv_daycount.order_count",
        "shop.ads_user_funnel",
        "shop.ads_recall_user_list",
        "shop.ads_active_user_count",
    ]);
    let overlay = api.post("/api/v1/quality/overlay", json!({"assets": assets}))["assets"].take();
    assert_eq!(
        each(&overlay, "status"),
        ["failed", "at_risk", "at_risk", "at_risk", "passed"],
        "{overlay}"
    );
    let unchecked = each(&api.get("/api/v1/quality/unchecked")["columns"], "name");
    assert!(
        unchecked
            .iter()
            .any(|name| name.ends_with("ads_area_sale.iso_code")),
        "{unchecked:?}"
    );
    assert!(
        !unchecked.iter().any(|name| name.ends_with("gmv_amount")),
        "{unchecked:?}"
    );

    let call = |arguments: &[&str]| {
        let mut command = catchment();
        command
            .env("CATCHMENT_URL", &demo.url)
            .env("CATCHMENT_TOKEN", api.token.as_ref().unwrap());
        let Output {
            status,
            stdout,
            stderr,
        } = command.args(arguments).output().unwrap();
        (
            status.code().unwrap(),
            String::from_utf8(stdout).unwrap(),
            String::from_utf8(stderr).unwrap(),
        )
    };
    let (status, said, _) = call(&["gate", "dwt_to_ads_sale"]);
    assert!(
        status == 1 && said.contains("is at risk from shop.ods_order_info"),
        "{said}"
    );
    assert_eq!(call(&["gate", "jobs/ods_to_dwd_fact.sh"]).0, 1);
    for open in [
        &["gate", "ods_to_dwd_fact.sh", "--date", &day(2)][..],
        &["gate", "ods_to_dwd_user_his"],
    ] {
        let (status, said, _) = call(open);
        assert_eq!(status, 0, "{said}");
    }
    assert_eq!(
        call(&["gate", "ods_to_dwd_log", "--date", "2020-01-01"]).0,
        2
    );
    assert_eq!(call(&["quality", "run", "shop.ods_order_info"]).0, 1);
    assert_eq!(alerts(&api), ["opened"]);

    let (_, steps, warnings) = call(&[
        "quality",
        "rerun",
        "shop.ods_order_info.final_amount",
        "--from",
        &day(1),
        "--until",
        &day(0),
    ]);
    let jobs_of = |ago| {
        let lines = steps.lines().filter_map(|line| {
            line.strip_prefix(&format!("{} jobs/", day(ago)))?
                .strip_suffix(".sh")
        });
        lines.map(String::from).collect::<Vec<_>>()
    };
    // The user reports take no amount of an order, so their job is not among them.
    let below = [
        "ods_to_dwd_order",
        "dwd_to_dws_sale",
        "dws_to_dwt",
        "dwt_to_ads_sale",
        "ads_to_mysql",
    ];
    assert_eq!(
        jobs_of(1),
        [
            &["hdfs_to_ods_db", "ods_to_dwd_fact", "dwd_to_dws_user"][..],
            &below
        ]
        .concat()
    );
    // The next day, only what has a window or reads itself, and all below it.
    assert_eq!(jobs_of(0), below);
    assert!(
        warnings
            .contains("out of /origin_data/shop/db/order_info: run jobs/mysql_to_hdfs.sh first"),
        "{warnings}"
    );
    assert!(
        warnings.contains("shop.dwt_uv_topic is built on its own rows"),
        "{warnings}"
    );
}
