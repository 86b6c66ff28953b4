//! A vault file's bytes, in and out.

use super::{Server, guard::Visitor, refused};
use axum::{
    Extension,
    body::Bytes,
    extract::{Query, State, rejection::BytesRejection},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use protocol::{BotId, Refusal, UPLOAD_LIMIT_BYTES, image_type};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Download {
    path: String,
}

#[derive(Deserialize)]
pub struct Upload {
    bot: BotId,
    name: String,
}

/// Only plain pictures show inline, and nothing can run as the app, even when opened directly.
pub async fn download(
    State(server): State<Server>,
    Extension(visitor): Extension<Visitor>,
    Query(Download { path }): Query<Download>,
) -> Response {
    let (media_type, disposition) =
        image_type(&path).map_or(("application/octet-stream", "attachment"), |image| (image, "inline"));
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_DISPOSITION, disposition),
        (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'"),
    ];
    server
        .host
        .download(path)
        .await
        .map_or_else(|refusal| refused(&refusal, visitor.lang), |bytes| (headers, bytes).into_response())
}

pub async fn upload(
    State(server): State<Server>,
    Extension(visitor): Extension<Visitor>,
    Query(Upload { bot, name }): Query<Upload>,
    body: Result<Bytes, BytesRejection>,
) -> Response {
    let saved = match body {
        Ok(bytes) => server.host.upload(bot, name, bytes).await,
        Err(rejection) if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE => {
            Err(Refusal::TooLarge { path: name, limit_bytes: UPLOAD_LIMIT_BYTES })
        }
        Err(rejection) => Err(Refusal::io(name, rejection)),
    };
    saved.map_or_else(|refusal| refused(&refusal, visitor.lang), IntoResponse::into_response)
}
