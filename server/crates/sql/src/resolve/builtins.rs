//! The names of the functions that engines bring.

use std::sync::LazyLock;

use foldhash::HashSet;

/// Those of Hive, Spark, Trino and Impala, less those that run any Java method or read the
/// server's files: `reflect`, `reflect2`, `java_method` and `in_file` need a grant.
static BUILTINS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    include_str!("builtins.txt")
        .split_ascii_whitespace()
        .collect()
});

pub fn is_builtin(name: &str) -> bool {
    BUILTINS.contains(name)
}

pub fn is_count(name: &str) -> bool {
    matches!(
        name,
        "count"
            | "count_big"
            | "count_if"
            | "countif"
            | "approx_count_distinct"
            | "approx_distinct"
            | "ndv"
            | "uniq"
            | "uniqexact"
            | "uniqif"
            | "regr_count"
            | "bitmap_union_count"
            | "hll_union_agg"
    )
}

/// Aggregates whose result is no one row's value.
pub fn is_statistic(name: &str) -> bool {
    matches!(
        name,
        "sum"
            | "sumif"
            | "try_sum"
            | "avg"
            | "avgif"
            | "try_avg"
            | "mean"
            | "corr"
            | "skewness"
            | "kurtosis"
            | "std"
            | "stdev"
            | "variance"
            | "geometric_mean"
    ) || ["stddev", "var_", "covar_", "regr_"]
        .iter()
        .any(|family| name.starts_with(family))
}

/// Aggregates that may give rows' values as they are.
pub fn is_other_aggregate(name: &str) -> bool {
    matches!(
        name,
        "group_concat"
            | "string_agg"
            | "listagg"
            | "wm_concat"
            | "median"
            | "mode"
            | "bool_and"
            | "bool_or"
            | "every"
            | "bit_and"
            | "bit_or"
            | "bit_xor"
            | "json_agg"
            | "jsonb_agg"
            | "json_arrayagg"
            | "json_objectagg"
            | "histogram_numeric"
            | "approx_percentile"
            | "appx_median"
            | "groupuniqarray"
            | "bitmap_union"
            | "hll_union"
            | "maxif"
            | "minif"
    ) || ["percentile", "quantile"]
        .iter()
        .any(|family| name.starts_with(family))
}
