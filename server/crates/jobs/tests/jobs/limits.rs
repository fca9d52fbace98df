//! No script may stop the process, or hold it for long.

use std::time::Instant;

use catchment_jobs::{JobText, Settings, read_job};
use catchment_model::Cause;

use crate::project;

#[test]
fn work_past_a_limit_is_refused_by_name() {
    let nest =
        |open: &str, close: &str, depth| format!("{}x{}", open.repeat(depth), close.repeat(depth));
    for script in [
        nest("echo $(", ")", 100_000),
        nest("echo \"$(", ")\"", 4_000),
        nest("${a:-", "}", 100_000),
        nest("( ", " )", 100_000),
        nest("if x; then ", "; fi", 10_000),
        nest("case a in a) ", "\nesac", 30),
        format!("[[ {} ]]", nest("! ", "", 100_000)),
        format!("a=x\n{}", "a=$a$a\n".repeat(100)),
        format!("a=x\n{}", "echo $a >> f; cat f f >> f\n".repeat(100)),
        "for a in {1..2000}; do for b in {1..2000}; do for c in {1..2000}; do :; done; done; done"
            .to_owned(),
        "a='eval $a'; eval $a".to_owned(),
        "x".repeat(5 << 20),
    ] {
        let found = project(&[("job.sh", &script)]);
        assert!(
            found.causes().contains(&Cause::LimitExceeded),
            "{:.40}: {:?}",
            script,
            found.causes()
        );
    }
}

#[test]
fn what_would_explode_is_followed_to_the_end() {
    let flags: String = (0..60)
        .map(|n| format!("if x; then v{n}=a; else v{n}=b; fi\n"))
        .collect();
    for script in [
        flags,
        format!("x=$(cat <<EOF\n{}\nEOF\n)", "(".repeat(200)),
        format!("echo {}1{}", "${a[".repeat(30), "]}".repeat(30)),
        "f() { f; f; }; f; while x || :; do :; done".to_owned(),
        "echo {1..99999999999999999999} ~99999999999999999999 $((1 / 0)) ${99999999999999999999} $(seq 1 99999999999)".to_owned(),
    ] {
        let found = project(&[("job.sh", &format!("{script}\nhive -e 'select 1'"))]);
        assert_eq!(found.sql(), ["select 1"], "{script:.40}");
    }
}

#[test]
fn random_scripts_are_read_without_a_panic() {
    let parts = [
        "hive -e ",
        "sqoop import --table ",
        "mysql -p",
        "$",
        "{",
        "}",
        "(",
        ")",
        "((",
        "))",
        "[",
        "]",
        "[[ ",
        " ]]",
        "\"",
        "'",
        "`",
        "\\",
        "\n",
        "\n",
        " ",
        " ",
        ";",
        ";;",
        "|",
        "<<",
        "<<-",
        "<",
        ">",
        "EOF",
        "a",
        "a=",
        "$a",
        "${a",
        ":-",
        ":",
        "#",
        "%",
        "/",
        "*",
        "@",
        "1",
        "-",
        "中",
        "if ",
        "then ",
        "fi",
        "for a in ",
        "do ",
        "done",
        "case ",
        " in ",
        "esac",
        "f() ",
        "f ",
        "eval ",
        "echo ",
        "printf ",
        "read ",
        "sed s",
        "cut -f",
        "date -d ",
        "shift",
        "getopts a: ",
        "\t",
        "!",
        "&",
        "=",
        "''",
        "\"\"",
    ];
    let mut state = 7_u64;
    let mut next = |bound: usize| crate::linker::next(&mut state, bound);
    let rounds =
        std::env::var("CATCHMENT_FUZZ_ROUNDS").map_or(3_000, |rounds| rounds.parse().unwrap());
    for _ in 0..rounds {
        let script: String = (0..1 + next(12))
            .map(|_| parts[next(parts.len())])
            .collect();
        let lines = script.matches('\n').count() as u32 + 1;
        let found = project(&[("job.sh", &script)]);
        assert!(
            found
                .jobs
                .iter()
                .flat_map(|job| &job.diagnostics)
                .all(|problem| problem.place.line <= lines),
            "{script:?}"
        );
    }
}

#[test]
fn a_diagnostic_on_each_of_many_lines_takes_no_walk_through_the_file() {
    const LINES: usize = 30_000;
    let script: String = (0..LINES).map(|n| format!("pig {n}\n")).collect();
    let began = Instant::now();
    let job = read_job("job.sh", JobText::Shell(&script), &Settings::default());
    assert!(began.elapsed().as_secs() < 15, "{:?}", began.elapsed());
    assert_eq!(job.diagnostics.len(), LINES);
    for problem in job.diagnostics {
        assert_eq!(problem.excerpt, format!("pig {}", problem.place.line - 1));
    }
}
