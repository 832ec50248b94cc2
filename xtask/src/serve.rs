//! `cargo xtask serve`: serves the site, and the model mirror under `/hub`.

use std::net::{AddrParseError, IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Router;
use axum::http::{HeaderValue, header};
use axum::routing::get;
use axum::serve::ListenerExt;
use serde_json::Value;
use tokio::net::TcpListener;
use tower_http::cors::CorsLayer;
use tower_http::services::ServeDir;
use tower_http::set_header::SetResponseHeaderLayer;

use crate::mirror::{self, Mirror};

pub fn parse_host(host: &str) -> Result<IpAddr, AddrParseError> {
    if host == "localhost" { Ok(Ipv4Addr::LOCALHOST.into()) } else { host.parse() }
}

pub fn serve(address: SocketAddr, site: &Path, mirror: Mirror) -> Result<()> {
    let mut settings = crate::site::settings(site)?;
    // This points the site at the mirror, by a URL relative to the site's own.
    settings.insert("hub".into(), "hub".into());
    let set_header = |name, value| SetResponseHeaderLayer::overriding(name, HeaderValue::from_static(value));
    let routes = Router::new()
        .route("/site.json", get(([(header::CONTENT_TYPE, "application/json")], Value::from(settings).to_string())))
        .route("/hub/{*file}", get(mirror::respond))
        .with_state(Arc::new(mirror))
        .fallback_service(ServeDir::new(site))
        .layer(set_header(header::CACHE_CONTROL, "no-cache"))
        .layer(set_header(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .layer(CorsLayer::permissive());

    tokio::runtime::Builder::new_multi_thread().enable_all().build()?.block_on(async {
        let listener = TcpListener::bind(address).await;
        let listener =
            listener.with_context(|| format!("cannot listen on {address}; choose another with --port or --host"))?;
        let mut bound = listener.local_addr()?;
        if bound.ip().is_unspecified() {
            println!("Others on this network can use port {} of this machine's address.", bound.port());
            bound.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        println!("Attention Atlas is at http://{bound}/");
        // Row reads are tiny, and Nagle's algorithm would hold each back.
        Ok(axum::serve(listener.tap_io(|stream| _ = stream.set_nodelay(true)), routes).await?)
    })
}
