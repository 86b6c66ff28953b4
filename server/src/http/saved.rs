//! The copies that a device keeps for when the host is out of reach. Its service worker stores them.

use super::{Server, guard::Visitor, page, refused};
use app::Route;
use axum::{
    Extension, Json,
    extract::{Path, Query, State},
    response::{IntoResponse, Response},
};
use protocol::{BotId, Reply, SessionId, Todos};
use serde::{Deserialize, Serialize};
use text::Lang;

#[derive(Deserialize)]
pub struct Which {
    session: Option<SessionId>,
}

fn as_json(reply: Reply<impl Serialize>, lang: Lang) -> Response {
    reply.map_or_else(|refusal| refused(&refusal, lang), |value| Json(value).into_response())
}

pub async fn home(State(server): State<Server>, Extension(visitor): Extension<Visitor>) -> Response {
    page::render(server, visitor, Route::Home, Some(host::now())).await
}

pub async fn conversation(
    State(server): State<Server>,
    Extension(visitor): Extension<Visitor>,
    Path(bot): Path<BotId>,
    Query(which): Query<Which>,
) -> Response {
    let focus = Route::to(&bot, which.session.as_ref()).focus();
    as_json(server.host.subscribe(focus.into(), None, visitor.lang).poll().await, visitor.lang)
}

pub async fn todos(
    State(server): State<Server>,
    Extension(visitor): Extension<Visitor>,
    Path(bot): Path<BotId>,
) -> Response {
    as_json(server.host.todos(bot, visitor.lang).await, visitor.lang)
}
