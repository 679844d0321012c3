//! Each tool's schema, and each planner's typical plan, as snapshots in `tests/examples/`.

use super::{Example, id_of, planners};
use crate::plan::Part;
use crate::tools;

fn assert_snapshot(folder: &str, name: &str, content: String) {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(format!("{}/tests/examples/{folder}", env!("CARGO_MANIFEST_DIR")));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, content));
}

#[test]
fn each_tool_keeps_its_schema() {
    for tool in tools::all() {
        assert_snapshot("schemas", tool.name, format!("{:#}", tool.listed_schema()));
    }
}

#[tokio::test]
async fn each_planner_keeps_its_typical_plan() {
    let example = Example::start().await;
    for tool in planners() {
        let proposal = example.typical(tool.name).await;
        let store = example.app.store();
        let plan = store.plan(&store.get(id_of(&proposal)).await.unwrap()).await.unwrap();
        let mut content = format!("{}\n", proposal["preview"].as_str().unwrap());
        for request in plan.parts.iter().flat_map(|part| &part.steps).map(|step| &step.request) {
            content += &format!("\n{} {} {}", request.method, request.path, request.body);
        }
        let recipients = plan.parts.iter().flat_map(Part::letters).flat_map(|it| &it.recipients);
        for random in recipients.filter_map(|recipient| recipient.voucher_code.as_ref()) {
            content = content.replace(random, "RANDOM");
        }
        assert_snapshot("plans", tool.name, content);
        example.withdraw(&proposal).await;
    }
}
