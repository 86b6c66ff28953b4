use super::{Needs, router, routes};
use axum::{
    Router,
    body::{Body, to_bytes},
    http::{Request, StatusCode, header},
    response::Response,
};
use host::{Config, DataDir, Hold, Host};
use protocol::Access;
use std::sync::Arc;
use tower::ServiceExt;

const HERE: &str = "127.0.0.1:7000";
const ORIGIN: (&str, &str) = ("origin", "http://127.0.0.1:7000");

struct Site {
    host: Arc<Host>,
    router: Router,
    _held: (Hold, tempfile::TempDir),
}

impl Site {
    async fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let hold = DataDir::at(folder.path().into()).hold().unwrap();
        // Paths that do not exist, so that nothing looks for an installed agent.
        let config =
            "public_url = 'https://mini.example'\nagents.claude.command = '/none'\nagents.codex.command = '/none'";
        let host = Host::open(&hold, Config::parse(config, "").unwrap(), format!("http://{HERE}"), None).await.unwrap();
        Self { router: router(host.clone(), 7000), host, _held: (hold, folder) }
    }

    async fn send(&self, method: &str, path: &str, headers: &[(&'static str, &str)], body: &str) -> Response {
        let mut request =
            Request::builder().method(method).uri(path).header("host", HERE).body(Body::from(body.to_owned())).unwrap();
        headers.iter().for_each(|(name, value)| _ = request.headers_mut().insert(*name, value.parse().unwrap()));
        self.router.clone().oneshot(request).await.unwrap()
    }

    /// The whole `Set-Cookie` line.
    async fn pair(&self, headers: &[(&'static str, &str)]) -> String {
        let code = self.host.new_pairing().await.unwrap().code;
        self.send("POST", "/pair", headers, &code).await.headers()[header::SET_COOKIE].to_str().unwrap().into()
    }

    async fn cookie(&self) -> String {
        self.pair(&[ORIGIN]).await.split(';').next().unwrap().into()
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn without_a_credential_every_route_but_four_is_refused() {
    let site = Site::start().await;
    let (public, private): (Vec<_>, Vec<_>) = routes().into_iter().partition(|(_, needs, _)| *needs == Needs::Nothing);
    assert_eq!(
        public.iter().map(|(path, ..)| *path).collect::<Vec<_>>(),
        ["/", "/assets/{build}/{name}", "/pair", "/manifest.webmanifest"]
    );
    assert!(private.iter().any(|(path, ..)| *path == "/api/answer"));

    let stale = format!("folderbot-{}=0", site.host.instance());
    let claims = [
        ORIGIN,
        ("x-forwarded-for", "127.0.0.1"),
        ("tailscale-user-login", "owner"),
        ("authorization", "Bearer "),
        ("cookie", &stale),
    ];
    for path in
        private.iter().map(|(path, ..)| path.replace("{*conversation}", "orchestrator")).chain(["/unknown".into()])
    {
        for method in ["GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS"] {
            for headers in [&[][..], &claims] {
                let response = site.send(method, &path, headers, "{}").await;
                assert_eq!(response.status(), StatusCode::UNAUTHORIZED, "{method} {path}");
                assert_eq!(response.headers()[header::X_CONTENT_TYPE_OPTIONS], "nosniff");
                assert!(!response.headers().contains_key(header::ACCESS_CONTROL_ALLOW_ORIGIN));
            }
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unpaired_browser_gets_only_the_pairing_page() {
    let site = Site::start().await;
    let code = site.host.new_pairing().await.unwrap().code;
    let response = site.send("GET", "/", &[], "").await;
    assert_eq!(response.status(), StatusCode::OK);
    let policy = response.headers()[header::CONTENT_SECURITY_POLICY].to_str().unwrap();
    let allowed = ["'none'", "'self'", "'wasm-unsafe-eval'", "data:", "blob:"];
    let mut sources = policy.split(';').flat_map(|directive| directive.split_whitespace().skip(1));
    assert!(sources.all(|source| allowed.contains(&source) || source.starts_with("'nonce-")), "{policy}");
    assert!(policy.starts_with("default-src 'none'; script-src 'self' 'wasm-unsafe-eval';"), "{policy}");
    let page = String::from_utf8(to_bytes(response.into_body(), usize::MAX).await.unwrap().into()).unwrap();
    assert!(page.contains("Pair this device") && page.contains(r#""snapshot":null"#) && !page.contains(&code));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cookie_works_only_from_our_own_pages_and_names() {
    let site = Site::start().await;
    let cookie = site.cookie().await;
    let status = async |method, extra: &[(&'static str, &str)]| {
        site.send(method, "/api/devices", &[&[("cookie", cookie.as_str())], extra].concat(), "{}").await.status()
    };
    assert_eq!(status("POST", &[ORIGIN]).await, StatusCode::OK);
    assert_eq!(status("POST", &[("host", "mini.example"), ("origin", "https://mini.example")]).await, StatusCode::OK);
    assert_eq!(status("GET", &[ORIGIN]).await, StatusCode::METHOD_NOT_ALLOWED);
    let refused: [&[_]; 6] = [
        &[],
        &[("origin", "http://127.0.0.1:7001")],
        &[("origin", "null")],
        &[("host", "mini.example"), ("origin", "http://mini.example")],
        &[("host", "rebound.example:7000"), ("origin", "http://rebound.example:7000"), ("x-forwarded-host", HERE)],
        &[ORIGIN, ("tailscale-funnel-request", "?1")],
    ];
    for headers in refused {
        assert_eq!(status("POST", headers).await, StatusCode::FORBIDDEN, "{headers:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_cookie_is_hidden_from_scripts_and_secure_over_https() {
    let site = Site::start().await;
    let (local, remote) = (site.pair(&[ORIGIN]).await, site.pair(&[("host", "mini.example")]).await);
    assert!(local.contains("HttpOnly") && !local.contains("Secure"), "{local}");
    assert!(remote.contains("HttpOnly") && remote.contains("Secure"), "{remote}");
}

#[tokio::test(flavor = "multi_thread")]
async fn revoking_a_device_ends_its_stream_and_its_cookie() {
    let site = Site::start().await;
    let cookie = site.cookie().await;
    let stream = site.send("GET", "/events", &[("cookie", &cookie)], "").await;
    assert_eq!(stream.status(), StatusCode::OK);
    let mut frames = stream.into_body().into_data_stream();
    for _beat_and_snapshot in 0..2 {
        futures::StreamExt::next(&mut frames).await.unwrap().unwrap();
    }
    let whence = protocol::Whence { device: None, origin: String::new(), lang: text::Lang::En };
    site.host.revoke_device(site.host.devices(whence).await.unwrap().remove(0).id).await.unwrap();
    assert!(futures::StreamExt::next(&mut frames).await.is_none());
    assert_eq!(site.send("GET", "/events", &[("cookie", &cookie)], "").await.status(), StatusCode::UNAUTHORIZED);
}
