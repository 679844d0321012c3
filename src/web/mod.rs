//! The operators' pages. They are rendered on the server and only passkeys need JavaScript.

mod action;
mod agent_form;
mod agents;
mod alert;
mod assets;
mod audit;
mod chart;
mod codes;
mod confirm;
mod decide;
mod edit;
mod event_list;
mod export;
mod frame;
mod guard;
mod health;
mod hooks;
mod language;
mod letters;
pub mod listen;
mod lists;
mod login;
mod metrics;
mod nudge_orders;
mod nudges;
mod oauth;
mod observe;
mod page;
mod passkeys;
mod people;
mod picture;
mod policy;
mod preferences;
mod reads;
mod sales;
mod session;
mod sign_in;
mod spreadsheet;
mod tables;
mod trial;
mod voucher_codes;
mod wording;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::{from_fn_with_state, map_response};
use axum::routing::{get, post};
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::timeout::RequestBodyDeadlineLayer;

pub use self::page::VisibleHtml;
use crate::actions::Store;
use crate::auth::{Challenges, PerAddress, Throttle};
use crate::config::Config;
use crate::toolkit::Services;

const MOST_FORM_BYTES: usize = 64 * 1024;

#[derive(Clone)]
struct Site {
    config: Arc<Config>,
    services: Arc<Services>,
    throttle: Arc<Throttle>,
    challenges: Arc<Challenges>,
    passkey_requests: Arc<PerAddress>,
    voucher_codes: Arc<voucher_codes::Known>,
}

impl Site {
    fn store(&self) -> &Store {
        &self.services.actions.store
    }
}

/// The whole site, with `mcp` mounted behind the same Host check.
pub fn router(config: &Arc<Config>, services: &Arc<Services>, mcp: Router) -> Router {
    let site = Site {
        config: Arc::clone(config),
        services: Arc::clone(services),
        throttle: Arc::default(),
        challenges: Arc::new(Challenges::new(&config.http)),
        passkey_requests: Arc::new(PerAddress::of_passkey_sign_ins()),
        voucher_codes: Arc::default(),
    };
    let pages = Router::new()
        .route("/", get(lists::inbox))
        .route("/pulse", get(lists::pulse))
        .route("/history", get(lists::history))
        .route("/audit", get(audit::show))
        .route("/actions/{id}", get(action::show).post(decide::decide))
        .route("/actions/{id}/undo", post(decide::undo))
        .route("/actions/{id}/finish", post(decide::finish))
        .route("/actions/{id}/again", post(decide::plan_again))
        .route("/actions/{id}/edit", get(edit::show).post(edit::save).layer(edit::form_limit()))
        .route("/actions/{id}/stop", post(decide::stop))
        .route("/actions/{id}/settle", post(decide::settle))
        .route("/actions/{id}/seen", post(decide::mark_seen))
        .route("/actions/{id}/test", post(letters::send_test))
        .route("/actions/{id}/resend", post(letters::resend))
        .route("/actions/{id}/{part}/code", post(codes::show))
        .route("/actions/{id}/{part}/picture", get(picture::serve))
        .route("/actions/{id}/{part}/tables/{table}", get(tables::show))
        .route("/alerts/{id}", get(alert::show))
        .route("/alerts/{id}/disable", post(alert::disable))
        .route("/alerts/{id}/mute", post(alert::mute))
        .route("/exports/{id}", get(export::show).post(export::download))
        .route("/nudges", get(nudges::list))
        .route("/nudges/{id}", get(nudges::show))
        .route("/nudges/{id}/stop", get(nudges::ask_to_stop).post(nudges::stop))
        .route("/nudges/{id}/orders", get(nudge_orders::show))
        .route("/sales", get(sales::overview))
        .route("/sales/{event}", get(sales::dashboard).post(sales::sweep))
        .route("/sales/{event}/{table}", get(sales::downloads::serve))
        .route("/agents", get(agents::show).post(agents::add))
        .route("/agents/revoke", post(agents::revoke))
        .route("/agents/reads", get(reads::show))
        .route("/agents/{id}", get(agents::show_one).post(agents::edit))
        .route("/agents/{id}/revoke", get(agents::confirm_revoking))
        .route("/people", get(people::list).post(people::invite))
        .route("/people/{id}", get(people::show).post(people::set_role))
        .route("/people/{id}/reset", get(people::confirm_reset).post(people::reset))
        .route("/people/{id}/remove", get(people::confirm_removal).post(people::remove))
        .route("/passkeys", get(passkeys::list).post(passkeys::add))
        .route("/passkeys/new", post(passkeys::start_adding))
        .route("/passkeys/challenge", post(passkeys::start_confirming))
        .route("/passkeys/confirm", get(passkeys::ask_for_proof).post(passkeys::prove))
        .route("/passkeys/{id}/remove", get(passkeys::confirm_removal).post(passkeys::remove))
        .route("/policy", get(policy::show))
        .route("/policy/try", get(trial::show).post(trial::run))
        .route("/pause", post(policy::pause))
        .route("/resume", post(policy::resume))
        .route("/oauth/authorize", get(oauth::consent::show).post(oauth::consent::decide))
        .route("/login", get(login::show).post(login::sign_in))
        .route("/login/passkey", post(login::use_passkey))
        .route("/login/passkey/challenge", post(login::start_passkey))
        .route("/login/{provider}", get(sign_in::begin))
        .route("/login/{provider}/callback", get(sign_in::finish))
        .route("/logout", post(login::sign_out))
        .route("/setup/{link}", get(login::show_setup).post(login::set_up))
        .route("/static/{name}", get(assets::serve))
        .fallback(page::not_found)
        .layer(DefaultBodyLimit::max(MOST_FORM_BYTES))
        .layer(map_response(page::dress_rejection))
        .layer(from_fn_with_state(site.clone(), guard::same_origin))
        .layer(from_fn_with_state(site.clone(), language::follow_reader))
        .with_state(site.clone());
    // Probes come by container address, so they stand outside the Host check.
    let probes = Router::new()
        .route("/healthz", get(health::live))
        .route("/readyz", get(health::ready))
        .route("/metrics", get(metrics::serve));
    pages
        .merge(mcp)
        .merge(hooks::router(site.clone()))
        .merge(preferences::router(site.clone()))
        .merge(oauth::router(site.clone()))
        .layer(from_fn_with_state(site.clone(), guard::known_host))
        .merge(probes.with_state(site.clone()))
        .layer((
            from_fn_with_state(site, observe::observe),
            CatchPanicLayer::new(),
            RequestBodyDeadlineLayer::new(config.http.client_timeout),
        ))
}

pub fn setup_url(public_url: &str, link: &str) -> String {
    format!("{public_url}/setup/{link}")
}
