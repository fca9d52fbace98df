#[test]
fn the_document_is_fresh() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/openapi.yaml");
    let generated = catchment::http::openapi().to_yaml().unwrap();
    if std::env::var_os("UPDATE_OPENAPI").is_some() {
        std::fs::write(file, &generated).unwrap();
    }
    let is_fresh = std::fs::read_to_string(file).unwrap() == generated;
    assert!(
        is_fresh,
        "run `UPDATE_OPENAPI=1 cargo test openapi`, then `npm run generate` in ui/"
    );
}
